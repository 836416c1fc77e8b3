#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/commands/commands.hpp"
#include "app/commands/playback.hpp"
#include "app/engine/json_file.hpp"
#include "app/formats/volume_file.hpp"
#include "app/formats/volume_statistics.hpp"
#include "app/formats/world_file.hpp"
#include "app/setup/console.hpp"

namespace voxscope {
namespace {

/// Decoding a long video to its end would take minutes, so its values are sampled from the start.
constexpr u64 kMaxDecodedBytes = u64{1} << 28;

/// Integer data gives exact integers; only a sum that passes 64 bits is rounded.
void add_values(Json& facts, const VolumeStatistics& values) {
  for (const auto& [key, value] : {std::pair{"min", values.min}, {"max", values.max}, {"sum", values.sum}}) {
    Json& fact = facts[key];
    if (values.min > values.max) continue;
    fact = static_cast<double>(value);
    if (values.are_whole && value >= INT64_MIN && value <= UINT64_MAX)
      fact = value < 0 ? Json(static_cast<i64>(value)) : Json(static_cast<u64>(value));
  }
}

/// Each number through its shortest text, so that 0.1 does not come out as 0.10000000149, nor 1 as 1.0.
template <class T>
Json json_of(Vec3<T> vector) {
  return Json::parse(fmt::format("[{}, {}, {}]", vector.x, vector.y, vector.z));
}

/// Adds what only some files state.
void add_calibration(Json& facts, const std::string& unit, double interval_s, int channels) {
  if (!unit.empty()) facts["unit"] = unit;
  if (interval_s > 0) facts["interval_s"] = interval_s;
  if (channels > 1) facts["channels"] = channels;
}

Json describe_frames(const CommonOptions& options) {
  const std::unique_ptr<Source> source = open_source(options.source, source_options(options));
  const SourceInfo& info = source->info();
  const bool sampled = info.kind == SourceKind::Video || info.kind == SourceKind::Folder;
  const i64 limit = options.frames == 0 && info.endless ? 1 : options.frames;
  VolumeStatistics values;
  i64 measured = 0;
  u64 bytes = 0;
  bool ended = false;
  while (limit > 0 ? measured < limit : !sampled || bytes < kMaxDecodedBytes) {
    const std::shared_ptr<Frame> frame = source->read();
    ended = !frame;
    if (ended) break;
    const FrameView& view = frame->view;
    const VoxelType type = sample_type(view.format);
    for (int y = 0; y < view.size.height; ++y)
      values.add(view.data + y * view.pitch, view.row_bytes() / bytes_per_voxel(type), type);
    bytes += view.row_bytes() * view.size.height;
    ++measured;
  }
  const std::optional<i64> frames = ended ? measured : source->count_frames();
  for (const Problem& problem : source->take_problems()) print_problem(problem);
  if (measured == 0) throw Error(info.name + ": it has no frames");

  Json facts{{"kind", name_of(info.kind)},
             {"size", {info.size.width, info.size.height}},
             {"type", name_of(info.format)}};
  facts["frames"] = frames ? Json(*frames) : Json();
  facts["fps"] = info.fps > 0 ? Json(info.fps) : (info.interval_s > 0 ? Json(1 / info.interval_s) : Json());
  if (info.spacing) facts["spacing"] = json_of(*info.spacing);
  add_calibration(facts, info.unit, info.interval_s,
                  is_colour(info.format) && info.channels == 3 ? 1 : info.channels);
  if (info.kind == SourceKind::Stack && frames) {
    facts["size"].push_back(*frames);
    facts["voxels"] = info.size.area() * *frames;
  }
  add_values(facts, values);
  facts["measured_frames"] = measured;
  return facts;
}

Json describe_volume(const CommonOptions& options) {
  const Volume volume = read_volume(options.source, options.settings.file.channel);
  const VolumeStatistics statistics = statistics_of(volume);
  Json facts{{"kind", volume.palette.empty() ? "volume" : "voxels"},
             {"size", {volume.size.x, volume.size.y, volume.size.z}},
             {"type", name_of(volume.type)},
             {"spacing", json_of(volume.spacing)}};
  add_calibration(facts, volume.unit, volume.interval_s, volume.channels);
  if (const std::optional<VolumeSpace>& space = volume.space) {
    if (!space->name.empty()) facts["space"] = space->name;
    for (const Vec3<double> direction : space->directions) facts["directions"].push_back(json_of(direction));
    if (space->origin) facts["origin"] = json_of(*space->origin);
  }
  facts["voxels"] = statistics.voxels;
  add_values(facts, statistics);
  return facts;
}

Json describe_world(const std::string& file) {
  const Scan scan = read_world(file);
  return {{"kind", "world"},
          {"voxel_m", scan.voxel_m},
          {"origin", json_of(scan.origin)},
          {"frames", scan.report.fused_frames},
          {"poses", scan.path.size()},
          {"keyframes", scan.keyframes.size()}};
}

std::string plain_text(const Json& facts) {
  std::string text;
  for (const auto& [key, value] : facts.items()) {
    std::string shown;
    const char* separator = key == "size" || key == "spacing" ? " x " : ", ";
    for (const Json& part : value)
      shown += (shown.empty() ? "" : separator) + (part.is_string() ? part.get<std::string>() : part.dump());
    if (!shown.empty()) text += fmt::format("{:<17}{}\n", key, shown);
  }
  return text;
}

}  // namespace

int run_info(const CommonOptions& options, bool json) {
  const auto describe = opens_as_volume(options) ? describe_volume : describe_frames;
  const Json facts = is_world_file(options.source) ? describe_world(options.source) : describe(options);
  print_result(json ? json_text(facts) : plain_text(facts));
  return 0;
}

}  // namespace voxscope
