#pragma once

#include "app/formats/stack_reader.hpp"
#include "app/setup/options.hpp"
#include "core/results/columns.hpp"

#include <deque>

namespace voxscope {

/// Measures the objects that were found in one channel in the file's others, for `--measure-channel`.
class ChannelMeter {
 public:
  /// For each column, each object's value.
  using Values = std::vector<std::vector<double>>;

  /// They count from 1. Throws UsageError.
  ChannelMeter(const std::vector<int>& channels, const CommonOptions& options);

  bool is_idle() const { return channels_.empty(); }
  /// Each channel's mean, least, greatest and total. They last as long as the meter.
  Columns columns() const;

  /// Opens the channels of a source. Throws an Error if it lacks one, or cannot be read again.
  void begin(const CommonOptions& source);
  /// Of the engine's current frame.
  Values of_frame(Engine& engine, std::size_t objects);
  /// Of the engine's volume, which is this time point of the source.
  Values of_volume(Engine& engine, std::size_t objects, std::size_t time_point);

 private:
  std::vector<int> channels_;
  std::deque<std::string> names_;
  std::vector<SegmentColumn> columns_;
  std::vector<std::unique_ptr<Source>> sources_;
  std::vector<std::unique_ptr<StackReader>> stacks_;
};

}  // namespace voxscope
