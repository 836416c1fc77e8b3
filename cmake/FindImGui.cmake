# Dear ImGui with its GLFW and OpenGL 3 backends, as the target ImGui::ImGui.
# conda-forge builds the backends into the library; Debian ships them as example sources.

include(CheckCXXSourceCompiles)
include(FindPackageHandleStandardArgs)

find_path(ImGui_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui)
find_path(ImGui_BACKEND_INCLUDE_DIR imgui_impl_glfw.h
  HINTS ${ImGui_INCLUDE_DIR} ${ImGui_INCLUDE_DIR}/backends)
find_library(ImGui_LIBRARY imgui)
find_package_handle_standard_args(ImGui REQUIRED_VARS ImGui_LIBRARY ImGui_INCLUDE_DIR ImGui_BACKEND_INCLUDE_DIR)

add_library(ImGui::ImGui INTERFACE IMPORTED GLOBAL)
target_include_directories(ImGui::ImGui INTERFACE ${ImGui_INCLUDE_DIR} ${ImGui_BACKEND_INCLUDE_DIR})
set(imgui_libraries ${ImGui_LIBRARY} glfw OpenGL::GL ${CMAKE_DL_LIBS})
# Debian's library leaves font rasterising to libstb.
find_library(ImGui_STB_LIBRARY stb)
if(ImGui_STB_LIBRARY)
  list(APPEND imgui_libraries ${ImGui_STB_LIBRARY})
endif()

block()
  set(CMAKE_REQUIRED_INCLUDES ${ImGui_INCLUDE_DIR} ${ImGui_BACKEND_INCLUDE_DIR})
  set(CMAKE_REQUIRED_LIBRARIES ${imgui_libraries})
  check_cxx_source_compiles("#include <imgui_impl_glfw.h>\nint main() { ImGui_ImplGlfw_NewFrame(); }"
    ImGui_HAS_BACKENDS)
endblock()

if(NOT ImGui_HAS_BACKENDS)
  find_path(ImGui_BACKEND_SOURCE_DIR imgui_impl_glfw.cpp PATHS /usr/share/doc/libimgui-dev/examples/backends)
  if(NOT ImGui_BACKEND_SOURCE_DIR)
    message(FATAL_ERROR "Dear ImGui's backend sources are missing: slim images drop /usr/share/doc. "
      "scripts/run restores them, or set ImGui_BACKEND_SOURCE_DIR to a folder with imgui_impl_glfw.cpp.")
  endif()
  add_library(imgui_backends STATIC
    ${ImGui_BACKEND_SOURCE_DIR}/imgui_impl_glfw.cpp ${ImGui_BACKEND_SOURCE_DIR}/imgui_impl_opengl3.cpp)
  target_include_directories(imgui_backends SYSTEM PRIVATE ${ImGui_INCLUDE_DIR} ${ImGui_BACKEND_INCLUDE_DIR})
  target_compile_options(imgui_backends PRIVATE -w)
  target_link_libraries(imgui_backends PRIVATE ${imgui_libraries})
  list(PREPEND imgui_libraries imgui_backends)
endif()
target_link_libraries(ImGui::ImGui INTERFACE ${imgui_libraries})
