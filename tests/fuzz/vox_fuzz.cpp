#include "app/formats/vox.hpp"
#include "tests/fuzz/fuzz.hpp"

void voxscope::fuzz::try_input(std::string_view bytes) { require_whole(parse_vox(bytes, "fuzz.vox")); }
