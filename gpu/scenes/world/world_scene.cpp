#include <algorithm>

#include "gpu/scenes/metric_scene.hpp"
#include "gpu/scenes/scene.hpp"
#include "gpu/scenes/world/look.hpp"
#include "gpu/world/marching_cubes.hpp"

namespace voxscope {
namespace {

constexpr float kWorldYaw = 18, kWorldPitch = 16;
constexpr std::size_t kMostPathStrokes = 240;
constexpr Rgba kPathColour{255, 199, 56, 255}, kCameraColour{240, 244, 250, 255},
    kLostColour{247, 112, 106, 255};

/// The camera as a pyramid `depth` voxels long, and the way that it has come.
std::vector<Stroke> strokes_of(const Scan& scan, const MetricFrame& metric, float depth) {
  const std::vector<TimedPose>& path = scan.path;
  if (path.empty()) return {};
  const Pose camera = path.back().pose.local(metric.origin, scan.voxel_m);
  const auto corner = [&](int index) {
    const Vec3f side =
        Vec3i{(index + 1) / 2 % 2 * scan.size.width, index / 2 % 2 * scan.size.height, 0}.as<float>();
    return camera(scan.camera.ray(side.x, side.y) * depth);
  };
  const Rgba colour = scan.report.is_lost ? kLostColour : kCameraColour;
  std::vector<Stroke> strokes;
  for (int index = 0; index < 4; ++index) {
    strokes.push_back({camera.position, corner(index), colour});
    strokes.push_back({corner(index), corner(index + 1), colour});
  }
  const std::size_t step = divide_up(path.size(), kMostPathStrokes);
  for (std::size_t index = 0; index + 1 < path.size(); index += step)
    strokes.push_back({metric.in_voxels(path[index].pose.position),
                       metric.in_voxels(path[lesser(index + step, path.size() - 1)].pose.position),
                       kPathColour});
  return strokes;
}

std::vector<StrokeGroup> grouped(const std::vector<Stroke>& strokes) {
  std::vector<StrokeGroup> groups;
  for (const Stroke& own : strokes) {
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
    return made_.get(world_->stamp(), world_->scan().taken, input.frame.stamp(), [&] { return lay_out(); });
  }

  WorldVoxels lay_out() {
    const Scan& scan = world_->scan();
    const BrickSet& bricks = world_->bricks();
    const auto in_field = [&](const TimedPose& at) { return at.pose.local(scan.origin, scan.voxel_m); };
    const Pose first = scan.path.empty() ? Pose{} : in_field(scan.path.front());
    const Vec3f latest = scan.path.empty() ? Vec3f{} : in_field(scan.path.back()).position;
    const Vec3f camera = BrickMap::reaches(latest) ? latest : Vec3f{};
    const Range<Vec3i> box = bricks.box_near(camera);
    const bool is_cut = box != bricks.box();
    constexpr float kSurroundings = 300;
    const Range<Vec3f> bulk =
        is_cut ? Range<Vec3f>{camera - thrice(kSurroundings), camera + thrice(kSurroundings)} : bricks.bulk();
    const Vec3f home = is_cut ? camera : first.position;
    SceneFrame shown = frame_behind(first, box, {least_of(bulk.low, home), greatest_of(bulk.high, home)},
                                    kWorldYaw, kWorldPitch);
    shown.home_zoom = 1.15F;
    report.metric = {scan.origin + box.low.as<double>() * scan.voxel_m, static_cast<float>(scan.voxel_m), 0,
                     scan.is_approximate, is_cut};

    host_groups_ = grouped(strokes_of(scan, *report.metric, 0.04F * length(bulk.high - bulk.low)));
    const DeviceView<StrokeGroup> uploaded =
        groups_.view().crop({0, 0, static_cast<int>(host_groups_.size()), 1});
    copy(device_, uploaded, packed(host_groups_.data(), uploaded.extent));
    const Field field = world_->field();
    return {builder_.build(shown.size, HashedShape{field.map, box.low}),
            shown,
            field,
            box.low,
            uploaded,
            scan.has_colours};
  }

  void find_hit(Device& device, const RayCamera& camera, Vec2f position,
                DeviceView<FirstHit> hit) const override {
    for_each(device, kernels::kInspect, {1},
             FindFirstFront{voxels_, {camera.eye, camera.direction(position.x, position.y)}, hit.data});
  }

  void describe(ScenePick& pick) const override { pick.position = report.metric->position_of(pick.voxel); }

  std::optional<Mesh> mesh() const override { return mesh_of(device_, *world_); }

  World* world_ = nullptr;
  Buffer<StrokeGroup> groups_{device_, Size3{kMostPathStrokes / StrokeGroup::kStrokes + 1}};
  std::vector<StrokeGroup> host_groups_;  ///< They outlast their upload.
  Cached<WorldVoxels, Stamp, Stamp, Stamp> made_;
};

}  // namespace

SceneKind world_scene() {
  return {{{.settings = {"voxel-size", "world-memory", "poses"},
            .empty_cause = "Nothing has been scanned",
            .empty_remedy = "Point the camera at something within its range."},
           "Move the camera slowly, and the scene grows. Click twice for a distance."},
          make_scene<WorldScene>};
}

}  // namespace voxscope
