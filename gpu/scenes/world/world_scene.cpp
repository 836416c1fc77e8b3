#include <algorithm>

#include "gpu/scenes/metric_scene.hpp"
#include "gpu/scenes/scene.hpp"
#include "gpu/scenes/world/look.hpp"
#include "gpu/world/surface_nets.hpp"

namespace voxscope {
namespace {

constexpr float kWorldYaw = 18, kWorldPitch = 16;
constexpr std::size_t kMostPathStrokes = 240;
constexpr Rgba kPathColour{255, 199, 56, 255}, kCameraColour{240, 244, 250, 255},
    kLostColour{247, 112, 106, 255};

/// The camera as a pyramid `depth` metres long, and the way that it has come.
std::vector<Stroke> strokes_of(const Scan& scan, const Pinhole& pinhole, Size2 size, float depth) {
  const std::vector<TimedPose>& path = scan.path;
  if (path.empty()) return {};
  const Pose& camera = path.back().pose;
  const auto corner = [&](int index) {
    const Vec3f side = Vec3i{(index + 1) / 2 % 2 * size.width, index / 2 % 2 * size.height, 0}.as<float>();
    return camera(pinhole.ray(side.x, side.y) * depth);
  };
  const Rgba colour = scan.report.is_lost ? kLostColour : kCameraColour;
  std::vector<Stroke> strokes;
  for (int index = 0; index < 4; ++index) {
    strokes.push_back({camera.position, corner(index), colour});
    strokes.push_back({corner(index), corner(index + 1), colour});
  }
  const std::size_t step = divide_up(path.size(), kMostPathStrokes);
  for (std::size_t index = 0; index + 1 < path.size(); index += step)
    strokes.push_back(
        {path[index].pose.position, path[lesser(index + step, path.size() - 1)].pose.position, kPathColour});
  return strokes;
}

std::vector<StrokeGroup> grouped(const std::vector<Stroke>& strokes, const MetricFrame& metric) {
  std::vector<StrokeGroup> groups;
  for (const Stroke& stroke : strokes) {
    const Stroke own{metric.in_voxels(stroke.from), metric.in_voxels(stroke.to), stroke.colour};
    if (groups.empty() || groups.back().count == StrokeGroup::kStrokes) groups.push_back({own.from});
    StrokeGroup& group = groups.back();
    group.strokes[group.count++] = own;
    group.radius = std::max({group.radius, length(own.from - group.centre), length(own.to - group.centre)});
  }
  return groups;
}

/// Shows the world, which the pipeline keeps.
class WorldScene final : public SceneOf<WorldVoxels> {
 public:
  using SceneOf::SceneOf;

  void keep_up(const SceneInput& /*input*/) override {}

 private:
  const Stamped<WorldVoxels>& update(const SceneInput& input) override {
    world_ = input.world;
    return made_.get(world_->scan().id, world_->scan().taken, input.frame.stamp(),
                     [&] { return lay_out(input.frame); });
  }

  WorldVoxels lay_out(CurrentFrame& frame) {
    const Scan& scan = world_->scan();
    const float voxel_m = scan.voxel_m;
    const BrickSet& bricks = world_->bricks();
    const Vec3f camera = (scan.path.empty() ? Vec3f{} : scan.path.back().pose.position) * (1 / voxel_m);
    const Range<Vec3i> box = bricks.box_near(camera);
    const Range<Vec3f> bulk = bricks.bulk();
    const Pose first = scan.path.empty() ? Pose{} : scan.path.front().pose;
    const Vec3f home = first.position * (1 / voxel_m);
    SceneFrame shown = frame_behind(first, box, {least_of(bulk.low, home), greatest_of(bulk.high, home)},
                                    kWorldYaw, kWorldPitch);
    shown.home_zoom = 1.15F;
    report.metric = {box.low.as<float>() * voxel_m, voxel_m, 0, frame.camera().is_assumed};

    const float pyramid = 0.04F * length(bulk.high - bulk.low) * voxel_m;
    const DepthMap& depth = frame.depth();
    const std::vector<StrokeGroup> groups =
        grouped(strokes_of(scan, depth.pinhole, depth.measured.size(), pyramid), *report.metric);
    const DeviceView<StrokeGroup> uploaded = groups_.view().crop({0, 0, static_cast<int>(groups.size()), 1});
    copy(device_, uploaded, packed(groups.data(), uploaded.extent));
    device_.synchronise();
    const Field field = world_->field();
    return {builder_.build(shown.size, HashedShape{field.map, box.low}),
            shown,
            field,
            box.low,
            uploaded,
            depth.has_colours};
  }

  void find_hit(Device& device, const RayCamera& camera, Vec2f position,
                DeviceView<FirstHit> hit) const override {
    for_each(device, kernels::kInspect, {1},
             FindFirstFront{voxels_, {camera.eye, camera.direction(position.x, position.y)}, hit.data});
  }

  void describe(ScenePick& pick) const override {
    pick.position = report.metric->position_of(pick.voxel).as<double>();
  }

  std::optional<Mesh> mesh() const override { return mesh_of(device_, *world_); }

  World* world_ = nullptr;
  Buffer<StrokeGroup> groups_{device_, Size3{kMostPathStrokes / StrokeGroup::kStrokes + 1}};
  Cached<WorldVoxels, Stamp, Stamp, Stamp> made_;
};

}  // namespace

SceneKind world_scene() {
  return {{{.settings = {"voxel-size", "world-memory", "poses"},
            .empty_cause = "Nothing has been scanned",
            .empty_remedy = "Point the camera at something within 800 voxels, or raise the voxel size."},
           "Move the camera slowly, and the scene grows. Click twice for a distance."},
          make_scene<WorldScene>};
}

}  // namespace voxscope
