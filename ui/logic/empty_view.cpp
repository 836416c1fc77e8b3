#include "ui/logic/empty_view.hpp"

namespace voxscope::ui {
namespace {

Emptiness why_no_input(const CaptureStatus& capture) {
  switch (capture.state) {
    case CaptureState::Opening: return {"Opening the source", capture.info.name};
    case CaptureState::Reconnecting: return {"Waiting for the source to come back", capture.message};
    case CaptureState::Failed: return {"The source cannot be read", capture.message};
    case CaptureState::Ended: return {"The source has no frames", "Drop a file here, or press Ctrl+O."};
    default: return {"Waiting for the first frame", capture.info.name};
  }
}

std::optional<Emptiness> own_reason(const Descriptor& descriptor) {
  if (descriptor.empty_cause.empty()) return std::nullopt;
  return Emptiness{std::string(descriptor.empty_cause), std::string(descriptor.empty_remedy)};
}

Emptiness why_no_segments(const Model& model, const SegmentSettings& segments) {
  const ModeInfo& mode = model.info_of(segments.mode);
  if (mode.reads("class") && segments.classes.empty())
    return {"No colour is selected", "Press C, then click a colour in the picture."};
  if (const std::optional<Emptiness> reason = own_reason(mode)) return *reason;
  const bool filtered = segments.min_area != 0 || segments.max_area != 0 || segments.open != 0 ||
                        segments.aspect || segments.fill || segments.drop_border || !segments.roi.empty() ||
                        !segments.arena.empty();
  return {"Nothing is selected", filtered ? "Widen the range, or relax the clean-up, in the Segments panel."
                                          : "Widen the range in the Segments panel."};
}

Emptiness why_no_voxels(const Model& model, const Settings& settings, View view) {
  if (model.objects != nullptr && model.objects->rows.empty())
    return {"There are no objects", "Widen the range, or relax the clean-up, in the Segments panel."};
  return own_reason(model.info_of(view)).value_or(why_no_segments(model, settings.segments));
}

}  // namespace

std::optional<Emptiness> why_empty(const Model& model, const Settings& settings, View view) {
  if (!model.has_input) return why_no_input(model.capture);
  if (!model.failure.empty()) return Emptiness{"This input cannot be shown", model.failure};
  if ((view == View::Segments || view == View::Mask) && model.analysis != nullptr &&
      model.analysis->segments.empty()) {
    return why_no_segments(model, settings.segments);
  }
  if (!is_3d(view) || model.scene_size.empty()) return std::nullopt;
  if (model.scene.leaves == 0) return why_no_voxels(model, settings, view);
  if (model.scene.in_sight) return std::nullopt;
  if (settings.orbit == Orbit{}) return why_no_voxels(model, settings, view);
  return Emptiness{"The camera faces away from the scene", "Press R to reset the view."};
}

}  // namespace voxscope::ui
