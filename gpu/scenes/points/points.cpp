#include <algorithm>

#include "core/base/text.hpp"
#include "core/frames/history.hpp"
#include "gpu/render/flat_view.hpp"
#include "gpu/scenes/metric_scene.hpp"
#include "gpu/scenes/points/look.hpp"
#include "gpu/scenes/scene.hpp"
#include "gpu/voxels/brick_set.hpp"

namespace voxscope {
namespace {

constexpr float kPointsYaw = 16, kPointsPitch = 14;
constexpr std::size_t kMostBytes = std::size_t{128} << 20;

/// What changes slowly, so that the view is steady. In metres.
struct Framing {
  float voxel = 0;  ///< The automatic one. 0: no frame has had points yet.
  Range<Vec3f> focus;

  static std::size_t bytes() { return sizeof(Framing); }
};

Framing following(const Framing& before, const DepthSurvey& survey, const Pinhole& camera) {
  constexpr float kPixelsPerVoxel = 1.5F, kSlack = 2, kEasing = 0.1F;
  if (survey.median_depth == 0) return before;
  const float wanted = kPixelsPerVoxel * survey.median_depth / camera.fx;
  const auto round = static_cast<float>(round_step(wanted));
  if (before.voxel == 0) return {round, survey.most};
  return {
      Range<float>{wanted / kSlack, wanted * kSlack}.contains(before.voxel) ? before.voxel : round,
      {mix(before.focus.low, survey.most.low, kEasing), mix(before.focus.high, survey.most.high, kEasing)}};
}

/// The current frame's readings as voxels in metres.
class Points final : public SceneOf<PointVoxels> {
 public:
  using SceneOf::SceneOf;

  void keep_up(const SceneInput& input) override { framing(input.frame); }

 private:
  const Stamped<Framing>& framing(CurrentFrame& frame) {
    return framing_.get(frame.depth_survey().stamp, [&] {
      const auto step = history_.step(frame.moment(), frame.planes().layout);
      return step.now = following(step.before != nullptr ? *step.before : Framing{}, frame.depth_survey(),
                                  frame.depth().pinhole);
    });
  }

  const Stamped<PointVoxels>& update(const SceneInput& input) override {
    CurrentFrame& frame = input.frame;
    const Stamped<Framing>& framed = framing(frame);
    const float voxel_m = input.settings().voxel_size.value_or(framed.voxel > 0 ? framed.voxel : 1) *
                          static_cast<float>(input.reduction);
    const auto& made =
        voxels_made_.get(framed.stamp, voxel_m, [&] { return scatter(frame, framed, voxel_m); });
    report.metric = {made.origin.as<double>() * voxel_m, voxel_m, made.grid.pitch * voxel_m,
                     frame.camera().is_assumed};
    return made;
  }

  PointVoxels scatter(CurrentFrame& frame, const Framing& framed, float voxel_m) {
    // A wrong match lies anywhere, and a few far ones would make the scene huge.
    constexpr float kFarthestInUsual = 3;
    const DepthMap& depth = frame.depth();
    ScatterPatch patch{depth, 1 / voxel_m, kFarthestInUsual * frame.depth_survey().most.high.z};
    const auto enqueue = [&](const BrickMap& map) {
      patch.map = map;
      for_each(device_, kernels::kPointsScatter, depth.measured.extent, patch,
               depth.measured.size().area() * sizeof(float));
    };
    bricks_.clear();
    bricks_.claim(kMostBytes, enqueue);
    patch.fills = true;
    enqueue(bricks_.map());

    const Range<Vec3f> focus{framed.focus.low * (1 / voxel_m) - thrice(2.0F),
                             framed.focus.high * (1 / voxel_m) + thrice(2.0F)};
    const Vec3f middle = mix(focus.low, focus.high, 0.5F);
    const Range<Vec3i> box = bricks_.box_near(middle);
    const SceneFrame shown = frame_behind({}, box, focus, kPointsYaw, kPointsPitch);
    const float span = length(focus.high - focus.low);
    const Vec3f zero = box.low.as<float>() * -1;
    const MetricGrid grid{Vec3f{middle.x, focus.high.y + 0.03F * span, middle.z} + zero, zero,
                          static_cast<float>(round_step(span * voxel_m / 10)) / voxel_m, 0.75F * span};
    return {builder_.build(shown.size, HashedShape{bricks_.map(), box.low}),
            shown,
            box.low,
            voxel_m,
            point_colours(frame),
            grid};
  }

  void describe(ScenePick& pick) const override {
    Buffer<Vec2i> found(device_, Size3{1});
    for_each(device_, kernels::kInspect, {1}, FindPixel{voxels_, pick.voxel, found.data()});
    const auto [x, y] = *(pick.pixel = download_one(device_, found.data()));
    const DepthMap& depth = voxels_.colours.depth;
    const float metres = download_one(device_, depth.measured.row(y) + x);
    pick.position =
        metres > 0 ? depth.point(x, y, metres).as<double>() : report.metric->position_of(pick.voxel);
  }

  std::optional<Mesh> mesh() const override {
    Buffer<Mesh::Vertex> vertices(device_, voxels_.colours.depth.measured.extent);
    for_each(device_, kernels::kInspect, vertices.extent(), ListPoint{voxels_.colours, vertices.view()});
    Mesh cloud{download(device_, vertices.view())};
    std::erase_if(cloud.vertices, [](const Mesh::Vertex& vertex) { return vertex.position.z == 0; });
    return cloud;
  }

  BrickSet bricks_{device_, false};
  History<Framing, FrameLayout> history_;
  Cached<Framing, Stamp> framing_;
  Cached<PointVoxels, Stamp, float> voxels_made_;
};

}  // namespace

SceneKind points_scene() {
  SceneInfo info{{.settings = {"voxel-size"},
                  .empty_cause = "No pixel has a distance",
                  .empty_remedy = "Widen the depth range, or check the depth settings in the Source panel."},
                 "This frame in metres. Point at it to read a position, and click twice for a distance."};
  info.has_front = true;
  return {info, make_scene<Points>};
}

}  // namespace voxscope
