#pragma once

#include <filesystem>
#include <functional>

#include "app/engine/engine.hpp"

namespace voxscope {

/// Whether the name ends in .vox or .nrrd, in any case.
bool is_scene_output(const std::filesystem::path& file);

/// Copies the engine's 3D scene, and returns the slow part: a call, for any thread, that writes the
/// copy to `file`. Both throw an Error that names the file.
[[nodiscard]] std::function<void()> prepare_export(Engine& engine, const std::filesystem::path& file);

}  // namespace voxscope
