# Lets a target include the reader that FlatBuffers' compiler writes from gpu/networks/tflite.fbs.
function(voxscope_use_tflite_schema target)
  find_program(FLATC flatc REQUIRED)
  find_path(FLATBUFFERS_INCLUDE_DIR flatbuffers/flatbuffers.h REQUIRED)
  set(schema ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../gpu/networks/tflite.fbs)
  set(folder ${PROJECT_BINARY_DIR}/schema)
  add_custom_command(OUTPUT ${folder}/tflite_generated.h
    COMMAND ${FLATC} --cpp --scoped-enums -o ${folder} ${schema}
    DEPENDS ${schema} VERBATIM)
  target_sources(${target} PRIVATE ${folder}/tflite_generated.h)
  target_include_directories(${target} SYSTEM PRIVATE ${folder} ${FLATBUFFERS_INCLUDE_DIR})
endfunction()
