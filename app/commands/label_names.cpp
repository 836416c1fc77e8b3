#include "app/commands/label_names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/formats/input_file.hpp"
#include "app/formats/output_file.hpp"
#include "app/formats/volume_file.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace voxscope {

namespace fs = std::filesystem;

LabelNames::LabelNames(std::string_view pattern, bool of_volumes) {
  if (of_volumes && lower_extension(pattern) != ".nrrd")
    throw UsageError(
        fmt::format("--labels {}: a volume's labels are 32-bit NRRD; end the name in .nrrd", pattern));
  if (!of_volumes && !is_tiff_file(pattern))
    throw UsageError(fmt::format(
        "--labels {}: labels are 32-bit TIFF; end the name in .tif, or give --3d for one .nrrd", pattern));
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    std::string& text = digits_ ? after_ : before_;
    if (pattern[at] != '%' || pattern[at + 1] == '%') {
      text += pattern[at];
      if (pattern[at] == '%') ++at;
      continue;
    }
    if (pattern[at + 1] == 's') {
      text += kName;
      ++at;
      continue;
    }
    const std::size_t end = pattern.find_first_not_of("0123456789", at + 1);
    if (digits_ || pattern[end] != 'd' || end - at > 4) {
      throw UsageError(fmt::format(
          "--labels {}: write the frame's number once, as %d or %05d, and a percent sign as %%", pattern));
    }
    digits_ = number_in<int>(pattern.substr(at + 1, end - at - 1)).value_or(1);
    at = end;
  }
}

fs::path LabelNames::of(i64 frame, const fs::path& source) const {
  std::string name = digits_ ? fmt::format("{}{:0{}}{}", before_, frame, *digits_, after_) : before_;
  for (std::size_t at = 0; (at = name.find(kName)) != std::string::npos;) name.replace(at, 1, source.stem());
  return name;
}

bool LabelNames::may_include(const fs::path& file, const fs::path& source) const {
  const std::string identity = identity_of(file);
  std::set<i64> frames = existing();
  frames.insert(0);
  return lower_extension(resolved(file)) == lower_extension(of(0, source)) ||
         std::ranges::any_of(frames, [&](i64 frame) { return identity_of(of(frame, source)) == identity; });
}

std::set<i64> LabelNames::existing() const {
  std::set<i64> frames;
  if (!digits_ || has_name()) return frames;
  // The number may be in a folder's name.
  const fs::path folder = fs::path(before_).parent_path();
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
    const std::string name = entry.path().filename();
    const std::size_t start = fs::path(before_).filename().string().size(),
                      end = after_.substr(0, after_.find('/')).size();
    if (name.size() <= start + end) continue;
    const std::optional<i64> frame = number_in<i64>(name.substr(start, name.size() - start - end));
    if (frame >= 0 && fs::exists(of(*frame), ignored)) frames.insert(*frame);
  }
  return frames;
}

}  // namespace voxscope
