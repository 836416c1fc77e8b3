#pragma once

#include "app/setup/options.hpp"

namespace voxscope {

/// What the settings need of a source before it is played, which may take a pass over a file.
struct Preview {
  /// What `--reference median` or `--reference FILE` stands for. Without pixels where the engine finds its
  /// own.
  Image reference;
  Footage footage;
  std::vector<Problem> problems;

  /// With `is_same_source`, the engine keeps its frame and any reference that the user has taken.
  void give_to(Engine& engine, bool is_same_source = false) &&;
};

/// A change of this calls for another preview.
struct PreviewNeed {
  std::string reference;
  bool sizes = false, floats = false;
  bool operator==(const PreviewNeed&) const = default;
};
PreviewNeed preview_need(const Settings& settings, const SourceInfo& source);

/// `floats` may be those of a whole batch. Without them, the source's own are read if they are needed.
Preview read_preview(const CommonOptions& options, const SourceInfo& source, const FloatValues& floats = {});
/// Of some frames of each source that has floats. One that cannot be read is passed over.
FloatValues float_values_of(CommonOptions options, const std::vector<std::string>& sources);

/// Opens the source once more, without its depth, right eye or masks, which may be live.
std::unique_ptr<Source> open_alone(CommonOptions options);
/// A camera, a stream or a pipe cannot.
bool can_be_read_again(const std::string& source);

}  // namespace voxscope
