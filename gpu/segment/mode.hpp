#pragma once

#include <memory>

#include "core/frames/frame_set.hpp"
#include "core/settings/descriptors.hpp"
#include "gpu/depth/depth_map.hpp"
#include "gpu/image/channels.hpp"
#include "gpu/people/people.hpp"
#include "gpu/segment/components.hpp"
#include "gpu/segment/mask_pixels.hpp"
#include "gpu/segment/threshold/filtered_values.hpp"
#include "gpu/segment/watershed/watershed.hpp"

namespace voxscope {

/// What a segment mode is given.
struct ModeInput {
  const Channels& channels;
  const SegmentSettings& settings;
  FrameLayout layout;
  Moment moment;
  Stamp background = 0;            ///< Changes when the user resets the background. 0: never yet.
  const People* people = nullptr;  ///< Null unless the mode seeks them and there are models.
  DepthMap depth;                  ///< Without data if the frame has none.
  bool has_depth_range = false;
  Margins margins;
  DeviceView<const u8> allowed;         ///< As in an Area.
  const Channels* reference = nullptr;  ///< A fixed background, of the frame's size and depth.
  DeviceView<const u32> masks;  ///< As the source or the caller gave them. Without data if they gave none.
  DetailSettings details;

  /// The part of the frame to label.
  Rect area() const { return settings.area_in(channels.size()); }
};

/// What a mode finds, before the filters and the measurements.
struct Found {
  Labeling labeling;
  DeviceView<const u8> class_mask;  ///< Without data unless segments have classes.
  ThresholdRange threshold;
  FilteredValues filtered;
  DeviceView<const u32> masks;  ///< The input's, moved as the picture is.
  std::vector<u32> people;      ///< If the classes stand for people, the id of each.
};

/// A way to tell which neighbours share a segment.
class Mode {
 public:
  virtual ~Mode() = default;
  virtual Found find(const ModeInput& input, Components& components) = 0;
};

/// A mode that selects pixels. Its mask is cleaned up, and then labeled or split.
class MaskMode : public Mode {
 public:
  explicit MaskMode(Device& device) : device_(device) {}
  Found find(const ModeInput& input, Components& components) override;

 protected:
  /// Enqueues writing every pixel's key, and fills in whatever else it knows of `found`.
  virtual void select(const ModeInput& input, DeviceView<u8> mask, Found& found) = 0;
  /// Enqueues labeling the mask, once it is clean. By default, its connected components or their basins.
  virtual Labeling label(const ModeInput& input, DeviceView<const u8> mask, Components& components);

  Device& device_;

 private:
  void open_or_close(Rect area, int radius, bool close);
  void fill_holes(Rect area, int connectivity, Components& components);

  Buffer<u8> mask_{device_};
  std::array<Buffer<u8>, 2> scratch_{Buffer<u8>(device_), Buffer<u8>(device_)};
  Buffer<u32> hole_keys_{device_};
  std::optional<Watershed> watershed_;
};

/// A mode's declaration. gpu/segment/modes.cpp lists them.
struct ModeKind {
  ModeInfo info;
  std::unique_ptr<Mode> (*make)(Device&);
};

template <class Kind>
std::unique_ptr<Mode> make_mode(Device& device) {
  return std::make_unique<Kind>(device);
}

const ModeKind& kind_of(SegmentMode mode);

}  // namespace voxscope
