#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/error.hpp"
#include "core/frames/frame.hpp"
#include "core/frames/volume.hpp"

namespace voxscope {

/// The shape of one upright picture's samples, which have no padding.
struct PlaneLayout {
  Size2 size;
  VoxelType type = VoxelType::U8;
  int samples = 1;  ///< Per pixel: grey, or red, green and blue.
  bool operator==(const PlaneLayout&) const = default;

  std::size_t bytes() const { return size.area() * samples * bytes_per_voxel(type); }
  /// As a frame, unsigned 8 and 16 bits keep their depth, and other types become floats.
  PixelFormat format() const { return format_for(type, samples == 3); }
};

/// Which pictures of a file make the stack.
struct StackChoice {
  std::optional<int> channel;  ///< From 1.
  bool as_volume = false;      ///< Otherwise they are frames.
  bool as_masks = false;       ///< A palette's indices are then the values.
  bool keeps_times = false;    ///< Of volumes. Otherwise only the first is read.
};

/// The slices of one time or series.
struct TimePoint {
  int first = 0, count = 0;
  double time_s = NAN;  ///< From the first, if the file says.
};

/// What a file says of the chosen pictures.
struct StackFacts {
  int channels = 1;
  std::optional<Vec3f> spacing;
  std::string unit;
  double interval_s = 0;               ///< 0: unknown.
  std::vector<double> times_s;         ///< One per picture, rising from 0, where they are not evenly spaced.
  std::vector<TimePoint> time_points;  ///< Where several were kept.
  std::vector<Problem> notes;          ///< What is left out or was guessed. They do not name the file.
};

/// The pictures in a TIFF or FITS file. Every failure is an Error that names the file.
class StackReader {
 public:
  virtual ~StackReader() = default;
  StackReader(const StackReader&) = delete;
  StackReader& operator=(const StackReader&) = delete;

  const StackFacts& facts() const { return facts_; }
  virtual int count() const = 0;
  virtual PlaneLayout layout(int index) = 0;
  /// A picture's samples, as `layout` describes them.
  virtual std::vector<std::byte> decode(int index) = 0;
  /// Decodes a picture into rows `pitch` bytes apart, of the size and format that `layout` gives.
  void read_frame(int index, std::byte* pixels, std::size_t pitch);
  /// All pictures, or those of one time point, as slices: grey in its own type, colour as luma.
  Volume read_volume(std::size_t time_point = 0);

 protected:
  explicit StackReader(std::string name) : name_(std::move(name)) {}

  std::string name_;
  StackFacts facts_;
};

std::unique_ptr<StackReader> open_stack(const std::filesystem::path& file, const StackChoice& choice = {});

/// Throws an Error that names `source` unless it has this channel.
void check_channel(std::optional<int> channel, int channels, std::string_view source);

}  // namespace voxscope
