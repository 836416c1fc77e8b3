#pragma once

#include <filesystem>
#include <functional>

#include "app/engine/engine.hpp"
#include "core/settings/settings.hpp"

namespace voxscope {

/// A file that has been written, and holds only part of its scene.
class IncompleteOutput : public Error {
 public:
  using Error::Error;
};

/// Whether the name ends in .glb, .ply or .stl, in any case.
bool is_mesh_output(const std::filesystem::path& file);
/// Likewise, or in .vox, .nrrd, .pfm or .vxworld.
bool is_scene_output(const std::filesystem::path& file);
/// Throws an Error unless it is.
void check_scene_output(const std::filesystem::path& file);

/// The view that `file` is made from, when `shown` is on show.
View view_for_export(const std::filesystem::path& file, View shown);

/// Copies the engine's 3D scene or its distances, and returns the slow part: a call, for any thread, that
/// writes the copy to `file`. Both throw an Error that names the file.
[[nodiscard]] std::function<void()> prepare_export(Engine& engine, const std::filesystem::path& file);

}  // namespace voxscope
