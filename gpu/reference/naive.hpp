#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/base/view.hpp"
#include "core/results/objects.hpp"
#include "core/results/segment.hpp"
#include "core/settings/viewpoint.hpp"

// The plainest possible versions of labeling, measuring and ray casting. They share no code with the
// stages, which the self-test, the tests and the benchmark all hold against them.

namespace voxscope::naive {

using IsMember = std::function<bool(Vec2i)>;
using Joins = std::function<bool(Vec2i, Vec2i)>;

/// Flood fill from each unlabeled member in raster order.
HostImage<u32> label(Size2 size, int connectivity, const IsMember& is_member, const Joins& joins);
/// Neighbours with the same key join, and key 0 is background.
HostImage<u32> label_keys(const HostImage<u8>& keys, int connectivity);

/// Every field but the class and the displayed colour.
std::vector<Segment> measure(const HostImage<u32>& labels, const std::function<Vec3i(Vec2i)>& colour);
/// Whether two tables agree in the fields that `measure` fills.
bool same_measurements(std::vector<Segment> found, const std::vector<Segment>& expected);

using IsSolid = std::function<bool(Vec3i)>;

/// Flood fill in a volume, with a connectivity of 6, 18 or 26.
std::vector<u32> label_solids(Size3 size, int connectivity, const IsSolid& is_solid);

std::vector<ObjectSums> measure_objects(Size3 size, const std::vector<u32>& labels,
                                        const std::function<double(Vec3i)>& value);

/// Steps from voxel to voxel in double precision.
std::optional<Vec3i> first_hit(Size3 size, const IsSolid& is_solid, Vec3<double> origin,
                               Vec3<double> direction);
/// Of the ray through a pixel's centre.
std::optional<Vec3i> first_hit(Size3 size, const IsSolid& is_solid, const RayCamera& camera, Vec2i pixel);

/// Whether a voxel belongs to the relief of these heights, whose row 0 is the largest y.
bool in_relief(const HostImage<int>& heights, Vec3i voxel);
bool in_menger_sponge(Vec3i voxel);

}  // namespace voxscope::naive
