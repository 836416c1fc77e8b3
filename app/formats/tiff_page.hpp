#pragma once

#include <vector>

#include "app/formats/stack_reader.hpp"
#include "app/formats/tiff_file.hpp"

namespace voxscope {

/// How a page's samples are to be understood, beyond what its tags say.
struct TiffValues {
  bool are_data = false;     ///< A colour table, and white as zero, are only for display.
  bool is_array = false;     ///< From tifffile: in a page of one bit, a set bit is the brighter.
  bool have_offset = false;  ///< Signed 16-bit values are stored 32,768 higher.
};

/// The current page of a file. It is good until the file turns to another.
class TiffPage {
 public:
  /// Throws an Error if the page is of an unknown kind, past the limits or reaches beyond the file's end.
  TiffPage(const TiffFile& file, TiffValues values);

  /// Those that `decode` can give. A palette, CMYK and the like give red, green and blue.
  int samples() const { return coding_ == Coding::Plain ? stored_samples_ : 3; }
  bool is_colour() const { return is_colour_; }
  /// Whether it has one sample past its colour or grey, which the file marks as opacity.
  bool has_alpha() const;

  /// `sample` counts from 0. Without one, a colour page gives its colours and another its first sample.
  PlaneLayout layout(std::optional<int> sample) const;
  /// `later` is for a file that lists only its first page: the number of the unlisted one to read instead.
  std::vector<std::byte> decode(std::optional<int> sample, int later = 0) const;
  /// Whether the file ends in this many raw pages like this one, back to back.
  bool starts_run_of(i64 pages) const;

 private:
  enum class Coding { Plain, Palette, Cmyk, Libtiff };
  /// Strips are tiles as wide as the page.
  struct Blocks {
    bool tiled = false;
    i64 width = 0, height = 0, bytes = 0;
  };

  [[noreturn]] void refuse_kind(std::string_view what, std::string_view remedy) const;
  void choose_coding();
  void check_blocks() const;
  /// Of all samples, as stored without compression.
  u64 raw_bytes() const;
  void read_block(u32 index, int later, i64 least, std::vector<std::byte>& block) const;
  std::vector<std::byte> read_samples(int first, int count, int later) const;
  void restore_values(std::vector<std::byte>& samples) const;
  std::vector<std::byte> read_colours(int later) const;

  const TiffFile& file_;
  TiffValues values_;
  Size2 size_;  ///< As stored.
  int photometric_, stored_samples_, bits_;
  bool is_planar_, is_colour_ = true;
  Coding coding_ = Coding::Plain;
  VoxelType type_ = VoxelType::U8;  ///< Of unpacked samples.
  Blocks blocks_;
};

}  // namespace voxscope
