#pragma once

#include <map>
#include <vector>

#include "core/base/error.hpp"
#include "core/results/report.hpp"
#include "gpu/device/lanes.hpp"

namespace voxscope {

/// The block shapes asked for, and what is known of each kernel's launches.
class LaunchLog {
 public:
  /// Shapes that replace the kernels' defaults. One that cannot launch is refused at its launch, which
  /// then uses the default and leaves a problem.
  void set_shapes(const BlockShapes& shapes);
  const BlockShapes& shapes() const { return shapes_; }
  /// Starts a frame's accounts. A timed frame launches its kernels one by one between events; the
  /// others replay as a graph. Times appear in the reports once the device has been synchronised.
  void begin_frame(bool timed);
  /// For the launches from now on.
  void use_lane(Lane lane) { lane_ = lane; }
  /// Refusals and other problems since the last call.
  std::vector<Problem> take_problems();

  // For the backends.
  bool timed() const { return timed_; }
  Lane lane() const { return lane_; }
  Size3 shape_for(const Kernel& kernel, const LaunchLimits& limits, int kernel_threads);
  void add_problem(Problem problem) { problems_.push_back(std::move(problem)); }
  /// Adds a timed launch to its kernel's report, and returns that for the GPU's figures.
  LaunchReport& record(const Kernel& kernel, std::size_t bytes, float time_us);
  void record_upload(float time_us) { upload_us_ = time_us; }
  /// The kernels that the latest work of each stage ran, and the stages' times.
  FrameReport report() const;
  void forget_reports();

 private:
  struct Entry {
    LaunchReport report;
    u64 frame = 0;
    u64 turn = 0;  ///< When it first ran in that frame.
  };

  BlockShapes shapes_;
  std::map<const Kernel*, Entry> entries_;
  std::vector<Problem> problems_;
  BlockShapes refused_;
  float upload_us_ = 0;
  u64 timed_frames_ = 1, turns_ = 0;
  bool timed_ = false;
  Lane lane_ = Lane::Both;
};

}  // namespace voxscope
