add_subdirectory(formats)
add_subdirectory(capture)
add_subdirectory(engine)
add_subdirectory(commands)
