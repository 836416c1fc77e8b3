#include "app/sources/spec.hpp"
#include "app/window/session.hpp"
#include "core/base/background.hpp"
#include "core/settings/looks.hpp"
#include "gpu/segment/modes.hpp"

// What the session does by itself, and for visitors.

namespace voxscope {

bool Session::is_live() const { return is_camera(feed_->source()) || is_gstreamer(feed_->source()); }

void Session::cycle() {
  if (!model_.has_input && !model_.is_dancing) return;
  // A file that has come round to the figures goes on to the next scene.
  if (!cycles_looks_)
    cycles_looks_ = is_3d(settings().view) && (is_live() || settings().view == View::Figures);
  const bool is_attended = !interface_.request().is_locked;
  if ((!*cycles_looks_ && feed_->is_volume_only()) ||
      !autoplay_.ends_scene(is_attended ? last_input_ : Clock::time_point{}, Clock::now()))
    return;
  edit([&](Settings& edited) {
    if (*cycles_looks_) return apply_look(edited, look_after(edited, 1));
    edited.view = model_.view_after(edited.view, true);
    edited.orbit = {};
  });
}

bool Session::cast() {
  model_.is_show =
      options_.show && !interface_.request().has_panels && model_.view(settings()) == View::Figures;
  bool has_stepped = false;
  if (model_.is_show && info_of(settings().segments.mode).seeks_people) {
    attempt("show", [&] { has_stepped = lobby_.cast(model_, Clock::now()); });
  } else {
    lobby_.close(Clock::now());
  }
  model_.is_dancing = lobby_.performer() != nullptr;
  return has_stepped;
}

void Session::aim(bool has_moved) {
  const bool is_steered = interface_.request().steered;
  model_.swing = autoplay_.yaw(model_, settings(), is_steered, has_moved, Clock::now());
  // A zoom or a pan that the user has given is their own framing.
  const bool is_framed = settings().orbit.zoom != 1 || settings().orbit.pan != Vec3f{};
  if (!model_.is_show || (is_framed && !is_steered)) {
    model_.framing = {};
  } else if (!is_steered && (has_moved || model_.capture.state != CaptureState::Playing)) {
    model_.framing = lobby_.framing(extent_of_figures(painter_.staged()), model_, Clock::now());
  }
}

bool Session::look_for_cameras() {
  constexpr double kPauseSeconds = 2;
  model_.awaits_camera = options_.takes_any_camera && feed_->source() == options_.source && !is_live();
  const bool is_lost = options_.takes_any_camera && is_camera(feed_->source()) && model_.has_lost_source();
  const bool wants_one = model_.awaits_camera || is_lost;
  if (wants_one && seconds_since(cameras_listed_) >= kPauseSeconds) act(ui::action::ListCameras{});
  if (!is_ready(cameras_)) return false;
  cameras_listed_ = Clock::now();
  model_.cameras = cameras_.get();
  const auto& output = outputs_.virtual_camera();
  const auto found = camera_to_take(*model_.cameras, model_.capture.info, output ? output->path() : "");
  if (!wants_one || !found || *found == feed_->source()) return true;
  CommonOptions options = feed_->options();
  options.source = *found;
  replace_feed(std::move(options));
  return true;
}

void Session::count_down(std::string_view caption, double seconds, std::function<void()> then) {
  if (!countdown_ && !souvenir_) countdown_ = {caption, seconds, std::move(then)};
}

bool Session::tend_show() {
  if (countdown_ && countdown_->sign().seconds == 0)
    attempt("show", std::exchange(countdown_, std::nullopt)->then, Severity::Note);
  std::optional<ui::CountdownSign> sign;
  if (countdown_) sign = countdown_->sign();
  if (souvenir_) sign = {"Making your souvenir…", 0};
  return std::exchange(model_.countdown, sign) != sign;
}

void Session::ask_for_souvenir() {
  const auto check = [this] {
    if (model_.scene_size.empty()) throw Error("a souvenir is made of a 3D scene, and none is on show");
  };
  check();
  count_down("Strike a pose", 3, [this, check] {
    check();
    const Size2 on_screen = interface_.request().scene_area.size();
    const Work view{.scene_target = {on_screen.empty() ? model_.scene_size : on_screen},
                    .yaw = model_.swing,
                    .framing = model_.framing};
    Engine* const dancer = lobby_.performer();
    souvenir_ = std::make_shared<Souvenir>(dancer != nullptr ? *dancer : engine_, view, outputs_.folder());
  });
}

void Session::continue_souvenir() {
  bool has_more = false;
  if (attempt("output", [&] { has_more = souvenir_->step(); }, Severity::Note) && !has_more)
    outputs_.write_later(souvenir_->names(), [made = souvenir_] { made->write(); });
  if (!has_more) souvenir_.reset();
}

void Session::record_empty_room() {
  count_down("Step out of the picture", 5, [this] { EmptyRoom::record(engine_, outputs_); });
}

}  // namespace voxscope
