#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "app/setup/options.hpp"

// What keeps an output from replacing the user's other files. Each refusal is an OutputError.

namespace voxscope {

/// The files that a command reads, under all their names and links.
class Inputs {
 public:
  explicit Inputs(const CommonOptions& options);

  /// Throws if writing `output` would replace one.
  void protect(const std::filesystem::path& output) const;
  /// Throws if the next run would take a new picture for a frame of a folder or a pattern.
  void keep_apart(const std::filesystem::path& picture) const;

 private:
  void add_file(const std::filesystem::path& file);
  void add_source(const std::string& source);

  // Both by `identity_of`.
  std::map<std::string, std::filesystem::path> files_;
  std::multimap<std::string, std::string> folders_;  ///< With the folder or pattern that reads from each.
};

/// For a single output.
void protect_inputs(const CommonOptions& options, const std::filesystem::path& output);

enum class OutputKind { Table, PresetFile, Trajectory, Curve, CalibrationFile, Labels };

/// Throws unless `output` is new, empty or holds this kind already. A flag that lacks its file's name takes
/// the first input for it, as in `--csv *.avi`.
void protect_other_kinds(const std::filesystem::path& output, OutputKind kind);

}  // namespace voxscope
