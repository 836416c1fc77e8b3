#include <sstream>

#include "app/formats/nrrd.hpp"
#include "app/formats/nrrd_header.hpp"
#include "tests/fuzz/fuzz.hpp"

void voxscope::fuzz::try_input(std::string_view bytes) {
  std::istringstream stream{std::string(bytes)};
  // A detached header could name any file on the machine, so only its text is tried.
  if (!parse_nrrd_header(stream, "fuzz.nrrd").data_files.empty()) return;
  stream.seekg(0);
  const Volume volume = parse_nrrd(stream, "fuzz.nrrd");
  require_whole(volume);
  require(std::isfinite(volume.position_of({}).value_or(Vec3<double>{}).x));
}
