voxscope_sources(window_sources .)
add_library(voxscope_window STATIC ${window_sources})
target_link_libraries(voxscope_window PUBLIC voxscope_gpu PRIVATE voxscope_ui)
target_compile_options(voxscope_window PRIVATE -O1)
