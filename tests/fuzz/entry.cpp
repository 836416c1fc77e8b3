#include "tests/fuzz/fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  try {
    voxscope::fuzz::try_input({data, size});
  } catch (const voxscope::Error& refusal) {
    voxscope::fuzz::require(std::string_view(refusal.what()).find(": ") != std::string_view::npos);
  }
  return 0;
}
