find_package(nlohmann_json 3.9 REQUIRED)

voxscope_sources(sources .)
add_library(voxscope_engine STATIC ${sources})
target_link_libraries(voxscope_engine
  PUBLIC voxscope_gpu voxscope_formats nlohmann_json::nlohmann_json PRIVATE Threads::Threads)
target_compile_options(voxscope_engine PRIVATE -fno-math-errno)
set_source_files_properties(json_file.cpp preset.cpp tuning_file.cpp opencv_code.cpp PROPERTIES COMPILE_OPTIONS -O1)
