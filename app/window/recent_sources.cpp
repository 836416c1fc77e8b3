#include "app/window/recent_sources.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/engine/json_file.hpp"
#include "app/formats/input_file.hpp"
#include "app/formats/output_file.hpp"
#include "app/sources/source.hpp"
#include "app/sources/spec.hpp"

namespace voxscope {

namespace fs = std::filesystem;

std::vector<std::string> read_recent_sources(const fs::path& file) {
  if (std::error_code error; !fs::exists(file, error)) return {};
  const Json list =
      parse_versioned(read_file(file, kMaxJsonBytes), file.string(), 1).value("sources", Json());
  if (!list.is_array() || !std::ranges::all_of(list, &Json::is_string)) {
    throw Error(file.string() + ": \"sources\" is not a list of names; the recent list starts afresh");
  }
  return list.get<std::vector<std::string>>();
}

void write_recent_sources(const fs::path& file, const std::vector<std::string>& sources) {
  write_file(file, json_text({{"version", 1}, {"sources", sources}}));
}

void add_recent_source(std::vector<std::string>& sources, const std::string& spec) {
  std::error_code error;
  const bool is_file = fs::is_regular_file(spec, error) || fs::is_directory(spec, error);
  if (!is_file && !(is_url(spec) && display_name(spec) == spec)) return;
  const std::string name = is_file ? fs::absolute(spec).lexically_normal().string() : spec;
  std::erase(sources, name);
  sources.insert(sources.begin(), name);
  if (sources.size() > kMaxRecentSources) sources.resize(kMaxRecentSources);
}

}  // namespace voxscope
