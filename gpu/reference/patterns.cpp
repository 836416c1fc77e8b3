#include "gpu/reference/patterns.hpp"

#include "gpu/device/parallel.hpp"

namespace voxscope::patterns {
namespace {

/// From -1 to 1, varying over about one unit.
float smooth_noise(float x, float y, u32 seed) {
  const auto left = static_cast<u32>(x);
  const auto top = static_cast<u32>(y);
  const auto corner = [&](u32 dx, u32 dy) {
    return static_cast<float>(hash(left + dx, top + dy, seed) % 2001) / 1000 - 1;
  };
  const auto eased = [](float part) { return part * part * (3 - 2 * part); };
  const float across = eased(x - static_cast<float>(left));
  return std::lerp(std::lerp(corner(0, 0), corner(1, 0), across),
                   std::lerp(corner(0, 1), corner(1, 1), across), eased(y - static_cast<float>(top)));
}

}  // namespace

u32 hash(u32 x, u32 y, u32 seed) {
  u64 bits = (u64{x} << 32 | y) + seed * 0x9E3779B97F4A7C15U + 1;
  for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 31) * 0xD1342543DE82EF95U;
  return static_cast<u32>(bits >> 32);
}

HostImage<u8> noise(Size2 size, u32 seed, int percent) {
  return draw<u8>(size,
                  [&](int x, int y) { return static_cast<int>(hash(x, y, seed) % 100) < percent ? 255 : 0; });
}

HostImage<u8> spiral(Size2 size) {
  HostImage<u8> image(size);
  const auto is_drawn = [&](Vec2i at) { return whole(size).contains(at.x, at.y) && image(at.x, at.y) != 0; };
  Vec2i at;
  Vec2i step{1, 0};
  for (int turns_in_place = 0; turns_in_place < 2;) {
    image(at.x, at.y) = 255;
    const Vec2i next{at.x + step.x, at.y + step.y};
    if (whole(size).contains(next.x, next.y) && !is_drawn({next.x + step.x, next.y + step.y})) {
      at = next, turns_in_place = 0;
    } else {
      step = {-step.y, step.x}, ++turns_in_place;
    }
  }
  return image;
}

HostImage<Bgr> landscape(Size2 size, u32 grain_seed) {
  return draw<Bgr>(size, [&](int column, int row) {
    const float x = static_cast<float>(column) / static_cast<float>(size.width);
    const float y = static_cast<float>(row) / static_cast<float>(size.width);
    const float ground = smooth_noise(7 * x, 7 * y, 1) + 0.3F * smooth_noise(29 * x, 29 * y, 2);
    const auto terrace = static_cast<u32>(3 * (ground + 2));
    const float light = 30 * smooth_noise(17 * x, 17 * y, 3) + 9 * smooth_noise(160 * x, 160 * y, 4);
    Bgr pixel{};
    for (u32 channel = 0; channel < 3; ++channel) {
      const u32 level =
          45 + hash(terrace, channel, 5) % 160 + hash(column, row, 3 * grain_seed + channel) % 5;
      pixel[channel] = static_cast<u8>(static_cast<float>(level) + light);
    }
    return pixel;
  });
}

Volume volume_of(Size3 size, const naive::IsSolid& is_solid) {
  Volume volume{.size = size, .data = std::vector<std::byte>(size.count())};
  const HostView<std::byte> voxels = packed(volume.data.data(), size);
  parallel_ranges(size.y * size.z, 64, [&](int begin, int end) {
    for (int row = begin; row < end; ++row) {
      for (int x = 0; x < size.x; ++x)
        voxels(x, row) = is_solid({x, row % size.y, row / size.y}) ? std::byte{255} : std::byte{0};
    }
  });
  return volume;
}

}  // namespace voxscope::patterns
