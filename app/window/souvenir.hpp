#pragma once

#include <filesystem>
#include <functional>

#include "app/engine/engine.hpp"

namespace voxscope {

/// One moment as a picture, a GIF that turns and a .glb. The engine must keep its frame until it is made.
class Souvenir {
 public:
  /// `view` draws the picture, and the files are named by the time.
  Souvenir(Engine& engine, Work view, const std::filesystem::path& folder);

  /// Draws for a moment, and returns whether there is more to draw. Throws an Error if the scene is empty.
  bool step();
  /// The three names, for a message.
  std::string names() const { return file_.string() + ", .gif and .glb"; }
  /// Writes the files. Any thread may call it, once all is drawn.
  void write() const;

 private:
  using Pixels = std::shared_ptr<const HostImage<Rgba>>;

  void take_picture_and_mesh();

  Engine& engine_;
  Work view_;
  std::filesystem::path file_;
  std::function<void()> write_mesh_;
  Pixels picture_;
  Orbit framing_;
  std::vector<Pixels> turn_;
};

}  // namespace voxscope
