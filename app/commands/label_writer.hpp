#pragma once

#include <map>
#include "app/commands/label_names.hpp"
#include "app/setup/options.hpp"

namespace voxscope {

/// Writes the label files of `analyze`, and sees that none replaces an input or another of them.
class LabelWriter {
 public:
  /// Throws UsageError.
  LabelWriter(const std::string& pattern, const CommonOptions& options);

  void begin(const std::string& source, const SourceInfo& info);
  /// Of the engine's current frame, which comes from `file`.
  void write(Engine& engine, const std::filesystem::path& file);
  void finish(bool reader_gone) const;

 private:
  std::string pattern_;
  const CommonOptions& options_;
  LabelNames names_{pattern_};
  std::set<i64> older_ = names_.existing();
  std::map<std::filesystem::path, std::filesystem::path> named_;  ///< The file that each name has stood for.
  i64 latest_ = 0;
};

}  // namespace voxscope
