#pragma once

#include <string>

#include "core/frames/frame.hpp"
#include "core/results/report.hpp"
#include "core/settings/settings.hpp"

namespace voxscope {

enum class CodeLanguage { Python, Cpp };

/// "Copy as OpenCV": a function `voxscope_masks(frame)` that returns the masks that the `classes` or
/// `threshold` settings select in frames of `format`, one for each class. `analysis` gives their size.
/// A second function, `voxscope_targets(frame)`, returns the segments that pass the filters.
/// Throws an Error for the other modes, which have no mask that OpenCV's calls reproduce.
std::string opencv_code(const Settings& settings, PixelFormat format, const Analysis& analysis,
                        CodeLanguage language);

}  // namespace voxscope
