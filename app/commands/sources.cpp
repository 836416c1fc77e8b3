#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/commands/commands.hpp"
#include "app/engine/json_file.hpp"
#include "app/setup/console.hpp"
#include "app/sources/cameras.hpp"

namespace voxscope {
namespace {

Json json_of(const CameraDevice& camera) {
  Json modes = Json::array();
  for (const CameraMode& mode : camera.modes)
    modes.push_back(
        {{"format", mode.format}, {"size", {mode.size.width, mode.size.height}}, {"fps", mode.rates}});
  return {{"source", fmt::format("camera:{}", camera.number)},
          {"path", camera.path},
          {"name", camera.name},
          {"modes", modes},
          {"problem", camera.problem.empty() ? Json() : Json(camera.problem)}};
}

std::string text_of(const CameraDevice& camera) {
  std::string text = fmt::format("camera:{}  {}  {}\n", camera.number, camera.path, camera.name);
  if (!camera.problem.empty()) text += "  " + camera.problem + '\n';
  for (const CameraMode& mode : camera.modes) {
    text += fmt::format("  {:<4} {:>5}x{:<5}", mode.format, mode.size.width, mode.size.height);
    for (const float rate : mode.rates) text += fmt::format(" {:.4g}", rate);
    text += mode.rates.empty() ? "\n" : " fps\n";
  }
  return text;
}

}  // namespace

int run_sources(bool json) {
  Json list = Json::array();
  std::string text;
  for (const CameraDevice& camera : list_cameras()) {
    list.push_back(json_of(camera));
    text += text_of(camera);
  }
  if (list.empty()) print_message(Severity::Note, "no camera was found; the source \"demo\" needs none");
  print_result(json ? json_text(list) : text);
  return 0;
}

}  // namespace voxscope
