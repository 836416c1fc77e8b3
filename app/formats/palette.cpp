#include "app/formats/palette.hpp"

#include <algorithm>
#include <cmath>

namespace voxscope {
namespace {

u32 key_of(Rgba colour) { return colour.red | colour.green << 8 | colour.blue << 16; }

struct Shade {
  u32 key;
  double count;

  Vec3<double> rgb() const { return Vec3<u32>{key & 255, key >> 8 & 255, key >> 16}.as<double>(); }
};

/// Shades that share one entry.
struct Cluster {
  std::span<Shade> shades;
  Vec3<double> mean;
  int widest_axis = 0;
  double error = 0;  ///< Squared, along that axis.

  explicit Cluster(std::span<Shade> members) : shades(members) {
    double count = 0;
    for (const Shade& shade : shades) {
      count += shade.count;
      mean = mean + shade.rgb() * shade.count;
    }
    mean = mean / Vec3<double>{count, count, count};
    Vec3<double> errors;
    for (const Shade& shade : shades)
      errors = errors + (shade.rgb() - mean) * (shade.rgb() - mean) * shade.count;
    for (int axis = 1; axis < 3; ++axis)
      if (errors[axis] > errors[widest_axis]) widest_axis = axis;
    error = errors[widest_axis];
  }
};

/// Halves the worst cluster at its mean until there are enough.
std::vector<Cluster> clusters_of(std::span<Shade> shades, std::size_t most) {
  std::vector<Cluster> clusters{Cluster(shades)};
  while (clusters.size() < lesser(most, shades.size())) {
    Cluster& worst = *std::ranges::max_element(clusters, {}, &Cluster::error);
    const std::span<Shade> members = worst.shades;
    const auto middle = std::partition(members.begin(), members.end(), [&](const Shade& shade) {
      return shade.rgb()[worst.widest_axis] <= worst.mean[worst.widest_axis];
    });
    worst = Cluster({members.begin(), middle});
    clusters.emplace_back(std::span(middle, members.end()));
  }
  return clusters;
}

}  // namespace

Palette::Palette(std::span<const Rgba> colours, std::size_t most_colours) {
  if (colours.empty()) return;
  std::vector<Shade> shades;
  for (const Rgba colour : colours) {
    const auto [entry, is_new] = indices_.try_emplace(key_of(colour), shades.size());
    if (is_new) shades.push_back({entry->first, 0});
    shades[entry->second].count += 1;
  }
  for (const Cluster& cluster : clusters_of(shades, most_colours)) {
    for (const Shade& shade : cluster.shades) indices_[shade.key] = colours_.size();
    const auto level = [&](int axis) { return static_cast<u8>(std::lround(cluster.mean[axis])); };
    colours_.push_back({level(0), level(1), level(2), 255});
  }
}

std::size_t Palette::index_of(Rgba colour) const { return indices_.at(key_of(colour)); }

}  // namespace voxscope
