find_package(CLI11 2.1 REQUIRED)

voxscope_layer(voxscope_commands)
target_link_libraries(voxscope_commands PUBLIC voxscope_setup PRIVATE voxscope_window CLI11::CLI11)
# Parsing flags has no hot loop, and CLI11 takes long to optimise.
target_compile_options(voxscope_commands PRIVATE -O1)
