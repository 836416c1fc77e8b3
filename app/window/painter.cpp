#include "app/window/painter.hpp"

namespace voxscope {
namespace {

// Refining between the frames of a playing source would make it flicker.
constexpr double kStallSeconds = 0.6;

void fill(ui::Surface& surface, const Canvas& canvas, const std::optional<ui::PixelBuffer>& buffer) {
  if (canvas.in_gl_buffer()) {
    surface.fill(*buffer);
  } else {
    surface.fill(canvas.pixels().view());
  }
}

}  // namespace

DrawTarget Painter::target(std::optional<ui::PixelBuffer>& buffer, Size2 size, bool to_host) {
  if (!engine_.device().is_cuda() || size.empty()) return {size};
  if (!buffer || buffer->size() != size) {
    engine_.release_gl_buffers();
    buffer.emplace(size);
  }
  return {size, buffer->name(), to_host};
}

bool Painter::can_refine(const ui::Model& model) const {
  if (model.scene_size.empty() || request_.scene_area.empty()) return false;
  return model.scene_size != request_.scene_area.size() || !model.scene.finished;
}

bool Painter::paint(const Occasion& occasion, ui::Model& model) {
  const Settings& settings = engine_.settings();
  const ui::ViewRequest request = occasion.hidden ? ui::ViewRequest{} : interface_.request();
  const bool on_cpu = !engine_.device().is_cuda();
  const bool all = std::exchange(stale_, false) || occasion.new_input || settings != settings_ ||
                   request.highlight != request_.highlight || request.paths != request_.paths ||
                   engine_.device().info().backend != backend_;
  const bool scene_changed = all || request.scene_area.size() != request_.scene_area.size();
  const bool picture_changed = all || request.picture_area.size() != request_.picture_area.size() ||
                               request.framing != request_.framing;
  const bool refines = !scene_changed && can_refine(model) && !(on_cpu && occasion.user_busy) &&
                       (!occasion.playing || seconds_since(last_change_) > kStallSeconds);
  main_picture_ = nullptr;
  steering_ = false;
  if (!scene_changed && !picture_changed && !refines) return false;
  if (scene_changed) last_change_ = Clock::now();
  settings_ = settings;
  request_ = request;
  backend_ = engine_.device().info().backend;

  const bool has_scene = is_3d(model.view(settings));
  Work work = history_work(settings);
  work.tracks = true;
  work.paths = request.paths;
  work.highlight = request.highlight;
  if (has_scene && (scene_changed || refines)) {
    steering_ = on_cpu && !refines && !occasion.full_scale && !request.scene_area.empty();
    const Size2 view = request.scene_area.size();
    work.scene_target = target(scene_buffer_, steering_ ? scale_.applied_to(view) : view, occasion.to_host);
  }
  const auto frame_picture = [&] {
    work.picture = request.framing.request(frame_size_, request.picture_area.size());
    work.picture.view = is_3d(settings.view) ? settings.side_view : settings.view;
    work.picture.outlines = settings.outlines;
    work.picture.highlight = request.highlight;
  };
  if (picture_changed && model.volume.empty()) {
    frame_picture();
    work.picture_target =
        target(picture_buffer_, request.picture_area.size(), occasion.to_host && !has_scene);
  }
  engine_.run(work);
  // Only the analysis tells the picture's size, which OCT changes, so a new size is framed again.
  if (model.volume.empty() && frame_size_ != engine_.analysis().size) {
    frame_size_ = engine_.analysis().size;
    frame_picture();
    engine_.run(work);
  }
  show(work, model);
  const DrawTarget& main = has_scene ? work.scene_target : work.picture_target;
  if (occasion.to_host && !main.size.empty())
    main_picture_ = &(has_scene ? engine_.scene_canvas() : engine_.picture_canvas()).pixels();
  return true;
}

void Painter::show(const Work& work, ui::Model& model) {
  if (!work.scene_target.size.empty()) {
    fill(interface_.scene_surface(), engine_.scene_canvas(), scene_buffer_);
    model.scene = engine_.scene();
    model.scene_size = work.scene_target.size;
    model.interop = engine_.scene_canvas().in_gl_buffer();
    model.host_copy_reason = engine_.scene_canvas().interop_failure();
  } else if (request_.scene_area.empty() || !is_3d(model.view(settings_))) {
    interface_.scene_surface().clear();
    model.scene_size = {};
  }
  if (!work.picture_target.size.empty()) {
    fill(interface_.picture_surface(), engine_.picture_canvas(), picture_buffer_);
    model.picture = work.picture;
    model.interop = engine_.picture_canvas().in_gl_buffer();
    model.host_copy_reason = engine_.picture_canvas().interop_failure();
  }
  model.picture.highlight = work.highlight;
  model.render_scale = steering_ ? scale_.value() : 1;
  model.failure.clear();
}

void Painter::blank(ui::Model& model) {
  interface_.scene_surface().clear();
  interface_.picture_surface().clear();
  model.scene_size = {};
  model.scene = {};
  main_picture_ = nullptr;
}

void Painter::note_frame_time(double seconds) {
  if (std::exchange(steering_, false)) scale_.note(seconds);
}

}  // namespace voxscope
