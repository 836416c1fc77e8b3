# What `cmake --install` and the Debian package hold. app/library installs the C library, and
# cmake/Models.cmake the models.
include(GNUInstallDirs)

add_executable(voxscope-write-manual write_manual.cpp)
target_link_libraries(voxscope-write-manual PRIVATE voxscope_commands)
target_compile_options(voxscope-write-manual PRIVATE -O1)
add_custom_command(OUTPUT voxscope.1 voxscope.1.gz voxscope.bash
  COMMAND voxscope-write-manual
  COMMAND gzip -9nfk voxscope.1
  DEPENDS voxscope-write-manual)
add_custom_target(voxscope-manual ALL DEPENDS voxscope.1.gz voxscope.bash)

set(share ${CMAKE_INSTALL_DATAROOTDIR})
install(TARGETS voxscope)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/assets/presets DESTINATION share/voxscope)
install(FILES voxscope.desktop DESTINATION ${share}/applications)
install(FILES voxscope.svg DESTINATION ${share}/icons/hicolor/scalable/apps)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/voxscope.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/voxscope.bash DESTINATION ${share}/bash-completion/completions
  RENAME voxscope)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/assets TYPE DOC PATTERN presets EXCLUDE)
# These are compiled into the program, and their licences ask to travel with it.
foreach(package fonts-inter libimgui-dev libcli11-dev libflatbuffers-dev nlohmann-json3-dev)
  install(FILES /usr/share/doc/${package}/copyright TYPE DOC RENAME copyright.${package} OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The voxscope project")
set(CPACK_PACKAGE_DESCRIPTION "\
voxscope splits, labels and measures every frame of a camera or video, and
shows it as live voxels. It runs on an NVIDIA GPU, for which it needs only
the driver, or on the CPU. The package includes the C library, and
MediaPipe's person models.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS hicolor-icon-theme)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gstreamer1.0-plugins-base, libgl1-mesa-dri")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, nvidia-driver")
include(CPack)
