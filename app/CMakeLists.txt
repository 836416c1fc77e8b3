add_subdirectory(formats)
add_subdirectory(sources)
add_subdirectory(tracking)
add_subdirectory(engine)
add_subdirectory(outputs)
add_subdirectory(common)
add_subdirectory(window)
add_subdirectory(commands)
add_subdirectory(library)

add_executable(voxscope main.cpp)
target_link_libraries(voxscope PRIVATE voxscope_commands)
# The program looks for its presets beside itself first, so that it runs from the build folder.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/assets ${PROJECT_BINARY_DIR}/assets SYMBOLIC)
