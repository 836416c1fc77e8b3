# Puts the person models and their licence in a folder. They come from Google's wheel, which pip fetches once
# into the user's cache.
#
#     cmake -DFOLDER=models -P cmake/fetch-models.cmake
#
# Without a network it says so and leaves no folder, so that a build goes on and the next one tries again.
cmake_minimum_required(VERSION 3.25)

# Later versions hold no models.
set(version 0.10.21)
set(sha256 05dc4a9e593655a79558d05d6227d31018c2537a4bd3362b51e230cf22aecfe3)
set(members
  mediapipe/modules/pose_detection/pose_detection.tflite
  mediapipe/modules/pose_landmark/pose_landmark_full.tflite
  mediapipe/modules/face_landmark/face_landmark.tflite
  mediapipe/modules/holistic_landmark/hand_recrop.tflite
  mediapipe/modules/hand_landmark/hand_landmark_lite.tflite
  mediapipe-${version}.dist-info/LICENSE)

if(NOT FOLDER)
  message(FATAL_ERROR "Name the folder: cmake -DFOLDER=models -P ${CMAKE_CURRENT_LIST_FILE}")
endif()
cmake_path(ABSOLUTE_PATH FOLDER)
if(NOT PYTHON)
  set(PYTHON python3)
endif()
set(cache $ENV{HOME}/.cache/voxscope)
if(IS_ABSOLUTE "$ENV{XDG_CACHE_HOME}")
  set(cache $ENV{XDG_CACHE_HOME}/voxscope)
endif()
set(wheel_name mediapipe-${version}-cp311-cp311-manylinux_2_28_x86_64.whl)
set(wheel ${cache}/${wheel_name})
string(RANDOM suffix)
set(scratch ${FOLDER}.${suffix})

set(found "")
if(EXISTS ${wheel})
  file(SHA256 ${wheel} found)
endif()
if(NOT found STREQUAL sha256)
  file(WRITE ${scratch}/requirements "mediapipe==${version} --hash=sha256:${sha256}\n")
  execute_process(
    COMMAND ${PYTHON} -m pip download --quiet --disable-pip-version-check --no-input --retries 1 --timeout 15
      --require-hashes -r requirements --no-deps --only-binary :all: --python-version 3.11
      --platform manylinux_2_28_x86_64
    WORKING_DIRECTORY ${scratch} RESULT_VARIABLE failure ERROR_VARIABLE complaint)
  if(failure)
    file(REMOVE_RECURSE ${scratch})
    message(NOTICE "${complaint}voxscope: this build has no person models, because `${PYTHON} -m pip` could not "
      "fetch mediapipe ${version} (${failure}). The next build tries again; docs/install.md shows other ways.")
    return()
  endif()
  # A cache that cannot be written only means another download next time.
  execute_process(COMMAND ${CMAKE_COMMAND} -E make_directory ${cache} ERROR_QUIET)
  file(COPY_FILE ${scratch}/${wheel_name} ${wheel} RESULT ignored)
  set(wheel ${scratch}/${wheel_name})
endif()

file(ARCHIVE_EXTRACT INPUT ${wheel} DESTINATION ${scratch} PATTERNS ${members} TOUCH)
# The build takes the licence, which comes last, as the sign that all are there.
file(MAKE_DIRECTORY ${FOLDER})
foreach(member IN LISTS members)
  cmake_path(GET member FILENAME name)
  file(COPY_FILE ${scratch}/${member} ${FOLDER}/${name})
endforeach()
file(REMOVE_RECURSE ${scratch})
