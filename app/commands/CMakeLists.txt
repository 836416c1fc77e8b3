find_package(CLI11 2.1 REQUIRED)

# What the window shares with the headless commands.
add_library(voxscope_playback STATIC console.cpp playback.cpp)
target_link_libraries(voxscope_playback PUBLIC voxscope_engine voxscope_capture)

voxscope_sources(sources .)
list(FILTER sources EXCLUDE REGEX "/(console|playback)\\.cpp$")
add_library(voxscope_commands STATIC ${sources})
target_link_libraries(voxscope_commands PUBLIC voxscope_playback PRIVATE voxscope_window CLI11::CLI11)
set_source_files_properties(command_line.cpp doctor.cpp sources.cpp PROPERTIES COMPILE_OPTIONS -O1)
