#include "app/setup/protection.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>

#include "app/calibration/calibration_file.hpp"
#include "app/engine/preset.hpp"
#include "app/formats/curve.hpp"
#include "app/formats/file_format.hpp"
#include "app/formats/input_file.hpp"
#include "app/formats/nrrd_header.hpp"
#include "app/formats/output_file.hpp"
#include "app/formats/stack_reader.hpp"
#include "app/formats/tum.hpp"
#include "app/sources/files/picture_list.hpp"
#include "app/sources/spec.hpp"
#include "core/base/text.hpp"

namespace voxscope {
namespace {

namespace fs = std::filesystem;

NrrdHeader nrrd_header_of(const fs::path& file) {
  std::ifstream stream = open_input(file);
  return parse_nrrd_header(stream, file);
}

/// Labels are judged by their type, and text by whether its own reader takes it.
bool holds(const fs::path& file, OutputKind kind) try {
  using enum OutputKind;
  if (const FileFormat format = format_of(file); kind == Labels && !format.name.empty()) {
    if (format.is_volume()) return nrrd_header_of(file).shape.type == VoxelType::U32;
    const VoxelType type = open_stack(file)->layout(0).type;
    return type == VoxelType::I32 || type == VoxelType::U32;
  }
  std::string start(4096, 0);
  start.resize(open_input(file).read(start.data(), std::ssize(start)).gcount());
  if (std::ranges::any_of(start, [](unsigned char letter) { return letter < '\t'; })) return false;
  const std::vector<std::string_view> words = words_of(without_bom(start), ",;\t\r\n\":{");
  if (words.empty()) return true;
  if (words[0] == "frame" || words[0] == "track" || words[0] == "id") return kind == Table;
  if (words[0] == "# timestamp tx ty tz qx qy qz qw") return kind == Trajectory;
  switch (kind) {
    case Table:
      return std::ranges::count(words_of(".csv .tsv .jsonl .ndjson"), lower_extension(file)) > 0 &&
             std::ranges::none_of(std::array{PresetFile, Trajectory, Curve, CalibrationFile},
                                  [&](OutputKind other) { return holds(file, other); });
    case PresetFile: load_preset(file); break;
    case Trajectory: read_poses(file); break;
    case Curve: read_curve(file); break;
    case CalibrationFile: read_calibration(file); break;
    case Labels: break;
  }
  return true;
} catch (const Error&) {
  return false;
}

}  // namespace

Inputs::Inputs(const CommonOptions& options) {
  add_file(options.preset);
  Settings settings = options.settings;
  for (const std::string* file : files_in(settings)) add_source(*file);
  for (const std::string& source : {options.source, options.depth, options.right, options.masks})
    add_source(source);
  for (const std::string& source : options.more_sources) add_source(source);
}

void Inputs::add_file(const fs::path& file) {
  if (std::error_code ignored; fs::is_regular_file(file, ignored)) files_.emplace(identity_of(file), file);
}

void Inputs::add_source(const std::string& source) try {
  constexpr std::string_view kLocal = "file://";
  add_file(source == "-" ? "/dev/stdin"
                         : source.substr(lower_case(source).starts_with(kLocal) ? kLocal.size() : 0));
  std::vector<fs::path> parts;
  if (is_tum_folder(source)) {
    const fs::path folder = source;
    parts = {folder / "rgb.txt", folder / "depth.txt", folder / "groundtruth.txt"};
    for (const char* list : {"rgb.txt", "depth.txt"})
      std::ranges::move(read_tum_list(folder / list).files, std::back_inserter(parts));
  } else if (std::error_code ignored; fs::is_directory(source, ignored) || is_pattern(source)) {
    parts = list_pictures(source).files;
    for (std::size_t index = 0; index < parts.size(); ++index)
      if (index == 0 || parts[index].parent_path() != parts[index - 1].parent_path())
        folders_.emplace(identity_of(fs::absolute(parts[index]).parent_path()), source);
  } else if (is_nrrd_file(source)) {
    parts = nrrd_header_of(source).data_files;
  }
  for (const fs::path& part : parts) add_file(part);
} catch (const Error&) {  // NOLINT(bugprone-empty-catch): opening the source reports it.
}

void Inputs::protect(const fs::path& output) const {
  if (const auto input = files_.find(identity_of(output)); input != files_.end()) {
    throw OutputError(fmt::format("{}: writing it would replace the input {}; choose another name",
                                  output.string(), input->second.string()));
  }
}

void Inputs::keep_apart(const fs::path& picture) const {
  for (auto [at, end] = folders_.equal_range(identity_of(fs::absolute(picture).parent_path())); at != end;
       ++at) {
    const std::string& source = at->second;
    if (!is_pattern(source) ||
        fnmatch(fs::path(source).filename().c_str(), picture.filename().c_str(), 0) == 0)
      throw OutputError(fmt::format("{}: it would land among the frames of {}; give it a folder of its own",
                                    picture.string(), source));
  }
}

void protect_inputs(const CommonOptions& options, const fs::path& output) {
  if (std::error_code ignored; fs::is_regular_file(output, ignored)) Inputs(options).protect(output);
}

void protect_other_kinds(const fs::path& output, OutputKind kind) {
  constexpr std::array kNames{"table", "preset", "trajectory", "curve", "calibration", "label file"};
  std::error_code ignored;
  // Where the shell has opened the file, it has also chosen whether to keep what is there.
  if (!fs::is_regular_file(output, ignored) || own_descriptor(output) ||
      fs::file_size(output, ignored) == 0 || holds(output, kind))
    return;
  throw OutputError(
      fmt::format("{0}: it is no {1}, so a {1} will not replace it; name another file, or delete it",
                  output.string(), kNames.at(static_cast<std::size_t>(kind))));
}

}  // namespace voxscope
