#include "app/commands/brief_help.hpp"

#include <array>

namespace voxscope {

std::span<const BriefHelp> brief_helps() {
  static constexpr auto kHelps = std::to_array<BriefHelp>({
      {"voxscope", "--version --preset --defaults --show", R"(Examples:
  voxscope                                  the first camera, or the demo
  voxscope clip.mp4 --view trails           a video, with its moving objects in time
  voxscope scan.nrrd --range 300:3000       a volume, with its objects counted
  voxscope analyze coins.png --range 120:255 --min-area 300)"},
      {"analyze",
       "--csv --labels --per-frame --per-track --preset --range --class --min-area --pixel-size --3d "
       "--frames",
       R"(Examples:
  voxscope analyze coins.png --range 120:255 --min-area 300
  voxscope analyze plate/*.tif --preset nuclei --per-frame counts.csv
  voxscope analyze camera:0 --class red=hsv:170-10,100-255,50-255 --csv red.csv
  voxscope analyze scan.nrrd --range 300:3000 --labels objects.nrrd)"},
      {"render", "--output --size --view --preset --orbit --frames", R"(Examples:
  voxscope render clip.mp4 -o relief.mp4 --size 1920x1080
  voxscope render scan.nrrd --volume-mode mip -o scan.png)"},
      {"export", "--output --view --preset --trajectory --raw --oct --frames", R"(Examples:
  voxscope export demo:room --view world --frames 60 -o room.ply
  voxscope export scan.raw --raw 1024x100:f32 --oct -o scan.nrrd)"},
      {"calibrate", "--board --output --stereo --right --frames", R"(Example:
  voxscope calibrate camera:0 --board 9x6:25mm -o camera.yml)"},
      {"info", "--json --raw --channel", R"(Example:
  voxscope info scan.nrrd --json)"},
      {"sources", "--json", R"(Example:
  voxscope sources)"},
      {"doctor", "--json --backend", R"(Example:
  voxscope doctor --json)"},
      {"tune", "--size --view --preset", R"(Example:
  voxscope tune clip.mp4 --view figures)"},
  });
  return kHelps;
}

}  // namespace voxscope
