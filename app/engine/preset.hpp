#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.hpp"
#include "core/settings/setting_table.hpp"

namespace voxscope {

/// Stored settings. Those that it does not name are at their defaults.
struct Preset : Settings {
  std::set<const Setting*> named;

  void drop(const Setting& setting);
};

/// Every setting as versioned JSON. The window's last settings also name the `source` that they were for.
std::string preset_text(const Settings& settings, const std::string& source = {});
/// Throws an Error that names `origin` and the key.
Preset parse_preset(std::string_view text, std::string_view origin);

/// As `parse_preset`. Files that the preset names are found from its own folder.
Preset load_preset(const std::filesystem::path& file);
/// Replaces the file in one step, so that a failure leaves the earlier one.
void save_preset(const std::filesystem::path& file, const Settings& settings, const std::string& source = {});

/// The settings that the window left in `file`, less those that belong to one run: the backend and --oct.
/// Those that belong to one input are kept only if they were for this `source`, or name none.
/// Whatever cannot be read is left out and adds to `problems`.
Preset restore_settings(const std::filesystem::path& file, const std::string& source,
                        std::vector<Problem>& problems);

/// The presets that come with the program, by name.
std::vector<std::filesystem::path> shipped_presets();
/// The file `name` if there is one, else the user's or the shipped preset of that name. Throws an Error if
/// there is none.
std::filesystem::path find_preset(const std::string& name);

/// The settings that name a file just now.
std::vector<std::string*> files_in(Settings& settings);

}  // namespace voxscope
