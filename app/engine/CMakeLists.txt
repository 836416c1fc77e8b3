find_package(nlohmann_json 3.9 REQUIRED)

voxscope_layer(voxscope_engine)
target_link_libraries(voxscope_engine
  PUBLIC voxscope_gpu voxscope_formats voxscope_tracking nlohmann_json::nlohmann_json PRIVATE Threads::Threads)
