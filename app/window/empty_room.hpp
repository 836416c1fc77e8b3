#pragma once

#include "app/window/outputs.hpp"

namespace voxscope {

/// A camera's picture of the room without people, which is kept from one window to the next.
class EmptyRoom {
 public:
  /// Whether the settings tell people from the room by such a picture.
  static bool serves(const Settings& settings);
  /// Takes the engine's frame as the room, and has it saved.
  static void record(Engine& engine, Outputs& outputs);

  /// Gives the engine the saved room whenever it has forgotten it. Call it for each of a camera's frames,
  /// before any work on that. The foreground mode leaves it aside if the camera now shows another room.
  void remind(Engine& engine);

 private:
  std::optional<FrameLayout> reminded_;
};

}  // namespace voxscope
