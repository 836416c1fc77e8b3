#include "app/engine/preset.hpp"
#include "gpu/segment/modes.hpp"
#include "tests/fuzz/fuzz.hpp"

// Reading a preset asks nothing of the modes, which would bring all of gpu/ along.
std::span<const voxscope::ModeInfo> voxscope::all_modes() { return {}; }

void voxscope::fuzz::try_input(std::string_view bytes) {
  const std::string saved = preset_text(parse_preset(bytes, "fuzz.json"));
  try {
    require(preset_text(parse_preset(saved, "saved.json")) == saved);
  } catch (const Error&) {
    require(false);  // What was accepted must open again.
  }
}
