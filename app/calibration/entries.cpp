#include "app/calibration/entries.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>
#include <pugixml.hpp>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace voxscope {
namespace {

using Path = std::vector<std::string>;

/// ORB-SLAM writes a path as one key, with dots.
Path extended(Path path, std::string_view key) {
  for (const std::string_view part : words_of(key, ".")) path.emplace_back(part);
  return path;
}

void add_words(Entry& entry, std::string_view text) {
  for (const std::string_view word : words_of(text, " \t\r\n,;[]()")) entry.words.emplace_back(word);
}

/// Gathers the entries of a tree.
class TreeReader {
 public:
  std::vector<Entry> entries;

  void read(const YAML::Node& node, const Path& path) {
    count_node(path.size());
    if (node.IsMap() && !node["data"].IsDefined()) {
      for (const auto& item : node) read(item.second, extended(path, item.first.Scalar()));
      return;
    }
    const YAML::Node list = node.IsMap() ? node["data"] : node;
    if (list.IsMap()) return read(list, path);
    Entry entry{path, {}, node.IsMap()};
    flatten(list, entry, path.size());
    entries.push_back(std::move(entry));
  }

  void read(const pugi::xml_node& node, const Path& path) {
    count_node(path.size());
    const pugi::xml_node data = node.child("data");
    Entry entry{path, {}, !data.empty()};
    add_words(entry, (data.empty() ? node : data).child_value());
    entries.push_back(std::move(entry));
    int index = 0;
    for (const pugi::xml_node child : node.children()) {
      if (child.type() != pugi::node_element || !data.empty()) continue;
      const std::string key = child.name();
      read(child, extended(path, key == "_" ? std::to_string(index++) : key));
    }
  }

 private:
  void flatten(const YAML::Node& node, Entry& entry, std::size_t depth) {
    count_node(depth);
    if (node.IsScalar()) add_words(entry, node.Scalar());
    if (!node.IsSequence()) return;
    int index = 0;
    for (const YAML::Node& item : node) {
      entry.has_rows |= item.IsSequence();
      item.IsMap() ? read(item, extended(entry.path, std::to_string(index)))
                   : flatten(item, entry, depth + 1);
      ++index;
    }
  }

  /// YAML's aliases can make a small file endless.
  void count_node(std::size_t depth) {
    constexpr std::size_t kDeepest = 32, kMostNodes = 1 << 20;
    if (depth > kDeepest || ++nodes_ > kMostNodes)
      throw Error("it is too large or too deep for a calibration");
  }

  std::size_t nodes_ = 0;
};

/// OpenCV, unlike YAML, needs no space after a key's colon.
std::string with_spaced_keys(std::string_view text) {
  std::string spaced;
  while (!text.empty()) {
    std::string line(take_line(text));
    const std::size_t colon = line.find(':');
    if (colon != std::string::npos && line.find_first_of("%#\"'") > colon) line.insert(colon + 1, 1, ' ');
    spaced += line + '\n';
  }
  return spaced;
}

std::vector<Entry> yaml_entries(std::string_view text) {
  TreeReader reader;
  try {
    reader.read(YAML::Load(text.starts_with("%YAML") ? with_spaced_keys(text) : std::string(text)), {});
  } catch (const YAML::Exception& error) {
    throw Error(fmt::format("line {} is not valid YAML or JSON: {}", error.mark.line + 1, error.msg));
  }
  return std::move(reader.entries);
}

std::vector<Entry> xml_entries(std::string_view text) {
  pugi::xml_document document;
  if (const pugi::xml_parse_result result = document.load_buffer(text.data(), text.size()); !result)
    throw Error(fmt::format("it is not valid XML: {}", result.description()));
  TreeReader reader;
  reader.read(document.document_element(), {});
  return std::move(reader.entries);
}

/// Middlebury's "key=value", ROS's keys with their numbers on the next lines, or a matrix alone.
std::vector<Entry> text_entries(std::string_view text) {
  std::vector<Entry> entries{{{"intrinsics"}, {}, true}};
  Path section;
  while (!text.empty()) {
    std::string_view line = take_line(text);
    line = trimmed(line.substr(0, line.find('#')));
    const auto has_letter_at = [&](std::size_t at) {
      return at < line.size() && std::isalpha(static_cast<unsigned char>(line[at])) != 0;
    };
    if (line.starts_with('[') && has_letter_at(1)) {
      section = {std::string(trimmed(line, "[]"))};
    } else if (has_letter_at(0)) {
      const std::size_t sign = lesser(line.find_first_of("=:"), line.size());
      entries.push_back({extended(section, trimmed(line.substr(0, sign))), {}, true});
      add_words(entries.back(), line.substr(lesser(sign + 1, line.size())));
    } else {
      add_words(entries.back(), line);
    }
  }
  return entries;
}

}  // namespace

std::string Entry::name() const { return excerpt(fmt::format("{}", fmt::join(path, "."))); }

std::vector<Entry> entries_in(std::string_view text) {
  constexpr std::size_t kMostEntries = 20000;
  text = without_bom(text);
  std::string_view first;
  for (std::string_view rest = text; !rest.empty() && (first.empty() || first.starts_with('#'));)
    first = trimmed(take_line(rest));
  const bool is_utf16 = text.find('\0') != std::string_view::npos;
  const bool is_yaml = is_utf16 || first.find_first_of("%{") == 0 || first.starts_with("---") ||
                       first == "[" || first.find(':') < first.find('=');
  std::vector<Entry> entries =
      first.starts_with('<') ? xml_entries(text) : (is_yaml ? yaml_entries(text) : text_entries(text));
  std::erase_if(entries, [](const Entry& entry) { return entry.words.empty() || entry.path.empty(); });
  if (entries.size() > kMostEntries)
    throw Error(fmt::format("it is past the limit of {} keys", kMostEntries));
  return entries;
}

}  // namespace voxscope
