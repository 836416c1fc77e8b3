#include "app/engine/preset.hpp"
#include "tests/fuzz/fuzz.hpp"

void voxscope::fuzz::try_input(std::string_view bytes) {
  const std::string saved = preset_text(parse_preset(bytes, "fuzz.json"));
  try {
    require(preset_text(parse_preset(saved, "saved.json")) == saved);
  } catch (const Error&) {
    require(false);  // What was accepted must open again.
  }
}
