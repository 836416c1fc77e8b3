#include "app/window/painter.hpp"
#include "core/frames/slices.hpp"
#include "gpu/render/colour_map.hpp"

namespace voxscope {
namespace {

// Refining between the frames of a playing source would make it flicker.
constexpr double kStallSeconds = 0.6;

void show(ui::Surface& surface, const Drawing& drawing, Stamp& on_show,
          const std::optional<ui::PixelBuffer>& buffer) {
  if (std::exchange(on_show, drawing.stamp) == drawing.stamp) return;
  if (drawing.stamp == 0) {
    surface.clear();
  } else if (drawing.in_gl_buffer) {
    surface.fill(*buffer);
  } else {
    surface.fill(drawing.pixels->view());
  }
}

ui::DepthLegend legend_of(Range<float> metres, View view) {
  ui::DepthLegend legend{metres};
  for (float step = 0; Rgba& colour : legend.colours) {
    const float distance = std::lerp(metres.low, metres.high, step++ / (legend.colours.size() - 1));
    colour = to_rgba(depth_colour(distance, metres, view == View::Disparity));
  }
  return legend;
}

}  // namespace

void Painter::release_gl_buffers() {
  engine_.release_gl_buffers();
  holder_->release_gl_buffers();
}

FrameResult Painter::run(Work work) {
  if (performer_ == nullptr) return engine_.run(work);
  Work stage = work;
  stage.picture_target = work.scene_target = {};
  stage.highlight = {};
  work.keep_up = false;
  performed_ = performer_->run(stage);
  FrameResult result = engine_.frames() != nullptr ? engine_.run(work) : FrameResult{};
  result.scene = performed_.scene;
  result.scene_picture = performed_.scene_picture;
  return result;
}

DrawTarget Painter::target(std::optional<ui::PixelBuffer>& buffer, Size2 size, bool to_host) {
  if (!engine_.device().is_cuda() || size.empty()) return {size};
  if (!buffer || buffer->size() != size) {
    release_gl_buffers();
    buffer.emplace(size);
  }
  return {size, buffer->name(), to_host};
}

bool Painter::can_refine(const ui::Model& model) const {
  return !model.scene_size.empty() && (model.scene_size != full_size_ || !model.scene.finished);
}

bool Painter::paint(const Occasion& occasion, ui::Model& model) {
  performer_ = occasion.performer;
  if (Engine* const drawing = performer_ != nullptr ? performer_ : &engine_;
      !occasion.hidden && drawing != holder_)
    std::exchange(holder_, drawing)->release_gl_buffers();
  const Settings& settings = engine_.settings();
  const ui::ViewRequest request = occasion.hidden ? ui::ViewRequest{} : interface_.request();
  const bool on_cpu = !engine_.device().is_cuda();
  const bool has_scene = engine_.has_scene();
  Work work{.tracks = true,
            .paths = request.paths,
            .landmarks = occasion.sends_hands ? Landmarks::PoseAndHands : Landmarks::Pose,
            .highlight = request.highlight,
            .yaw = model.swing,
            .framing = model.framing,
            .refine = !(on_cpu && occasion.user_busy) &&
                      (!occasion.playing || seconds_since(last_change_) > kStallSeconds)};
  // While an output takes the view, the scene is drawn once, at that output's size, and the window shows
  // that.
  const auto size_for = [&](Rect area, bool is_output) {
    return is_output && !model.output_size.empty() ? model.output_size : area.size();
  };
  if (has_scene) {
    full_size_ = size_for(request.scene_area, true);
    work.scene_target =
        occasion.hidden ? DrawTarget{full_size_} : target(scene_buffer_, full_size_, occasion.to_host);
    if (on_cpu && !occasion.full_scale) work.scene_target.draft = scale_.applied_to(full_size_);
    if (!on_cpu) work.scene_target.samples = budget_.samples();
  }
  // A hidden window still has to learn when the picture changes.
  const Size2 size = size_for(request.picture_area, occasion.hidden && !has_scene);
  work.picture_target = occasion.hidden ? DrawTarget{size} : target(picture_buffer_, size, false);
  const Size2 frame = engine_.volume()
                          ? SliceLayout(engine_.volume()->header(settings.measure.pixel_size)).extent()
                          : engine_.layout().size;
  work.picture =
      request.framing.request(frame, size).of(has_scene ? settings.side_view : settings.view, settings);
  work.picture.highlight = request.highlight;
  work.picture.crosshair = request.crosshair;

  const Clock::time_point start = Clock::now();
  const FrameResult before = std::exchange(shown_, run(work));
  const bool scene_changed = shown_.scene_picture.stamp != before.scene_picture.stamp;
  const bool picture_changed = shown_.picture.stamp != before.picture.stamp;
  const bool restarted = scene_changed && shown_.scene.samples == work.scene_target.samples;
  if (restarted && !on_cpu) budget_.note(seconds_since(start), model.capture.info.fps);
  if (restarted) last_change_ = Clock::now();
  steering_ = restarted && shown_.scene_picture.size == work.scene_target.draft;
  if (scene_changed) model.render_scale = steering_ ? scale_.value() : 1;
  if (shown_.picture.stamp != 0) model.picture = work.picture;
  model.picture.highlight = work.highlight;
  model.failure.clear();
  describe(model);
  return scene_changed || picture_changed || shown_.tracks != before.tracks;
}

void Painter::describe(ui::Model& model) const {
  model.analysis = model.is_saved_world ? nullptr : shown_.analysis.get();
  model.tracks = model.is_saved_world ? nullptr : shown_.tracks.get();
  model.objects = shown_.objects.get();
  model.depth_legend =
      shown_.depths ? std::optional(legend_of(*shown_.depths, model.picture.view)) : std::nullopt;
  model.scene = shown_.scene;
  model.scene_size = shown_.scene_picture.size;
  const Drawing& drawn = shown_.scene_picture.stamp != 0 ? shown_.scene_picture : shown_.picture;
  if (drawn.stamp == 0) return;
  model.interop = drawn.in_gl_buffer;
  model.host_copy_reason = drawn.interop_failure;
}

void Painter::present() {
  show(interface_.scene_surface(), shown_.scene_picture, scene_on_show_, scene_buffer_);
  show(interface_.picture_surface(), shown_.picture, picture_on_show_, picture_buffer_);
}

void Painter::blank(ui::Model& model) {
  shown_ = {};
  describe(model);
}

void Painter::note_frame_time(double seconds) {
  if (std::exchange(steering_, false)) scale_.note(seconds);
}

}  // namespace voxscope
