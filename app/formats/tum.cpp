#include "app/formats/tum.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "app/formats/input_file.hpp"
#include "app/formats/output_file.hpp"
#include "app/formats/table_reader.hpp"
#include "core/frames/stamps.hpp"

namespace voxscope {
namespace {

constexpr TableReader::Column kTimeColumn{"time t ts *stamp seconds"};

/// Whether stamps with no unit could as well be a time-lapse's seconds as a camera's milliseconds.
bool is_unit_in_doubt(std::span<const long double> stamps, std::span<const double> seconds) {
  const double step = usual_step(stamps);
  return seconds.back() != static_cast<double>(stamps.back()) && step <= 3600 && stamps.back() < 1e9 &&
         std::fmod(step, step < 10 ? 1 : 5) == 0;
}

/// The first column is the time. Gives the rows' seconds in order, and what `parse` makes of each.
template <class T, class Parse>
std::pair<std::vector<T>, std::vector<double>> read_timed_rows(const std::filesystem::path& file,
                                                               std::span<const TableReader::Column> columns,
                                                               const Parse& parse) {
  constexpr std::size_t kMaxBytes = std::size_t{256} << 20;
  const std::string text = read_file(file, kMaxBytes);
  TableReader table(text, file.string(), columns);
  std::vector<std::pair<long double, T>> rows;
  while (table.next()) rows.emplace_back(table.number(0), parse(table));
  std::ranges::stable_sort(rows, {}, &std::pair<long double, T>::first);
  std::vector<T> values;
  std::vector<long double> stamps;
  for (auto& [stamp, value] : rows) stamps.push_back(stamp), values.push_back(std::move(value));
  if (table.has_unit(0)) return {values, {stamps.begin(), stamps.end()}};
  const std::vector<double> seconds = stamps_in_seconds(stamps);
  if (is_unit_in_doubt(stamps, seconds)) {
    throw Error(fmt::format(
        "{}: times {} apart may be seconds or not; give their unit in a header, as in "
        "\"# time[s] {}\" or time[ms]",
        file.string(), usual_step(stamps), columns.size() == 2 ? "file" : "tx ty tz qx qy qz qw"));
  }
  return {values, seconds};
}

CameraPose pose_in(const TableReader& table) {
  const auto at = [&](int column) { return static_cast<float>(table.number(column)); };
  const Pose pose{{at(4), at(5), at(6)}, at(7), {}};
  if (!(std::abs(dot(pose.axis, pose.axis) + pose.scalar * pose.scalar - 1) < 0.05F))
    table.refuse(table.text(0),
                 "has no unit quaternion; without a header, give \"time tx ty tz qx qy qz qw\"");
  return {pose.renormalised(),
          Vec3<long double>{table.number(1), table.number(2), table.number(3)}.as<double>()};
}

}  // namespace

TumList read_tum_list(const std::filesystem::path& file) {
  constexpr std::array<TableReader::Column, 2> kColumns{{kTimeColumn, {"file *name *path image", true}}};
  auto [files, clocks_s] = read_timed_rows<std::filesystem::path>(
      file, kColumns, [&](const TableReader& table) { return file.parent_path() / table.text(1); });
  return {std::move(files), std::move(clocks_s)};
}

std::vector<TimedPose> read_poses(const std::filesystem::path& file) {
  constexpr std::array<TableReader::Column, 8> kColumns{{
      kTimeColumn,
      {"tx x [pt]_*x px pos_x posx *position_x *translation_x"},
      {"ty y [pt]_*y py pos_y posy *position_y *translation_y"},
      {"tz z [pt]_*z pz pos_z posz *position_z *translation_z"},
      {"qx x q*_x rx rot*x *orientation_x *rotation_x"},
      {"qy y q*_y ry rot*y *orientation_y *rotation_y"},
      {"qz z q*_z rz rot*z *orientation_z *rotation_z"},
      {"qw w q*_w rw rot*w *orientation_w *rotation_w"},
  }};
  const auto [found, seconds] = read_timed_rows<CameraPose>(file, kColumns, pose_in);
  std::vector<TimedPose> poses;
  for (const CameraPose& pose : found) poses.push_back({seconds[poses.size()], pose});
  return poses;
}

void write_poses(const std::filesystem::path& file, std::span<const TimedPose> poses) {
  if (poses.empty()) throw Error(file.string() + ": the camera has no path, since no frame has a pose");
  std::string text = "# timestamp tx ty tz qx qy qz qw\n";
  for (const auto& [time, pose] : poses) {
    text += fmt::format("{:.6f} {:.6f} {:.6f} {:.6f} {:.7f} {:.7f} {:.7f} {:.7f}\n", time, pose.position.x,
                        pose.position.y, pose.position.z, pose.rotation.axis.x, pose.rotation.axis.y,
                        pose.rotation.axis.z, pose.rotation.scalar);
  }
  write_file(file, text);
}

}  // namespace voxscope
