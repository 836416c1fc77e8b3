#include "gpu/adapt/still_blobs.hpp"

#include <bit>
#include <cmath>

namespace voxscope {
namespace {

bool is_compact(const ObjectSums& object, Size3 size) {
  const Rect box = flat_box(object);
  if (object.voxels < 4 || 2 * greater(box.width, box.height) > lesser(size.x, size.y)) return false;
  const Ellipse ellipse = ellipse_of(
      {object.x, object.y, object.xx, object.xy, object.yy, 0, 0, 0, {}, static_cast<u32>(object.voxels)});
  return ellipse.major < 10 * ellipse.minor;
}

/// The corner of something large also stands above the floor, but on one side the floor is as high as it.
bool stands_alone(const StillBlob& blob, const std::vector<u32>& labels, const Sketch& floor) {
  int lowest = 65535, rim = 0, attached = 0;
  for (const u32 at : blob.elements) lowest = lesser<int>(lowest, floor.values[at]);
  for (const u32 at : blob.elements) {
    const auto x = static_cast<int>(at % floor.size.x), y = static_cast<int>(at / floor.size.x);
    for (const Vec3i step : {Vec3i{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}}) {
      const Vec3i next = Vec3i{x, y, 0} + step, beyond = next + step * 2;
      if (!floor.size.contains(beyond) || labels[floor.size.index_of(next)] != 0) continue;
      ++rim;
      attached += floor(beyond.x, beyond.y) > lowest + blob.peak / 2 ? 1 : 0;
    }
  }
  return 10 * attached < 3 * rim;
}

/// Each is outlined at between a quarter and a half of its own peak.
void add_blobs(Sketchpad& pad, const Sketch& heights, const Sketch& floor, const Sketch& gone,
               float least_peak, std::vector<StillBlob>& blobs) {
  const Size3 size = heights.size;
  int top = std::ranges::max(heights.values);
  for (int octave = 0; octave < 3 && top >= least_peak && top >= 4; ++octave, top /= 2) {
    const std::vector<ObjectSums> objects = pad.objects(heights, divide_up(top, 4));
    const std::vector<u32> labels = pad.labels();
    std::vector<StillBlob> found(objects.size());
    for (std::size_t row = 0; row < objects.size(); ++row) {
      const int peak = peak_of(objects[row]);
      if (peak <= top && peak > top / 2 && peak >= least_peak && is_compact(objects[row], size))
        found[row] = {.box = flat_box(objects[row]), .peak = peak};
    }
    for (u32 at = 0; at < labels.size(); ++at) {
      if (labels[at] == 0 || found[labels[at] - 1].peak == 0) continue;
      found[labels[at] - 1].elements.push_back(at);
      found[labels[at] - 1].uncovered += 2 * gone.values[at] > heights.values[at] ? 1 : 0;
    }
    for (std::size_t row = 0; row < objects.size(); ++row) {
      StillBlob& blob = found[row];
      if (blob.peak == 0 || !stands_alone(blob, labels, floor)) continue;
      const auto area = static_cast<float>(blob.elements.size());
      const float contrast = static_cast<float>(objects[row].total) / area;
      const bool is_cut = intersection(blob.box, {1, 1, size.x - 2, size.y - 2}) != blob.box;
      blob.uncovered /= area;
      // Whatever stirs is far likelier to be alive.
      blob.likeness =
          contrast * contrast * std::sqrt(area) * (1 + 10 * blob.uncovered) * (is_cut ? 0.02F : 1);
      blobs.push_back(std::move(blob));
    }
  }
}

}  // namespace

Rect flat_box(const ObjectSums& object) {
  const auto [low, high] = object.box();
  return {low.x, low.y, high.x - low.x + 1, high.y - low.y + 1};
}

int peak_of(const ObjectSums& object) {
  return static_cast<int>(std::bit_cast<double>(object.greatest & ~(u64{1} << 63)));
}

StillScene still_scene(Sketchpad& pad, const Sketch& median, const Sketch& lowest, const Sketch& allowed,
                       float least_peak) {
  constexpr std::size_t kMostBlobs = 512;
  const float side = lesser(median.size.x, median.size.y) * median.unit();
  const auto opened = [&](float radius) { return pad.dilated(pad.eroded(median, radius), radius); };
  StillScene scene{opened(side / 6)};
  // The floor is the limit, or a dark hand that passes would leave its own ghost.
  scene.empty = joined(joined(lowest, scene.floor, greater<int>), median, lesser<int>);
  const Sketch gone = joined(median, scene.empty, std::minus());

  // The smaller square also parts an animal from a wall that it leans on.
  std::vector<StillBlob> blobs;
  for (const Sketch& floor : {scene.floor, opened(side / 18)})
    add_blobs(pad, joined(joined(median, floor, std::minus()), allowed, std::multiplies()), floor, gone,
              least_peak, blobs);
  std::ranges::stable_sort(blobs, std::greater(), &StillBlob::likeness);
  std::vector<bool> is_taken(median.values.size());
  for (StillBlob& blob : blobs) {
    if (scene.blobs.size() == kMostBlobs) break;
    if (std::ranges::any_of(blob.elements, [&](u32 at) { return static_cast<bool>(is_taken[at]); })) continue;
    for (const u32 at : blob.elements) is_taken[at] = true;
    scene.blobs.push_back(std::move(blob));
  }
  return scene;
}

}  // namespace voxscope
