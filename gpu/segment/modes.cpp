#include "gpu/segment/modes.hpp"

#include <iterator>

#include "gpu/segment/values/given_masks.hpp"

namespace voxscope {

// Each is defined in the folder of its name.
ModeKind regions_mode();
ModeKind threshold_mode();
ModeKind classes_mode();
ModeKind motion_mode();
ModeKind foreground_mode();
ModeKind people_mode();

namespace {

const std::vector<ModeKind>& mode_kinds() {
  static const std::vector kKinds{regions_mode(), threshold_mode(),  classes_mode(),
                                  motion_mode(),  foreground_mode(), people_mode()};
  return kKinds;
}

}  // namespace

const ModeKind& kind_of(SegmentMode mode) { return mode_kinds().at(static_cast<std::size_t>(mode)); }

const ModeInfo& mode_of(const Settings& settings, const FrameSet& frames) {
  return frames.masks ? given_masks_kind().info : info_of(settings.segments.mode);
}

std::span<const ModeInfo> all_modes() {
  static const std::vector<ModeInfo> kInfos = [] {
    std::vector<ModeInfo> infos;
    std::ranges::transform(mode_kinds(), std::back_inserter(infos), &ModeKind::info);
    return infos;
  }();
  return kInfos;
}

}  // namespace voxscope
