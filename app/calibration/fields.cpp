#include "app/calibration/fields.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <regex>

#include <fmt/core.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace voxscope {
namespace {

struct Spelling {
  std::string_view kind;  ///< Empty: the key itself.
  Range<std::size_t> words;
  const char* keys;
};

constexpr Range<std::size_t> kOne{1, 1}, kTwo{2, 2}, kList{2, SIZE_MAX}, kAny{1, SIZE_MAX}, kMotion{12, 16};

// clang-format off
constexpr auto kSpellings = std::to_array<Spelling>({
  {"matrix", kList, "k|m|mtx|kmatrix|cam(era)?(k|mat|mtx|matrix)|(cam(era)?)?intrinsics?(mat|mtx|matrix|params|parameters)?"},
  {"matrix", {9, 9}, "cam(era)?|matrix"},
  {"focal", kTwo, "fc|focal(length)?"},
  {"centre", kTwo, "cc|principalpoint"},
  {"fx", kOne, "f[xu]|flx|mu|gamma1|focal(length)?x"},
  {"fy", kOne, "f[yv]|fly|mv|gamma2|focal(length)?y"},
  {"cx", kOne, "cx|ppx|u0|principalpointx"},
  {"cy", kOne, "cy|ppy|v0|principalpointy"},
  {"", kOne, "k[1-6]|p[12]|s[1-4]|tau[xy]|xi|alpha|beta|skew|doffs|ndisp|bf|rostopic"},
  {"distortion", kAny, "(cam(era)?|lens)?dist(ortions?)?(co(ef|f)[a-z]*|param[a-z]*|vec(tor)?|mat(rix)?)?|coeff?(s|icients)"},
  {"distortion", kList, "d|kc"},
  {"radial", kAny, "rad(ial)?dist(ortion)?|radial"},
  {"tangential", kAny, "tan(gential)?dist(ortion)?|tangential"},
  {"model", {1, 4}, "(dist(ortion)?|cam(era)?|lens|projection)(model|type)|model(type)?"},
  {"fisheye", kOne, "(is|use)?fisheye(model)?"},
  {"width", kOne, "w|(image|img|frame)?width"},
  {"height", kOne, "h|(image|img|frame)?height"},
  {"size", {1, 3}, "(image|img|frame)(size|shape|dimensions?)|resolution|dim"},
  {"projection", {12, 12}, "p|proj(ection)?(mat|matrix)?"},
  {"rectification", kList, "rect(ification)?(mat|matrix)?"},
  {"rotation", kList, "r|rot(ation)?(mat|matrix)?|rotationofcamera2|om|rvec"},
  {"chain", kMotion, "tcncnm1"},
  {"from second", kMotion, "tc1c2|tlr"},
  {"to body", kMotion, "tbs|timucam"},
  {"from body", kMotion, "tcamimu"},
  {"transform", kMotion, "t|rt|(extrinsics?|transform(ation)?)(matrix)?|"},
  {"translation", {3, 3}, "t|tvec|trans(lation)?(vec|vector|matrix|ofcamera2)?"},
  {"baseline", kOne, "baseline"},
  {"unit", kOne, "(world|length|translation)?units?"},
  {"depth scale", kOne, "depth(scale|units?|(map)?factor)"},
  {"aligned", kOne, "(is|depth)?(align(ed)?|registered)(depth)?(to(colou?r|rgb))?"},
});
// clang-format on

std::string plain(std::string_view text) {
  // The regular expressions recurse by the letter.
  constexpr std::size_t kLongest = 80;
  std::string letters = lower_case(text.substr(0, kLongest));
  std::erase_if(letters, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  return letters;
}

/// The kind of a key that names no camera.
std::string kind_of_key(const std::string& key, std::size_t words) {
  static const std::vector<std::regex> patterns = [] {
    std::vector<std::regex> made;
    made.reserve(kSpellings.size());
    for (const Spelling& spelling : kSpellings) made.emplace_back(spelling.keys);
    return made;
  }();
  for (std::size_t row = 0; row < kSpellings.size(); ++row) {
    const Spelling& spelling = kSpellings.at(row);
    if (spelling.words.contains(words) && std::regex_match(key, patterns[row]))
      return spelling.kind.empty() ? key : std::string(spelling.kind);
  }
  return "";
}

/// The camera that a key's prefix or suffix names, if it is one.
std::optional<std::string> camera_of_affix(const std::string& affix) {
  static const std::regex pattern("(l|left)|(r|right)|(colou?r|rgb)|(d|depth|ir)|(?:cam|camera)?0?(\\d\\d?)");
  constexpr std::array kNames{"left", "right", "colour", "depth"};
  std::smatch match;
  if (!std::regex_match(affix, match, pattern)) return std::nullopt;
  for (std::size_t group = 0; group < kNames.size(); ++group)
    if (match[group + 1].matched) return kNames.at(group);
  return match[5];
}

/// Takes a direction's name out of a key, and notes it in the field.
bool take_direction(std::string& key, Field& field) {
  static const std::regex pattern(
      "((depth|ir)(to|2)(colou?r|rgb)|(colou?r|rgb)from(depth|ir)|d2c|left(to|2)right)|"
      "(colou?r|rgb)(to|2)(depth|ir)|(depth|ir)from(colou?r|rgb)|c2d|right(to|2)left");
  std::smatch match;
  if (!std::regex_search(key, match, pattern)) return false;
  field.direction = match[1].matched ? 1 : -1;
  key = match.prefix().str() + match.suffix().str();
  return true;
}

/// Returns false if the field lies under a key whose contents are not the camera's.
bool read_parents(Field& field) {
  static const std::regex foreign(
      "board|pattern|target|grid|marker|viewer|error|std|rectified|undist|optimal|^new|^imu|^roi$");
  static const std::regex named("left|right(?!ness)|colou?r|rgb(?!d)|depth|^ir(?=$|cam|intr)");
  static const std::regex numbered("(?:cam|camera|cameraparameters|sensor)?(\\d\\d?)");
  for (std::size_t level = 0; level + 1 < field.path.size(); ++level) {
    std::string key = plain(field.path[level]);
    if (std::regex_search(key, foreign)) return false;
    if (take_direction(key, field)) continue;
    if (std::smatch match; std::regex_search(key, match, named)) {
      field.camera = camera_of_affix(match[0]).value_or("");
    } else if (std::regex_match(key, match, numbered)) {
      field.camera = camera_of_affix(match[1]).value_or("");
    }
  }
  return true;
}

void read_key(Field& field, std::string key) {
  const std::size_t words = field.words.size();
  const bool has_direction = take_direction(key, field);
  if (key.empty() && !has_direction) return;
  field.kind = kind_of_key(key, words);
  for (const bool is_suffix : {true, false}) {
    for (std::size_t length = 1; length < key.size() && field.kind.empty(); ++length) {
      const std::size_t rest = key.size() - length;
      const std::optional<std::string> camera = camera_of_affix(key.substr(is_suffix ? rest : 0, length));
      if (camera) field.kind = kind_of_key(key.substr(is_suffix ? 0 : length, rest), words);
      if (camera && !field.kind.empty()) field.camera = *camera;
    }
  }
}

Field field_of(const Entry& entry) {
  Field field{entry, "", "", plain(entry.path.back()), ""};
  if (!read_parents(field)) return {};
  const std::string& last = entry.path.back();
  const std::string parent = entry.path.size() > 1 ? plain(entry.path[entry.path.size() - 2]) : "";
  for (const std::string unit : {"m", "cm", "mm"}) {
    if (!last.ends_with('_' + unit)) continue;
    Field length = field;
    read_key(length, plain(last.substr(0, last.size() - unit.size())));
    length.unit = unit;
    if (length.kind == "translation" || length.kind == "baseline") return length;
  }
  read_key(field, field.key);
  if (field.key == "type" && (parent == "camera" || parent.starts_with("dist"))) field.kind = "model";
  if (field.key == "b" && parent == "stereo") field.kind = "baseline";
  return field;
}

}  // namespace

std::vector<double> Field::numbers(std::initializer_list<std::size_t> counts) const {
  std::vector<double> values;
  for (const std::string& word : words) {
    values.push_back(number_in<double>(word).value_or(NAN));
    if (!std::isfinite(values.back()))
      throw Error(fmt::format("{} has {}, which is no number", name(), excerpt(word)));
  }
  if (counts.size() > 0 && std::ranges::count(counts, values.size()) == 0)
    throw Error(fmt::format("{} has {} numbers where {} are usual", name(), values.size(), *counts.begin()));
  return values;
}

std::string Field::text() const {
  std::string joined;
  for (const std::string& word : words) joined += word;
  return plain(joined);
}

void Fields::add(const std::vector<Entry>& entries, const std::string& camera) {
  for (const Entry& entry : entries) {
    Field field = field_of(entry);
    if (!camera.empty()) field.camera = camera;
    if (!field.words.empty()) fields_.push_back(std::move(field));
  }
}

std::set<std::string> Fields::cameras_with(std::string_view kind) const {
  std::set<std::string> cameras;
  for (const Field& field : fields_)
    if (field.kind == kind) cameras.insert(field.camera);
  return cameras;
}

const Field* Fields::own(std::string_view camera, std::string_view kind) const {
  const auto value = [](const std::string& word) { return number_in<double>(word); };
  const Field* found = nullptr;
  for (const Field& field : fields_) {
    if (field.kind != kind || field.camera != camera) continue;
    if (found == nullptr) found = &field;
    // A file may give a motion both ways.
    if (field.direction == found->direction &&
        !std::ranges::equal(field.words, found->words, {}, value, value))
      throw Error(fmt::format("{} and {} differ, and it is not clear which applies; keep one", found->name(),
                              field.name()));
  }
  return found;
}

const Field* Fields::find(std::string_view camera, std::string_view kind) const {
  const Field* found = own(camera, kind);
  return found != nullptr ? found : own("", kind);
}

const Field* Fields::any(std::string_view kind) const {
  const auto found = std::ranges::find(fields_, kind, &Field::kind);
  return found != fields_.end() ? &*found : nullptr;
}

std::optional<double> Fields::number(std::string_view camera, std::string_view kind) const {
  const Field* field = find(camera, kind);
  return field != nullptr ? std::optional(field->numbers({1})[0]) : std::nullopt;
}

}  // namespace voxscope
