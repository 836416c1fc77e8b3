#pragma once

#include "app/setup/options.hpp"

namespace voxscope {

/// The picture that `--reference median` or `--reference FILE` stands for, which may take a pass over a file.
/// Without pixels where the first frame is to serve; if that is for want of a median, `problems` says so.
Image read_reference(const CommonOptions& options, std::vector<Problem>& problems);

}  // namespace voxscope
