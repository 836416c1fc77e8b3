#include "app/engine/tuning_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/engine/json_file.hpp"
#include "app/formats/input_file.hpp"
#include "app/formats/output_file.hpp"
#include "core/base/problem_log.hpp"
#include "core/settings/setting_table.hpp"

namespace voxscope {
namespace {

namespace fs = std::filesystem;

constexpr int kTuningVersion = 1;

Problem ignored(std::string explanation) {
  return warning("tuning", std::move(explanation), "it is ignored; run voxscope tune again");
}

/// Shapes are stored as --block takes them, and checked likewise.
BlockShapes parse_shape(const std::string& text) {
  Settings settings;
  setting_named("block").assign(settings, {&text, 1});
  return settings.blocks;
}

TunedShapes parse_entry(const Json& entry, const fs::path& file, std::vector<Problem>& problems) {
  TunedShapes tuned{entry.at("device"), {entry.at("width"), entry.at("height")}};
  for (const std::string& text : entry.at("block").get<std::vector<std::string>>()) {
    try {
      if (!names_unknown_kernel(text)) tuned.shapes.merge(parse_shape(text));
    } catch (const Error& error) {
      problems.push_back(ignored(fmt::format("{}: a tuned shape is stale: {}", file.string(), error.what())));
    }
  }
  return tuned;
}

}  // namespace

bool names_unknown_kernel(std::string_view block) {
  const std::size_t equals = block.find('=');
  return equals != std::string_view::npos &&
         std::ranges::count(all_kernels(), block.substr(0, equals), &Kernel::name) == 0;
}

std::vector<TunedShapes> read_tuning(const fs::path& file, std::vector<Problem>& problems) {
  std::vector<TunedShapes> entries;
  if (std::error_code unused; !fs::exists(file, unused)) return entries;
  try {
    Json tuning = parse_versioned(read_file(file, kMaxJsonBytes), file.string(), kTuningVersion);
    if (!tuning["entries"].is_array()) throw Error(file.string() + R"(: it has no list of "entries")");
    for (const Json& entry : tuning["entries"]) {
      try {
        entries.push_back(parse_entry(entry, file, problems));
      } catch (const Json::exception&) {
        problems.push_back(
            ignored(fmt::format("{}: the entry {} is damaged", file.string(), json_excerpt(entry))));
      }
    }
  } catch (const Error& error) {
    problems.push_back(ignored(error.what()));
  }
  return entries;
}

void add_tuning(const fs::path& file, const TunedShapes& tuned) {
  std::vector<Problem> dropped;
  std::vector<TunedShapes> entries = read_tuning(file, dropped);
  auto same = std::ranges::find_if(entries, [&](const TunedShapes& entry) {
    return entry.device == tuned.device && entry.frame == tuned.frame;
  });
  if (same == entries.end()) same = entries.insert(same, tuned);
  for (const auto& [kernel, shape] : tuned.shapes) same->shapes[kernel] = shape;

  Json list = Json::array();
  for (const TunedShapes& entry : entries) {
    list.push_back({{"device", entry.device},
                    {"width", entry.frame.width},
                    {"height", entry.frame.height},
                    {"block", setting_named("block").texts({.blocks = entry.shapes})}});
  }
  std::error_code reported_by_the_write;
  fs::create_directories(file.parent_path(), reported_by_the_write);
  write_file(file, json_text({{"version", kTuningVersion}, {"entries", list}}));
}

}  // namespace voxscope
