#include "tests/fuzz/stack.hpp"

void voxscope::fuzz::try_input(std::string_view bytes) { try_stack(file_with(bytes)); }
