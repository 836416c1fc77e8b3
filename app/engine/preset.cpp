#include "app/engine/preset.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/engine/assets.hpp"
#include "app/engine/json_file.hpp"
#include "app/engine/platform.hpp"
#include "app/engine/tuning_file.hpp"
#include "app/formats/input_file.hpp"
#include "app/formats/output_file.hpp"

namespace voxscope {
namespace {

namespace fs = std::filesystem;

constexpr int kPresetVersion = 1;
constexpr const char* kSourceKey = "settings-for";

/// A value is its flag's text: a JSON number or boolean where it is one, else a string.
enum class Kind { Boolean, Number, Text, NumberOrText, List };

Kind kind_of(const Setting& setting) {
  Settings scratch;
  const SettingField field = setting.field(scratch);
  const bool numeric_choice = !setting.choices.empty() && std::isdigit(setting.choices.front().front()) != 0;
  if (setting.repeats()) return Kind::List;
  if (std::holds_alternative<bool*>(field)) return Kind::Boolean;
  if (std::holds_alternative<int*>(field) || std::holds_alternative<float*>(field) || numeric_choice)
    return setting.has(Role::kTakesAuto) ? Kind::NumberOrText : Kind::Number;
  const bool may_be_auto = std::holds_alternative<std::optional<float>*>(field) ||
                           std::holds_alternative<std::optional<int>*>(field);
  return may_be_auto ? Kind::NumberOrText : Kind::Text;
}

Json json_of(const Setting& setting, const Settings& settings) {
  std::vector<std::string> texts = setting.texts(settings);
  const Kind kind = kind_of(setting);
  if (kind == Kind::List) return texts;
  return kind != Kind::Text && Json::accept(texts[0]) ? Json::parse(texts[0]) : Json(texts[0]);
}

std::string number_text(const Json& number) {
  // Some programs write every number with a fraction; 8.0 is still 8.
  return number.is_number_float() ? fmt::format("{}", number.get<double>()) : number.dump();
}

std::vector<std::string> texts_of(const Json& value, const Setting& setting) {
  const Kind kind = kind_of(setting);
  if (kind == Kind::Boolean && value.is_boolean()) return {value.dump()};
  if ((kind == Kind::Number || kind == Kind::NumberOrText) && value.is_number()) return {number_text(value)};
  if ((kind == Kind::Text || kind == Kind::NumberOrText) && value.is_string())
    return {value.get<std::string>()};
  if (kind == Kind::List && value.is_array() && std::ranges::all_of(value, &Json::is_string))
    return value.get<std::vector<std::string>>();
  constexpr std::array kWanted{"a boolean", "a number", "a string", "a number or a string",
                               "a list of strings"};
  throw Error(fmt::format("it must be {} ({}), not {}", kWanted.at(static_cast<std::size_t>(kind)),
                          setting.syntax(), json_excerpt(value)));
}

void apply(const std::string& key, const Json& value, std::string_view origin, Preset& preset) {
  if (key == "version" || key == "description" || key == kSourceKey) return;
  try {
    const Setting& setting = setting_named(key);
    std::vector<std::string> texts = texts_of(value, setting);
    if (key == "block") std::erase_if(texts, names_unknown_kernel);
    setting.assign(preset, texts);
    preset.named.insert(&setting);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: key {}: {}", origin, json_excerpt(key), error.what()));
  }
}

}  // namespace

void Preset::drop(const Setting& setting) {
  named.erase(&setting);
  setting.reset(*this);
}

std::string preset_text(const Settings& settings, const std::string& source) {
  Json preset{{"version", kPresetVersion}};
  if (!source.empty()) preset[kSourceKey] = source;
  for (const Setting& setting : all_settings())
    preset[std::string(setting.name)] = json_of(setting, settings);
  return json_text(preset);
}

Preset parse_preset(std::string_view text, std::string_view origin) {
  const Json stored = parse_versioned(text, origin, kPresetVersion);
  Preset preset;
  for (const auto& [key, value] : stored.items()) apply(key, value, origin, preset);
  return preset;
}

Preset load_preset(const fs::path& file) {
  Preset preset = parse_preset(read_file(file, kMaxJsonBytes), file.string());
  for (std::string* name : files_in(preset)) *name = file.parent_path() / *name;
  return preset;
}

void save_preset(const fs::path& file, const Settings& settings, const std::string& source) {
  Settings saved = settings;
  for (std::string* name : files_in(saved)) *name = fs::absolute(*name).string();
  if (std::error_code reported_by_the_write; file.parent_path() == config_folder())
    fs::create_directories(config_folder(), reported_by_the_write);
  write_file(file, preset_text(saved, source));
}

Preset restore_settings(const fs::path& file, const std::string& source, std::vector<Problem>& problems) {
  const auto tolerating = [&](const auto& action) {
    try {
      action();
    } catch (const Error& error) {
      problems.push_back(warning("settings", error.what(), "the default is used instead"));
    }
  };
  Preset settings;
  if (std::error_code ignored; !fs::exists(file, ignored)) return settings;
  tolerating([&] {
    const Json preset = parse_versioned(read_file(file, kMaxJsonBytes), file.string(), kPresetVersion);
    for (const auto& item : preset.items())
      tolerating([&] { apply(item.key(), item.value(), file.string(), settings); });
    if (!preset.contains(kSourceKey) || preset[kSourceKey] == source) return;
    for (const Setting* setting : settings_of_input(settings)) settings.drop(*setting);
  });
  for (std::string* name : {&settings.backdrop, &settings.depth.calibration_file, &settings.world.poses_file,
                            &settings.segments.reference}) {
    if (name == &settings.backdrop && colour_named(*name)) continue;
    if (name == &settings.segments.reference && !settings.segments.reference_is_file()) continue;
    tolerating([&] {
      const std::string named = std::exchange(*name, {});
      if (!named.empty()) check_input(named);
      *name = named;
    });
  }
  tolerating([&] {
    const std::string folder = std::exchange(settings.models, {});
    if (!folder.empty()) load_models(folder);
    settings.models = folder;
  });
  for (const char* name : {"backend", "oct"}) settings.drop(setting_named(name));
  return settings;
}

std::vector<fs::path> shipped_presets() {
  std::vector<fs::path> files;
  std::error_code ignored;
  for (const fs::path& file : fs::directory_iterator(assets_folder() / "presets", ignored))
    if (file.extension() == ".json") files.push_back(file);
  std::ranges::sort(files);
  return files;
}

fs::path find_preset(const std::string& name) {
  std::error_code ignored;
  if (fs::exists(name, ignored) && !fs::is_directory(name, ignored)) return name;
  for (const fs::path& folder : {config_folder(), assets_folder() / "presets"})
    if (fs::path file = folder / (name + ".json"); fs::exists(file, ignored)) return file;
  std::string names;
  for (const fs::path& file : shipped_presets()) names += ", " + file.stem().string();
  throw Error(fmt::format("{}: there is no such preset; give a file{}", name, names));
}

std::vector<std::string*> files_in(Settings& settings) {
  OctSettings& oct = settings.oct;
  std::vector files{&oct.background_file,       &oct.resample_file,
                    &oct.dispersion_file,       &settings.depth.calibration_file,
                    &settings.world.poses_file, &settings.models};
  if (settings.segments.reference_is_file()) files.push_back(&settings.segments.reference);
  if (!colour_named(settings.backdrop)) files.push_back(&settings.backdrop);
  std::erase_if(files, [](const std::string* name) { return name->empty(); });
  return files;
}

}  // namespace voxscope
