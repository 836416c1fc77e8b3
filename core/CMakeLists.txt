# Plain values and their rules. This is all that ui/ may use.
find_package(Iconv REQUIRED)
voxscope_layer(voxscope_core)
target_link_libraries(voxscope_core PUBLIC fmt::fmt PRIVATE Iconv::Iconv)
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  # fmt::format has left fmt/core.h, which in older versions compiles much faster than fmt/format.h.
  target_compile_definitions(voxscope_core PUBLIC FMT_DEPRECATED_HEAVY_CORE)
endif()
set_source_files_properties(base/problem_log.cpp PROPERTIES COMPILE_DEFINITIONS VOXSCOPE_VERSION="${PROJECT_VERSION}")
