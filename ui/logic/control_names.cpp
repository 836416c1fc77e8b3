#include "ui/logic/control_names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "core/settings/setting_table.hpp"

namespace voxscope::ui {
namespace {

struct Control {
  std::string_view label, place;
  bool is_switch = false;
  std::vector<std::string_view> words{};  ///< Those that it takes as its value.
};

std::string_view place_of_setting(const Setting& setting) {
  using Places = std::initializer_list<std::pair<std::string_view, std::string_view>>;
  constexpr std::string_view kSource = "Source panel", kSegments = "Segments panel";
  for (const auto& [name, place] : Places{{"view", "top bar"},
                                          {"backend", kSource},
                                          {"models", kSource},
                                          {"Camera", kSource},
                                          {"File", kSource},
                                          {"Input", kSource},
                                          {"Depth", kSource},
                                          {"OCT", "OCT panel"},
                                          {"3d", kSegments},
                                          {"block", "Launches panel"}})
    if (name == setting.name || name == setting.group) return place;
  return setting.has(Role::kSegments) ? kSegments : "Scene panel";
}

std::optional<Control> control_for(std::string_view flag) {
  if (flag == "raw") return Control{"Size and type", "Source panel"};
  if (flag == "depth") return Control{"Depth", "Source panel"};
  if (flag == "right") return Control{"Right eye", "Source panel"};
  const auto setting = std::ranges::find(all_settings(), flag, &Setting::name);
  if (setting == all_settings().end()) return std::nullopt;
  Control control{setting->label, place_of_setting(*setting), setting->is_switch(), setting->choices};
  control.words.insert(control.words.end(), {"auto", "none"});
  return control;
}

/// Up to the next space, less the punctuation of the sentence.
std::string_view first_word(std::string_view text) {
  text = text.substr(0, text.find_first_of(" \n"));
  return text.substr(0, text.find_last_not_of(",;.:)") + 1);
}

bool drop_ending(std::string& text, std::string_view ending) {
  if (!text.ends_with(ending)) return false;
  text.resize(text.size() - ending.size());
  return true;
}

/// Writes the control that stands for a flag, and returns what follows the flag's value.
std::string_view name_control(const Control& control, std::string_view rest, std::string& named) {
  const std::string_view next = rest.starts_with(' ') && !control.is_switch ? first_word(rest.substr(1)) : "";
  const auto first = static_cast<unsigned char>(next.empty() ? ' ' : next.front());
  const bool is_value = std::isdigit(first) != 0 || std::ranges::count(control.words, next) > 0;
  const bool is_placeholder = std::isupper(first) != 0;  // Such as FILE.
  const bool is_asked = drop_ending(named, "give ") || drop_ending(named, "add ");
  if (is_asked) named += control.is_switch ? "switch on " : "set ";
  if (!is_asked && drop_ending(named, "leave out ")) named += control.is_switch ? "switch off " : "reset ";
  named += fmt::format("“{}”", control.label);
  if (is_value) named += fmt::format(" {} {}", is_asked ? "to" : "at", next);
  return is_value || is_placeholder ? rest.substr(1 + next.size()) : rest;
}

}  // namespace

std::string naming_controls(std::string_view message) {
  std::string named;
  std::vector<std::string_view> places;
  for (std::size_t at = 0; (at = message.find("--")) != std::string_view::npos;) {
    named += message.substr(0, at);
    message.remove_prefix(at + 2);
    const std::string_view flag = first_word(message);
    // Within a word, the dashes are part of somebody's name for a file.
    const std::optional<Control> control =
        named.empty() || named.ends_with(' ') ? control_for(flag) : std::nullopt;
    if (!control) {
      named += "--";
      continue;
    }
    message = name_control(*control, message.substr(flag.size()), named);
    if (std::ranges::count(places, control->place) == 0) places.push_back(control->place);
  }
  named += message;
  return places.empty() ? named : fmt::format("{} ({})", named, fmt::join(places, ", "));
}

}  // namespace voxscope::ui
