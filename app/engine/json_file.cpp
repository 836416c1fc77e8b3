#include "app/engine/json_file.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "core/base/error.hpp"

namespace voxscope {
namespace {

constexpr int kMaxDepth = 8;
constexpr std::size_t kMaxKeys = 1000;

Json parse(std::string_view text, std::string_view origin) {
  std::vector<std::set<std::string>> open_objects;
  const auto check = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > kMaxDepth)
      throw Error(fmt::format("{}: it is nested too deeply to be one of voxscope's", origin));
    if (event == Json::parse_event_t::object_start) open_objects.emplace_back();
    if (event == Json::parse_event_t::object_end) open_objects.pop_back();
    if (event != Json::parse_event_t::key) return true;
    if (!open_objects.back().insert(parsed.get<std::string>()).second)
      throw Error(fmt::format("{}: the key {} is given twice; remove one", origin, json_excerpt(parsed)));
    if (open_objects.back().size() > kMaxKeys)
      throw Error(fmt::format("{}: it has too many keys to be one of voxscope's", origin));
    return true;
  };
  try {
    return Json::parse(text, check);
  } catch (const Json::exception& error) {
    // The library's message starts with its own code in brackets.
    std::string_view message = error.what();
    message = message.substr(0, message.find("; last read"));  // What follows quotes raw bytes.
    throw Error(
        fmt::format("{}: it is not JSON in UTF-8: {}", origin, message.substr(message.find(']') + 2, 200)));
  }
}

}  // namespace

Json parse_versioned(std::string_view text, std::string_view origin, int newest) {
  Json object = parse(text, origin);
  if (!object.is_object() || !object.contains("version"))
    throw Error(
        fmt::format(R"({}: the key "version" is missing; start with {{"version": {}, ...)", origin, newest));
  const Json& version = object["version"];
  if (!version.is_number() || version < 1 || version != std::floor(version.get<double>()))
    throw Error(fmt::format(R"({}: "version" must be a whole number, such as {})", origin, newest));
  if (version > newest) {
    throw Error(
        fmt::format(R"({}: its "version" is {} and this voxscope reads up to {}; install a newer one)",
                    origin, version.dump(), newest));
  }
  return object;
}

std::string json_text(const Json& value) {
  return value.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string json_string(std::string_view text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string json_excerpt(const Json& value) {
  constexpr std::size_t kLongest = 60;
  const std::string text = value.dump(-1, ' ', true, Json::error_handler_t::replace);
  return text.size() > kLongest ? text.substr(0, kLongest) + "..." : text;
}

}  // namespace voxscope
