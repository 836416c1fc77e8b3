#include "gpu/pipeline/stages.hpp"

#include "gpu/scenes/scenes.hpp"
#include "gpu/segment/modes.hpp"

namespace voxscope {
namespace {

struct LaneGuard {
  explicit LaneGuard(LaunchLog& log) : launches(log) {}
  ~LaneGuard() { launches.use_lane(Lane::Both); }
  LaneGuard(const LaneGuard&) = delete;
  LaneGuard& operator=(const LaneGuard&) = delete;

  LaunchLog& launches;
};

}  // namespace

Scene* Pipeline::Stages::scene() {
  const View view = frame.input().volume ? View::Volume : frame.settings().view;
  if (is_3d(view)) return &scenes.use(view, [&] { return kind_of(view).make(device); });
  scenes.use_none();
  return nullptr;
}

SceneInput Pipeline::Stages::scene_input() {
  const Volume* whole = frame.input().volume.get();
  if (whole != nullptr && (!volume || volume->step() != reduction()))
    volume.emplace(device, *whole, reduction());
  return {frame, highlight, reduction(), world.get(), volume ? &*volume : nullptr};
}

void Pipeline::Stages::scan() {
  const bool is_shown = frame.settings().view == View::World;
  if (frame.input().volume || !(is_shown || is_scanning)) return;
  if (resumed) {
    world = std::make_unique<World>(device, *resumed);
    resumed.reset();
  }
  // A world that exists can be shown beside any source.
  if (!frame.has_depth() && (world || !is_shown)) return;
  if (!world) world = std::make_unique<World>(device);
  scan_frame(*world, frame);
  is_scanning = true;
}

Pipeline::Pending Pipeline::Stages::enqueue(const Work& work) {
  const Settings& settings = frame.settings();
  const bool has_frame = !frame.input().volume;
  const bool draws_scene = !work.scene_target.size.empty();
  Pending pending;
  Results& results = pending.results;
  const Stamp start = new_stamp();
  // Each exchange with OpenGL ends a graph, so a new frame has them all before and after its kernels.
  if (std::exchange(latest_frame, frame.stamp()) != frame.stamp()) {
    scene_view.canvas().borrow(work.scene_target);
    flat_view.canvas().borrow(work.picture_target);
  }
  if (work.keep_up || work.scene || draws_scene) scan();
  const LaneGuard lanes{device.launches()};
  const bool measures = has_frame && (work.segments || work.tracks);
  if (measures && mode_of(settings, frame.input().frames).is_of_people)
    results.people = std::make_shared<const std::vector<Person>>(frame.people(work.landmarks).present());
  if (measures) {
    // The views are drawn beside the segments, until one of them pulls those.
    frame.segments(Lane::Left);
    device.launches().use_lane(Lane::Right);
  }

  if (Scene* const shown = scene(); shown == nullptr) {
    if (work.keep_up && shows_segments({.view = settings.view, .outlines = settings.outlines}))
      frame.keep_up_segments();
    if (work.keep_up && settings.draws_landmarks) frame.people(Landmarks::All);
  } else if (work.keep_up || work.scene || draws_scene) {
    highlight = work.highlight;
    shown->keep_up(scene_input());
    if (work.scene || draws_scene) {
      const BuiltScene& built = shown->build(scene_input());
      pending.scene_demands = built.demands;
      results.scene = built.report;
      Orbit orbit = settings.orbit;
      orbit.yaw += work.yaw;
      orbit.zoom *= work.framing.zoom;
      orbit.pan = orbit.pan + work.framing.pan;
      if (draws_scene)
        results.scene_picture = scene_view.draw(built, orbit, settings.light, frame.assets().backdrop,
                                                highlight, work.scene_target, work.refine, results.scene);
    }
  }
  results.scene.reduction = reduction();
  if (world) results.scene.world = world->scan().report;

  if (!has_frame) results.objects = scene_input().volume->objects(settings).objects;
  if (!work.picture_target.size.empty()) {
    results.picture = has_frame ? flat_view.draw(frame, work.picture, work.picture_target)
                                : slice_view.draw(device, scene_input(), work.picture, flat_view.canvas(),
                                                  work.picture_target);
    if (has_frame && needs_depth(work.picture.view)) results.depths = depth_scale(frame);
  }
  scene_view.canvas().hand_back();
  flat_view.canvas().hand_back();
  // Segments that only a view asked for may have overflowed too.
  if (const auto& found = frame.latest_segments(); found && (measures || found->stamp > start))
    pending.segments = found;
  pending.fence = device.place_fence();
  return pending;
}

Stamp Pipeline::Stages::subject() {
  const Settings& settings = frame.settings();
  const auto frames_held = info_of(settings.view).frames_held;
  return subjects.of(frame.input().frames.colour.view.size, frame.input().volume.get(), settings.view,
                     frames_held != nullptr ? frames_held(settings) : 0);
}

}  // namespace voxscope
