#include "app/window/empty_room.hpp"

#include <fmt/core.h>

#include "app/engine/platform.hpp"
#include "app/sources/source.hpp"
#include "gpu/image/host_copy.hpp"
#include "gpu/segment/modes.hpp"

namespace voxscope {
namespace {

std::filesystem::path room_file(Size2 frame) {
  return state_folder() / "rooms" / fmt::format("{}x{}.png", frame.width, frame.height);
}

}  // namespace

bool EmptyRoom::serves(const Settings& settings) {
  const ModeInfo& mode = info_of(settings.segments.mode);
  return mode.has_background && mode.seeks_people && settings.segments.reference.empty();
}

void EmptyRoom::record(Engine& engine, Outputs& outputs) {
  if (engine.frames() == nullptr) throw Error("there is no picture of the room to record");
  engine.reset_background();
  const Image room = copy_of(on_host(engine.frames()->colour).view);
  const std::filesystem::path file = room_file(room.view.size);
  outputs.write_later(file, [file, room] {
    std::filesystem::create_directories(file.parent_path());
    write_image(file, room.view);
  });
}

void EmptyRoom::remind(Engine& engine) {
  const auto needed = serves(engine.settings()) ? std::optional(engine.layout()) : std::nullopt;
  if (std::exchange(reminded_, needed) == needed || !needed) return;
  const FrameSet present = *engine.frames();
  const std::filesystem::path file = room_file(present.colour.view.size);
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) return;
  const FrameHandle saved = open_source(file)->read();
  if (!saved || saved->view.size != present.colour.view.size ||
      saved->view.format != present.colour.view.format)
    return;
  FrameSet room = present;
  room.colour = copy_of(saved->view);
  room.id = {new_stamp(), 0};
  engine.push(std::move(room));
  engine.reset_background();
  engine.run({.segments = true, .keep_up = false});
  engine.push(present);
}

}  // namespace voxscope
