#pragma once

#include "gpu/networks/network.hpp"
#include "gpu/people/shot.hpp"

// Makes a network's input from the frame, and brings its output to the host.

namespace voxscope::people {

using Shots = std::array<Shot, 2 * kMostPeople>;

inline const NamedKernel kRoom{"people.room", "mask", kernels::kTile};

/// A coarse picture of a crop without its people. It paints them out, since the pose network takes a flat
/// silhouette for a limb.
struct RoomTexel {
  static constexpr int kSide = 32;
  Planes<const u8> frame;
  Owners owners;
  Shots shots;
  DeviceView<Rgba> room;

  VOXSCOPE_HD void operator()(int x, int y, int index) const {
    const Crop crop = shots[index].crop;
    const Vec2f pixel = crop.pixel_at(Vec2f{x + 0.5F, y + 0.5F} * (1.0F / kSide));
    const float stride = crop.radius() / (2 * kSide);
    float weights = 1e-6F;
    Vec3f sum = thrice(127 * weights);  // Grey, where there is no room to be seen.
    VOXSCOPE_UNROLL
    for (int turn = 0; turn < 9; ++turn) {
      if (turn == 4) continue;
      const Vec2f way = point_at(turn % 3 - 1, turn / 3 - 1) * stride;
      // The nearest place that is clear of an outline's fringe.
      float nearest = 0;
      VOXSCOPE_UNROLL
      for (int step = 11; step > 0; --step) {
        const auto away = static_cast<float>(step * step);
        const Vec2f clear = pixel + way * (away + 2);
        const u32 keys = owners.at(pixel + way * away) | owners.at(clear) | owners.heads_at(clear);
        if (keys == 0 && is_in(frame.size(), clear)) nearest = away;
      }
      const float weight = nearest > 0 ? 1 / (nearest * nearest) : 0;
      sum = sum + colour_near(frame, pixel + way * (nearest + 2)) * weight, weights += weight;
    }
    room(x, y, index) = to_rgba(sum * (1 / (255 * weights)));
  }
};

inline const NamedKernel kCrop{"people.crop", "mask", kernels::kTile};

/// A pixel of a network's input.
struct CropPixel {
  Planes<const u8> frame;
  Owners owners;
  Shots shots;
  DeviceView<const Rgba> room;
  bool for_detector;  ///< It takes -1 to 1 and black beyond the frame. The others take 0 to 1.
  DeviceView<NetworkPixel> input;

  VOXSCOPE_HD Vec3f room_at(Vec2f place, int index) const {
    constexpr float kLast = RoomTexel::kSide - 1.001F;
    const float x = clamped(place.x * RoomTexel::kSide - 0.5F, 0.0F, kLast);
    const float y = clamped(place.y * RoomTexel::kSide - 0.5F, 0.0F, kLast);
    const int left = static_cast<int>(x), top = static_cast<int>(y);
    const auto row = [&](int at) {
      return mix(to_unit(room(left, at, index)), to_unit(room(left + 1, at, index)), x - left);
    };
    return mix(row(top), row(top + 1), y - top);
  }

  VOXSCOPE_HD void operator()(int x, int y, int index) const {
    const Shot& shot = shots[index];
    const float step = 1.0F / static_cast<float>(input.extent.x);
    const Vec2f place{(x + 0.5F) * step, (y + 0.5F) * step}, pixel = shot.crop.pixel_at(place);
    const bool is_inside = is_in(frame.size(), pixel);
    Vec3f colour;
    if (owners.hides(shot, pixel, 0.024F * shot.crop.radius()))
      colour = room_at(place, index);
    else if (is_inside || !for_detector)
      colour = colour_around(frame, pixel, is_inside ? 2 * shot.crop.radius() * step : 0) * (1.0F / 255);
    if (for_detector) colour = colour * 2 - thrice(1.0F);
    input(x, y, index) = {colour.x, colour.y, colour.z};
  }
};

inline const NamedKernel kFetch{"people.fetch", "mask", kernels::kLine};

/// Brings the rows of a network's output to the host.
struct FetchValue {
  DeviceView<const float> values;
  float* host;

  VOXSCOPE_HD void operator()(int x, int row) const { host[row * values.extent.x + x] = values(x, row); }
};

}  // namespace voxscope::people
