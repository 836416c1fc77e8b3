#include "app/window/recent.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/engine/json_file.hpp"
#include "app/engine/platform.hpp"
#include "app/formats/input_file.hpp"
#include "app/formats/output_file.hpp"
#include "app/sources/source.hpp"
#include "app/sources/spec.hpp"

namespace voxscope {

namespace fs = std::filesystem;

namespace {

Json lists_in(const fs::path& file) {
  if (std::error_code error; !fs::exists(file, error)) return {{"version", 1}};
  return parse_versioned(read_file(file, kMaxJsonBytes), file.string(), 1);
}

}  // namespace

fs::path recent_file() { return state_folder() / "recent.json"; }

std::vector<std::string> read_recent(const fs::path& file, const std::string& list) {
  const Json names = lists_in(file).value(list, Json::array());
  if (!names.is_array() || !std::ranges::all_of(names, &Json::is_string))
    throw Error(file.string() + ": \"" + list + "\" is not a list of names; the recent list starts afresh");
  return names.get<std::vector<std::string>>();
}

void write_recent(const fs::path& file, const std::string& list, const std::vector<std::string>& names) {
  Json lists{{"version", 1}};
  succeeds([&] { lists = lists_in(file); });
  lists[list] = names;
  fs::create_directories(file.parent_path());
  write_file(file, json_text(lists));
}

void add_recent(std::vector<std::string>& names, const std::string& spec) {
  std::error_code error;
  const bool is_file = fs::is_regular_file(spec, error) || fs::is_directory(spec, error);
  if (!is_file && !(is_url(spec) && display_name(spec) == spec)) return;
  const std::string name = is_file ? fs::absolute(spec).lexically_normal().string() : spec;
  std::erase(names, name);
  names.insert(names.begin(), name);
  if (names.size() > kMaxRecent) names.resize(kMaxRecent);
}

}  // namespace voxscope
