# Plain values and their rules. This is all that ui/ may use.
voxscope_sources(core_sources core)
add_library(voxscope_core STATIC ${core_sources})
target_include_directories(voxscope_core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(voxscope_core PUBLIC fmt::fmt)
set_source_files_properties(core/problem_log.cpp PROPERTIES COMPILE_DEFINITIONS VOXSCOPE_VERSION="${PROJECT_VERSION}")
