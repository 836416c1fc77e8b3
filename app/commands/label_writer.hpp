#pragma once

#include <map>
#include "app/commands/label_names.hpp"
#include "app/setup/protection.hpp"

namespace voxscope {

/// Writes the label files of `analyze`, and sees that none replaces an input or another of them.
class LabelWriter {
 public:
  /// Throws UsageError.
  LabelWriter(const std::string& pattern, const CommonOptions& options);

  void begin(const SourceInfo& info) const;
  /// Of the engine's volume or its current frame, which comes from `source`.
  void write(Engine& engine, const std::string& source, i64 time_point = 0);
  void finish(bool reader_gone) const;

 private:
  std::string pattern_;
  bool of_volumes_, has_one_frame_;
  LabelNames names_{pattern_, of_volumes_};
  Inputs inputs_;
  std::set<i64> older_ = names_.existing();
  std::map<std::filesystem::path, std::filesystem::path> named_;  ///< The file that each name has stood for.
  i64 latest_ = 0;
};

}  // namespace voxscope
