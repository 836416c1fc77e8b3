#pragma once

#include <filesystem>
#include <istream>
#include <optional>

#include "app/formats/output_file.hpp"
#include "core/frames/volume.hpp"

// Teem's NRRD.

namespace voxscope {

/// Reads a header and its data from a stream that can seek. `file` names it in errors, and detached
/// data is found beside it.
Volume parse_nrrd(std::istream& stream, const std::filesystem::path& file);

/// Writes raw little-endian NRRD a few slices at a time, so that a stack need not fit in memory.
class NrrdWriter {
 public:
  explicit NrrdWriter(const std::filesystem::path& file) : output_(file) {}

  /// Adds slices. The first call fixes their width, height, type and spacing. After it has thrown, as past
  /// the limits of a volume or on a full disk, `commit` keeps the earlier slices.
  void append(const Volume& slices);
  void commit();

 private:
  OutputFile output_;
  std::optional<Volume> shape_;  ///< Holds the data too, where the header cannot be rewritten.
};

void write_nrrd(const std::filesystem::path& file, const Volume& volume);

}  // namespace voxscope
