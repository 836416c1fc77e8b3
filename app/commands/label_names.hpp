#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "core/portable.hpp"

namespace voxscope {

/// The names of label files: text around at most one %d or %05d. The user's text is never a format string.
class LabelNames {
 public:
  /// Throws UsageError.
  explicit LabelNames(std::string_view pattern);

  bool has_number() const { return digits_.has_value(); }
  std::filesystem::path of(i64 frame) const;
  /// Whether some frame's labels would go to this file, under whatever name.
  bool includes(const std::filesystem::path& file) const;
  /// The frames whose files exist.
  std::set<i64> existing() const;

 private:
  std::string before_, after_;
  std::optional<int> digits_;
};

/// One spelling for all the paths to a file, which need not exist.
std::filesystem::path resolved(const std::filesystem::path& file);

}  // namespace voxscope
