#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/formats/tiff_page.hpp"

// What ImageJ, OME, tifffile and Zeiss say in a TIFF's first page about all of its pages.

namespace voxscope {

/// Where a page belongs. Each counts from 0.
struct PagePlace {
  i64 series = 0, time = 0, slice = 0, channel = 0;
  std::optional<double> time_s;
};

/// One way in which pages run: 'C', 'Z', 'T', or any other letter for one that is taken as time.
struct PageAxis {
  char letter;
  i64 size;
};

struct TiffDescription {
  /// What the samples of a page are, where it has several.
  enum class Samples {
    AsTagged,
    Channels,  ///< Even if they are tagged as colours.
    Pictures,  ///< Slices or times.
    Unnamed,   ///< An array's first axis, which tifffile tags as colours if it is 3 or 4 long.
  };

  std::vector<PageAxis> axes;     ///< The fastest first.
  std::vector<PagePlace> places;  ///< One per page, where they do not simply follow `axes`.
  i64 stated_pages = 0;           ///< Of a file that may list only its first.
  Samples samples = Samples::AsTagged;
  bool names_channels = false;  ///< Its channels are no mere default for an array's unnamed axis.
  TiffValues values;
  StackFacts facts;  ///< The calibration, and notes.

  /// Takes the sides that are usable. Unless the first is, the file has no calibration.
  void set_spacing(double x, double y, double z, std::string unit);
  void set_interval(double seconds);
  void warn(std::string explanation, std::string remedy);
};

/// The place of page `index`. Past the end of the axes, a further series begins.
PagePlace place_along(std::span<const PageAxis> axes, i64 index);

/// Reads the current page's description. One that cannot be understood says nothing.
TiffDescription describe_tiff(const TiffFile& file, int pages);
TiffDescription describe_ome(std::string_view xml, std::string_view file_name, int pages);

}  // namespace voxscope
