#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "app/outputs/picture.hpp"

namespace voxscope {

/// Writes .mp4, .mkv, .webm or .gif, of an odd or even size. Pictures of another size are scaled to fit.
/// 16-bit pictures go into .mkv without loss. The last two keep alpha, and a .gif loops.
class VideoWriter {
 public:
  /// Throws at once if the file cannot be written. An `fps` of 0 means 30, and an empty `size` is the first
  /// picture's.
  VideoWriter(const std::filesystem::path& file, double fps, Size2 size = {});
  /// Finishes the file if that has not been done, so what was written stays playable.
  ~VideoWriter();
  VideoWriter(const VideoWriter&) = delete;
  VideoWriter& operator=(const VideoWriter&) = delete;

  /// Without `time_s` (from any origin), pictures follow each other at `fps`. A full disk throws.
  void write(const Picture& picture, std::optional<double> time_s = {});
  /// Throws if the end could not be written. With no picture written, no file is left.
  void finish();

 private:
  class Encoder;
  std::unique_ptr<Encoder> encoder_;
};

}  // namespace voxscope
