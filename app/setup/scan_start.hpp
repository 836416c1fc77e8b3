#pragma once

#include "app/setup/options.hpp"

namespace voxscope {

/// Opens the saved world that is the source or that is resumed, and starts to scan for a trajectory. Throws
/// if the world cannot be read, or the trajectory could not be written at the end.
void start_scan(Engine& engine, const CommonOptions& options);

/// Throws if the options ask for a scan, and the engine's frames have no distances for one.
void check_scannable(const Engine& engine, const CommonOptions& options);

}  // namespace voxscope
