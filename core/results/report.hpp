#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/stamp.hpp"
#include "core/camera/camera_model.hpp"
#include "core/results/segment.hpp"
#include "core/settings/launch_shape.hpp"
#include "core/settings/settings.hpp"
#include "core/settings/viewpoint.hpp"

// What the pipeline tells of itself. Panels only read these.

namespace voxscope {

enum class Backend { Cuda, Cpu };

struct DeviceInfo {
  Backend backend = Backend::Cpu;
  std::string name;
  int threads = 0;  ///< CPU backend only. The rest are CUDA only.
  LaunchLimits limits;
  int compute_capability = 0;  ///< 90 for 9.0.
  int multiprocessors = 0;
  std::size_t memory_bytes = 0;
  double bandwidth_gb_s = 0;
  int driver_version = 0;  ///< 13000 for 13.0.
  int runtime_version = 0;
};

/// One kernel in the latest work that ran it. On the CPU backend only the name and times are set.
struct LaunchReport {
  const Kernel* kernel = nullptr;
  int launches = 0;  ///< In one frame. Time and bytes are their total.
  Size3 grid, block;
  int registers = 0;
  int max_threads = 0;  ///< The compiled kernel's limit for a block.
  std::size_t shared_bytes = 0;
  float occupancy = 0;  ///< 0 to 1.
  std::string_view limited_by;
  std::size_t bytes = 0;  ///< The least that it must read and write. 0: not meaningful.
  float time_us = 0;
  std::vector<float> history_us;  ///< Oldest first.

  double gb_per_s() const { return time_us > 0 ? static_cast<double>(bytes) / time_us / 1e3 : 0; }
};

struct StageTime {
  std::string_view stage;
  float time_us = 0;
};

struct FrameReport {
  std::vector<LaunchReport> launches;  ///< The kernels that ran lately, in running order.
  std::vector<StageTime> stages;
  std::size_t device_bytes = 0;
};

using Histogram = std::array<u32, 256>;

/// What a volume holds, and the values in force where the settings say automatic.
struct VolumeSummary {
  Range<float> values;
  Histogram histogram{};  ///< Over `values`.
  float threshold = 0;
  Range<float> levels;
  bool has_palette = false;
};

/// How the voxels of a scene in metres lie in its space.
struct MetricFrame {
  Vec3<double> origin;  ///< Of the scene's box.
  float voxel_m = 0, grid_m = 0;
  bool is_approximate = false;
  bool is_cut = false;  ///< There is more than the box can hold.

  Vec3<double> position_of(Vec3i voxel) const {
    return origin + (voxel.as<double>() + thrice(0.5)) * voxel_m;
  }
  Vec3f in_voxels(Vec3<double> position) const { return (position - origin).as<float>() * (1 / voxel_m); }
};

struct WorldReport {
  bool is_lost = false, is_paused = false, is_full = false;
  i64 fused_frames = 0, lost_frames = 0;
  i64 clipped_frames = 0;  ///< Some or all of these found no room.
  std::size_t bytes = 0;
};

struct SceneReport {
  SceneFrame frame;
  RayCamera camera;       ///< Of the latest picture.
  u32 leaves = 0;         ///< Occupied 4x4x4 cells. 0: the scene is empty.
  int reduction = 1;      ///< Above 1, memory was short and the scene is this much coarser.
  bool in_sight = true;   ///< Whether any of the scene's box is in the latest picture.
  int samples = 0;        ///< Rays a pixel so far.
  bool finished = false;  ///< Drawing again would not improve the picture.
  std::optional<VolumeSummary> volume;
  int frames_along_z = 0;  ///< Where z is time, the frames that it spans.
  std::optional<MetricFrame> metric;
  std::optional<WorldReport> world;
};

struct Analysis {
  Stamp stamp = 0;
  Size2 size;  ///< Of the labeled picture: the frame, or its depth image.
  std::vector<Segment> segments;
  Range<int> range;               ///< The threshold in force, Otsu's included.
  int white_level = 255;          ///< The stored value shown as white.
  std::vector<DepthSums> depths;  ///< One for each segment, if the frame has depth.
  bool has_depth = false;
  CameraModel camera;      ///< Its pinhole is the labeled picture's.
  DetailSettings details;  ///< Which of the next two have an element for each segment.
  std::vector<OutlineSums> outlines;
  std::vector<IntensitySums> intensities;
  std::optional<std::vector<MaskValue>> mask_values;  ///< Likewise, if the frame came with masks.
  bool splits_noise = false;  ///< The automatic threshold found nothing else to split.
  bool clips_floats = false;  ///< The frame has values beyond the float range.
};

}  // namespace voxscope
