#pragma once

#include "gpu/reference/dancer.hpp"
#include "tests/gpu/pipeline_fixture.hpp"

namespace voxscope::test {

constexpr Size2 kDanceFrame{320, 240};
constexpr int kDanceCubes = 160, kFloorCubes = 2;
// The left hand is before the chest, the right hand is before the face, and both arms are held out.
constexpr double kHandBeforeChest = 0, kHandBeforeFace = 4, kArmsOut = 2.67;
constexpr double kLeftArmDown = 1.33;

inline patterns::DanceShot shot_at(double time_s, Size2 size = kDanceFrame) {
  return {std::array{patterns::Dancer(time_s)}, size};
}

/// Makes the outline take in or leave out the pixels within a box round `centre`.
inline void set_outline(const patterns::DanceShot& shot, Vec2f centre, Vec2i reach, u8 key) {
  const Vec2i middle{static_cast<int>(centre.x), static_cast<int>(centre.y)};
  for (int y = middle.y - reach.y; y <= middle.y + reach.y; ++y) {
    for (int x = middle.x - reach.x; x <= middle.x + reach.x; ++x)
      if (whole(shot.picture.size).contains(x, y)) shot.people->keys(x, y) = key;
  }
}

inline Vec2f beside(const Landmark& point, float x, float y) {
  return {point.pixel.x + x, point.pixel.y + y};
}

inline std::vector<Landmark>& pose_in(const patterns::DanceShot& shot) {
  return shot.people->slots[0][BodyPart::Pose];
}

/// A model's voxels by their places.
class Solid {
 public:
  explicit Solid(VoxelModel voxels) : model(std::move(voxels)), colours_(model.size.count(), Rgba{}) {
    for (const auto& voxel : model.voxels) colours_[index_of({voxel.x, voxel.y, voxel.z})] = voxel.colour;
  }

  bool has(Vec3i at) const { return model.size.contains(at) && colour(at).alpha != 0; }
  Rgba colour(Vec3i at) const { return colours_[index_of(at)]; }

  /// Behind a cube of the frame, from back to front.
  std::vector<Range<int>> runs(Vec3i column) const {
    std::vector<Range<int>> found;
    for (int z = 0; z < model.size.z; ++z) {
      if (!has({column.x, column.y, z})) continue;
      if (found.empty() || found.back().high != z - 1) found.push_back({z, z});
      found.back().high = z;
    }
    return found;
  }

  /// Voxels that touch at a corner are of one piece.
  int pieces() const {
    std::vector<bool> seen(colours_.size());
    int count = 0;
    for (const auto& voxel : model.voxels) {
      std::vector<Vec3i> open{{voxel.x, voxel.y, voxel.z}};
      count += seen[index_of(open[0])] ? 0 : 1;
      while (!open.empty()) {
        const Vec3i at = open.back();
        open.pop_back();
        if (!has(at) || seen[index_of(at)]) continue;
        seen[index_of(at)] = true;
        for (int way = 0; way < 27; ++way)
          open.push_back(at + Vec3i{way % 3 - 1, way / 3 % 3 - 1, way / 9 - 1});
      }
    }
    return count;
  }

  VoxelModel model;

 private:
  std::size_t index_of(Vec3i at) const { return (at.z * model.size.y + at.y) * model.size.x + at.x; }
  std::vector<Rgba> colours_;
};

class BodiesTest : public OnBackend {
 protected:
  void SetUp() override {
    OnBackend::SetUp();
    if (IsSkipped()) return;
    restart();
  }

  void restart() {
    rig_.emplace(device());
    settings() = {.view = View::Figures, .segments = {.mode = SegmentMode::People}, .cubes = kDanceCubes};
  }
  Settings& settings() { return rig_->settings; }

  void show(const patterns::DanceShot& shot, const HostImage<float>* metres = nullptr) {
    FrameSet frames = shot.frames();
    if (metres != nullptr) {
      frames.depth = {patterns::frame_of(*metres)};
      frames.depth_scale = 1;
      frames.camera = std::make_shared<CameraModel>(CameraModel{.pinhole = shot.camera});
    }
    rig_->push_set(frames);
    rig_->pipeline().run({});
  }
  Solid solid() { return Solid(rig_->stage()); }
  Solid solid_of(const patterns::DanceShot& shot, const HostImage<float>* metres = nullptr) {
    show(shot, metres);
    return solid();
  }

  /// The column that shows a pixel of somebody whose feet are on the floor.
  static Vec3i column_of(const patterns::DanceShot& shot, Vec2f pixel, int slot = 0) {
    int soles = shot.picture.size.height - 1;
    const auto* keys = &shot.people->keys(0, 0);
    const int width = shot.picture.size.width;
    while (std::count(keys + soles * width, keys + (soles + 1) * width, 1 << slot) == 0) --soles;
    const float cubes = static_cast<float>(kDanceCubes) / static_cast<float>(width);
    return floored(
        {(pixel.x + 0.5F) * cubes, kFloorCubes + (static_cast<float>(soles) + 0.5F - pixel.y) * cubes, 0});
  }
  static Vec3i column_of(const patterns::DanceShot& shot, BodyPart part, int point, int slot = 0) {
    return column_of(shot, shot.people->slots.at(slot)[part].at(point).pixel, slot);
  }

  std::optional<Rig> rig_;
};

}  // namespace voxscope::test
