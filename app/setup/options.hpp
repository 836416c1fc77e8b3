#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/engine/engine.hpp"
#include "app/engine/setting_layers.hpp"
#include "app/sources/source.hpp"
#include "core/settings/settings.hpp"

namespace voxscope {

/// What the command line gives every command that reads a source.
struct CommonOptions {
  std::string source;                     ///< As typed. Empty: none was given.
  std::vector<std::string> more_sources;  ///< For analyze, after the first.
  std::string depth, right;               ///< A second source, likewise.
  std::string masks;                      ///< Label images, likewise.
  PairBy pair_by = PairBy::Auto;          ///< --pair-by.
  std::string trajectory;                 ///< The file that --trajectory named. Empty: none.
  std::string resume;                     ///< The saved world that --resume named, likewise.
  std::string raw;                        ///< The text of --raw. Empty: none.
  i64 frames = 0;                         ///< --frames. 0: all.
  bool skips_unreadable = false;          ///< As in SourceOptions.
  std::filesystem::path preset;           ///< The file that --preset named. Empty: none.
  Settings settings;                      ///< As SettingLayers has resolved them.

  std::vector<std::string> sources() const {
    std::vector<std::string> all = more_sources;
    all.insert(all.begin(), source);
    return all;
  }
};

/// Whether the source is read whole, as a volume: a volume file, or a TIFF or FITS file with `--view volume`.
bool opens_as_volume(const CommonOptions& options);
/// What reading it so leaves out or guesses.
std::vector<Problem> volume_notes(const CommonOptions& options);
/// What its name tells of a source.
Situation situation_of(const std::string& source, bool in_window);
SourceOptions source_options(const CommonOptions& options);
/// With all that the program has and the library lacks.
EngineOptions engine_options();

}  // namespace voxscope
