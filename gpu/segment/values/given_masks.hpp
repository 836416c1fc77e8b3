#pragma once

#include "gpu/segment/mode.hpp"

namespace voxscope {

/// The provider of labels for frames that bring masks of their own. No setting names it.
const ModeKind& given_masks_kind();

}  // namespace voxscope
