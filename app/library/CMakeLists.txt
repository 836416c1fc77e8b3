include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

voxscope_sources(sources)
add_library(voxscope_library SHARED ${sources})
voxscope_own_headers(voxscope_library PRIVATE)
target_link_libraries(voxscope_library PRIVATE voxscope_export)
target_include_directories(voxscope_library PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_options(voxscope_library PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--as-needed)
if(SKBUILD)
  set_target_properties(voxscope_library PROPERTIES OUTPUT_NAME voxscope)
  target_link_options(voxscope_library PRIVATE LINKER:--no-undefined)
  install(TARGETS voxscope_library DESTINATION voxscope)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/assets/presets DESTINATION voxscope)
  return()
endif()
set_target_properties(voxscope_library PROPERTIES
  OUTPUT_NAME voxscope EXPORT_NAME voxscope SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/voxscope)
write_basic_package_version_file(voxscope-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS voxscope_library EXPORT voxscope COMPONENT library)
install(FILES include/voxscope.h TYPE INCLUDE COMPONENT library)
install(EXPORT voxscope FILE voxscope-config.cmake NAMESPACE voxscope:: DESTINATION ${package_folder}
  COMPONENT library)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/voxscope-config-version.cmake DESTINATION ${package_folder}
  COMPONENT library)
