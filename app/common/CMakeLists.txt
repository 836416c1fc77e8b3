voxscope_sources(sources .)
add_library(voxscope_common STATIC ${sources})
target_link_libraries(voxscope_common PUBLIC voxscope_engine voxscope_capture)
