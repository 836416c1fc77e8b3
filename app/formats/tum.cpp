#include "app/formats/tum.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "app/formats/input_file.hpp"
#include "app/formats/output_file.hpp"
#include "core/base/text.hpp"

namespace voxscope {
namespace {

constexpr std::size_t kMaxBytes = std::size_t{256} << 20;
constexpr std::string_view kSeparators = " \t,";

/// `parse` takes what follows the time, and gives nothing if that is not of the `form`.
template <class T, class Parse>
std::vector<std::pair<double, T>> read_lines(const std::filesystem::path& file, std::string_view form,
                                             const Parse& parse) {
  const std::string whole = read_file(file, kMaxBytes);
  std::string_view text = without_bom(whole);
  std::vector<std::pair<double, T>> rows;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = trimmed(take_line(text));
    if (line.empty() || line.starts_with('#') || lower_case(line.substr(0, 4)) == "time") continue;
    const std::size_t end = lesser(line.find_first_of(kSeparators), line.size());
    const std::optional<double> time = number_in<double>(line.substr(0, end));
    const std::optional<T> value = parse(trimmed(line.substr(end), kSeparators));
    if (!time || !std::isfinite(*time) || !value)
      throw Error(fmt::format("{}: line {}: {} is not \"{}\"", file.string(), number, excerpt(line), form));
    rows.emplace_back(*time, *value);
  }
  if (rows.empty()) throw Error(fmt::format("{}: it has no line of the form \"{}\"", file.string(), form));
  std::ranges::stable_sort(rows, {}, &std::pair<double, T>::first);
  return rows;
}

std::optional<Pose> pose_in(std::string_view text) {
  std::vector<float> n;
  for (const std::string_view word : words_of(text, kSeparators))
    n.push_back(number_in<double>(word).value_or(NAN));
  if (n.size() != 7 || !std::isfinite(n[0] + n[1] + n[2])) return std::nullopt;
  const Pose pose{{n[3], n[4], n[5]}, n[6], {n[0], n[1], n[2]}};
  const bool is_unit = std::abs(dot(pose.axis, pose.axis) + pose.scalar * pose.scalar - 1) < 0.05F;
  return is_unit ? std::optional(pose.renormalised()) : std::nullopt;
}

}  // namespace

TumList read_tum_list(const std::filesystem::path& file) {
  const auto name_in = [](std::string_view text) {
    return text.empty() ? std::nullopt : std::optional<std::string>(text);
  };
  TumList list;
  for (const auto& [time, name] : read_lines<std::string>(file, "time file", name_in)) {
    list.clocks_s.push_back(time);
    list.files.push_back(file.parent_path() / name);
  }
  return list;
}

std::vector<TimedPose> read_poses(const std::filesystem::path& file) {
  std::vector<TimedPose> poses;
  for (const auto& [time, pose] :
       read_lines<Pose>(file, "time tx ty tz qx qy qz qw, with a unit quaternion", pose_in))
    poses.push_back({time, pose});
  return poses;
}

void write_poses(const std::filesystem::path& file, std::span<const TimedPose> poses) {
  std::string text = "# timestamp tx ty tz qx qy qz qw\n";
  for (const auto& [time, pose] : poses) {
    text += fmt::format("{:.6f} {:.6f} {:.6f} {:.6f} {:.7f} {:.7f} {:.7f} {:.7f}\n", time, pose.position.x,
                        pose.position.y, pose.position.z, pose.axis.x, pose.axis.y, pose.axis.z, pose.scalar);
  }
  write_file(file, text);
}

}  // namespace voxscope
