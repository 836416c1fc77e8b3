#pragma once

#include <memory>
#include <optional>

#include "core/base/clock.hpp"
#include "core/base/units.hpp"
#include "core/camera/camera_model.hpp"
#include "core/camera/pose.hpp"
#include "core/frames/frame.hpp"
#include "core/frames/timeline.hpp"

namespace voxscope {

/// A picture and whatever keeps its memory as it is.
struct Image {
  FrameView view;
  std::shared_ptr<const void> owner;

  explicit operator bool() const { return view.data != nullptr; }
};

/// A copy that owns its pixels.
Image copy_of(const FrameView& view);

/// The file that a frame comes from.
struct Provenance {
  std::string file;
  std::optional<PixelScale> scale;  ///< If the file states one.
};

struct KnownPeople;

/// The images of one instant.
struct FrameSet {
  Image colour;  ///< Or grey, or spectra.
  FrameId id;
  double time_s = 0;
  Image depth;  ///< Distances of the colour image's pixels. Without pixels where the source has none.
  Image right;  ///< The other eye of a stereo pair, likewise.
  /// The depth image's units per metre, unless a calibration states them. 0: the usual. Below 0: in doubt.
  float depth_scale = 0;
  std::shared_ptr<const CameraModel> camera;     ///< Null unless the source knows it.
  std::optional<double> clock_s;                 ///< Its time on the source's own clock, if it has one.
  std::shared_ptr<const Provenance> provenance;  ///< Null unless it is a picture from a file.
  Clock::time_point captured;
  std::optional<CameraPose> pose;  ///< The camera's, if the source or the caller knows it.
  Image masks;  ///< Labels from elsewhere for the colour image's pixels, if there are any. Each value is a
                ///< segment.
  std::shared_ptr<const KnownPeople> people{};  ///< Null unless the source knows them.
};

/// What decides the place and meaning of a picture's pixels. Frames that differ in it share no history.
struct FrameLayout {
  Size2 size;  ///< Of the labeled picture: the frame, or with OCT its depth image.
  PixelFormat format = PixelFormat::Bgr8;
  bool mirror = false;
  bool oct = false;
  bool operator==(const FrameLayout&) const = default;
};

constexpr FrameLayout layout_of(const FrameView& frame, bool mirror, bool oct) {
  return {oct ? Size2{frame.size.height, frame.size.width / 2} : frame.size, frame.format, mirror, oct};
}

}  // namespace voxscope
