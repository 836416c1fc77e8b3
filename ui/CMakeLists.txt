set(OpenGL_GL_PREFERENCE GLVND)
find_package(OpenGL REQUIRED)
find_package(glfw3 3.3 REQUIRED)
find_package(GLEW REQUIRED)
find_package(ImGui REQUIRED)
find_package(X11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(DBUS REQUIRED IMPORTED_TARGET dbus-1)

# Debian's fonts-inter, else conda-forge's Ubuntu, else whatever a desktop is sure to have.
set(font_folders fonts share/fonts/opentype/inter share/fonts/truetype/dejavu)
find_file(VOXSCOPE_FONT NAMES Inter-Regular.otf Ubuntu-R.ttf DejaVuSans.ttf
  PATHS ENV CONDA_PREFIX /usr PATH_SUFFIXES ${font_folders} REQUIRED)
find_file(VOXSCOPE_BOLD_FONT NAMES Inter-SemiBold.otf Ubuntu-M.ttf DejaVuSans-Bold.ttf
  PATHS ENV CONDA_PREFIX /usr PATH_SUFFIXES ${font_folders} REQUIRED)

set(embedded_files ${VOXSCOPE_FONT} ${VOXSCOPE_BOLD_FONT}
  ${PROJECT_SOURCE_DIR}/shaders/picture.vert ${PROJECT_SOURCE_DIR}/shaders/picture.frag)
set_source_files_properties(platform/embedded.cpp PROPERTIES
  OBJECT_DEPENDS "${embedded_files}"
  COMPILE_DEFINITIONS
  "FONT=\"${VOXSCOPE_FONT}\";BOLD_FONT=\"${VOXSCOPE_BOLD_FONT}\";SHADERS=\"${PROJECT_SOURCE_DIR}/shaders\"")

# Xlib's macros take common words.
set_source_files_properties(platform/screen_keeper.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

voxscope_layer(voxscope_ui)
target_link_libraries(voxscope_ui PUBLIC voxscope_core PRIVATE ImGui::ImGui GLEW::GLEW X11::X11 PkgConfig::DBUS)
target_compile_definitions(voxscope_ui PRIVATE GLFW_INCLUDE_NONE GLEW_NO_GLU)
# Laying out widgets has no hot loop, and builds in half the time.
target_compile_options(voxscope_ui PRIVATE -O1)
