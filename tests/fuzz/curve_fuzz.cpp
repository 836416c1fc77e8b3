#include "app/formats/curve.hpp"
#include "tests/fuzz/fuzz.hpp"

void voxscope::fuzz::try_input(std::string_view bytes) {
  for (const float value : parse_curve(bytes, "fuzz.csv")) require(std::isfinite(value));
}
