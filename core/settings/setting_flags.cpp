#include <algorithm>

#include "core/settings/setting_table.hpp"

namespace voxscope {
namespace {

std::string shell_word(const std::string& text) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./@%";
  if (!text.empty() && text.find_first_not_of(kPlain) == std::string::npos) return text;
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

std::vector<std::string> flags_for(const Settings& settings) {
  const bool states_mode = std::ranges::any_of(
      all_settings(), [&](const Setting& setting) { return setting.mode && !setting.is_default(settings); });
  Settings scratch;
  std::vector<std::string> flags;
  for (const Setting& setting : all_settings()) {
    if (setting.is_default(settings) && !(setting.name == "segment" && states_mode)) continue;
    const std::string name(setting.name);
    for (const std::string& text : setting.texts(settings)) {
      if (std::holds_alternative<bool*>(setting.field(scratch))) {
        flags.push_back((text == "true" ? "--" : "--no-") + name);
      } else if (text.starts_with('-')) {
        flags.push_back(("--" + name + '=').append(text));
      } else {
        flags.insert(flags.end(), {"--" + name, text});
      }
    }
  }
  return flags;
}

}  // namespace

std::string command_line(std::vector<std::string> arguments, const Settings& settings) {
  std::ranges::move(flags_for(settings), std::back_inserter(arguments));
  std::string line = "voxscope";
  for (const std::string& argument : arguments) line += ' ' + shell_word(argument);
  return line;
}

}  // namespace voxscope
