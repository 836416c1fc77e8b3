#pragma once

#include "core/frames/frame.hpp"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace voxscope::ui {

/// A file without a header.
struct RawFile {
  std::string name;
  i64 bytes = 0;
  std::optional<RawLayout> layout;  ///< That it is being read with.
};

constexpr std::array<PixelFormat, 5> kRawFormats{PixelFormat::Grey8, PixelFormat::Grey16,
                                                 PixelFormat::Float32, PixelFormat::Bgr8, PixelFormat::Bgr16};

/// How many frames the file holds, or 0 if it is no whole number of them.
i64 frames_in(const RawFile& file, RawLayout layout);

/// The usual sizes of pictures and of spectra that fit, with those that the file's name suggests first.
std::vector<Size2> fitting_sizes(const RawFile& file, PixelFormat format);

/// By the file's name, else 16 bits if any size fits. The size is empty if none does.
RawLayout likely_layout(const RawFile& file);

}  // namespace voxscope::ui
