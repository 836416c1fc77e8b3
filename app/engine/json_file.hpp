#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace voxscope {

using Json = nlohmann::ordered_json;

/// The most that a preset or a tuning file may hold.
constexpr std::size_t kMaxJsonBytes = 1 << 20;

/// Parses an object whose "version" is from 1 to `newest`. Throws an Error that names `origin`; a key
/// given twice is one, since either value might be the one meant.
Json parse_versioned(std::string_view text, std::string_view origin, int newest);

/// Indented, with a final line break. Bytes that are not UTF-8 become U+FFFD, here and below.
std::string json_text(const Json& value);
/// `text` in quotes, on one line.
std::string json_string(std::string_view text);
/// The start of a value, for a message.
std::string json_excerpt(const Json& value);

}  // namespace voxscope
