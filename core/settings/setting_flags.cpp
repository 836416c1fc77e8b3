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

}  // namespace

bool Setting::is_switch() const {
  Settings scratch;
  return std::holds_alternative<bool*>(field(scratch));
}

std::vector<std::string> Setting::flags(const Settings& settings) const {
  const std::string flag = "--" + std::string(name);
  if (is_switch()) return {texts(settings).at(0) == "true" ? flag : "--no" + flag.substr(1)};
  std::vector<std::string> words;
  for (const std::string& text : texts(settings)) {
    if (text.starts_with('-')) {
      words.push_back((flag + '=').append(text));
    } else {
      words.insert(words.end(), {flag, text});
    }
  }
  return words;
}

std::string command_line(std::vector<std::string> arguments, const Settings& settings) {
  const bool states_mode = std::ranges::any_of(
      all_settings(), [&](const Setting& setting) { return setting.mode && !setting.is_default(settings); });
  for (const Setting& setting : all_settings()) {
    if (!setting.is_default(settings) || (setting.name == "segment" && states_mode))
      std::ranges::move(setting.flags(settings), std::back_inserter(arguments));
  }
  std::string line = "voxscope";
  for (const std::string& argument : arguments) line += ' ' + shell_word(argument);
  return line;
}

}  // namespace voxscope
