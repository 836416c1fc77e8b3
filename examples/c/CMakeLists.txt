cmake_minimum_required(VERSION 3.16)
project(track_square C)

find_package(voxscope REQUIRED)
add_executable(track_square track_square.c)
target_link_libraries(track_square PRIVATE voxscope::voxscope)
