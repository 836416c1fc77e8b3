# Each folder is a library that can include only its own headers and those of the libraries that it links.

# The sources of the calling folder and those below it: every .cpp, and every .cu in a CUDA build.
function(voxscope_sources result)
  set(patterns *.cpp)
  if(VOXSCOPE_HAS_CUDA)
    list(APPEND patterns *.cu)
  endif()
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# Gives a target an include folder that holds the calling folder alone, under its path from the root.
function(voxscope_own_headers target)
  file(RELATIVE_PATH path ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/.. ${CMAKE_CURRENT_SOURCE_DIR})
  set(link ${PROJECT_BINARY_DIR}/layers/${target}/${path})
  cmake_path(GET link PARENT_PATH parent)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${link} SYMBOLIC)
  target_include_directories(${target} ${ARGN} $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/layers/${target}>)
endfunction()

# Builds the calling folder as a static library, less the sources whose paths match EXCLUDE.
function(voxscope_layer target)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" EXCLUDE "")
  voxscope_sources(sources)
  if(layer_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${layer_EXCLUDE})
  endif()
  add_library(${target} STATIC ${sources})
  voxscope_own_headers(${target} PUBLIC)
endfunction()
