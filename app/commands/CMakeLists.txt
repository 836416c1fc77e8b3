find_package(CLI11 2.1 REQUIRED)

voxscope_layer(voxscope_commands)
target_link_libraries(voxscope_commands PUBLIC voxscope_setup PRIVATE voxscope_window CLI11::CLI11)
