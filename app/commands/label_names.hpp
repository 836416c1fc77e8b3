#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "core/base/portable.hpp"

namespace voxscope {

/// The names of label files: text around at most one %d or %05d, with %s for the source's name. The user's
/// text is never a format string.
class LabelNames {
 public:
  /// Throws UsageError.
  explicit LabelNames(std::string_view pattern, bool of_volumes = false);

  bool has_number() const { return digits_.has_value(); }
  bool has_name() const { return (before_ + after_).find(kName) != std::string::npos; }
  std::filesystem::path of(i64 frame, const std::filesystem::path& source = {}) const;
  /// Whether `file` is named like labels, or is a link to some.
  bool may_include(const std::filesystem::path& file, const std::filesystem::path& source) const;
  /// The frames whose files exist.
  std::set<i64> existing() const;

 private:
  static constexpr char kName = '\0';  ///< Stands for %s, since no file's name holds it.

  std::string before_, after_;
  std::optional<int> digits_;
};

}  // namespace voxscope
