#pragma once

#include "app/formats/stack_reader.hpp"
#include "app/setup/options.hpp"

namespace voxscope {

// A table's columns are fixed by its first row, so these look ahead through the headers of all its files.

/// Whether any file of several, or of a folder, states a pixel size.
bool states_pixel_size(const CommonOptions& options);
/// Whether any source holds several volumes.
bool has_time_points(const CommonOptions& options);

/// The volumes of `options.source`. Null unless it is a stack that is read whole.
std::unique_ptr<StackReader> open_volumes(const CommonOptions& options);

}  // namespace voxscope
