#pragma once

#include "ui/widgets/theme.hpp"

namespace voxscope::ui {

enum class Icon {
  None,
  Logo,
  Play,
  Pause,
  StepBack,
  StepOn,
  Loop,
  Pointer,
  Dropper,
  Region,
  Ruler,
  Outline,
  Fit,
  Camera,
  Record,
  Stop,
  Rows,
  Help,
  Close,
  Folder,
  File,
  Up,
  Down
};

/// Draws an icon about 16 units wide. They are strokes rather than a font, so they are sharp at any scale.
void draw_icon(Icon icon, ImVec2 centre, ImU32 colour);

}  // namespace voxscope::ui
