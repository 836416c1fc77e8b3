#include "app/sources/cameras.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "app/sources/camera/v4l2_device.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace voxscope {
namespace {

/// What the kernel tells anyone about a node, even one that they may not open.
std::string attribute(const std::string& node, const char* name) {
  std::ifstream file(std::filesystem::path("/sys/class/video4linux") / node / name);
  std::string value;
  std::getline(file, value);
  return value;
}

}  // namespace

std::vector<CameraDevice> list_cameras() {
  constexpr std::string_view kPrefix = "video";
  std::vector<CameraDevice> cameras;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/dev", ignored)) {
    const std::string node = entry.path().filename();
    const auto number =
        node.starts_with(kPrefix) ? number_in<int>(node.substr(kPrefix.size())) : std::nullopt;
    if (!number) continue;
    CameraDevice camera{.path = entry.path(), .number = *number};
    try {
      const V4l2Device device(camera.path);
      if (!device.captures_video()) continue;
      camera.name = device.card();
      camera.modes = device.modes();
      if (camera.modes.empty())
        camera.problem = "it offers no format that voxscope reads; pipe it in with --raw";
    } catch (const Error& error) {
      // A camera's first node is its picture, and the later ones its metadata.
      if (number_in<int>(attribute(node, "index")) > 0) continue;
      camera.name = attribute(node, "name");
      camera.problem = error.what();
    }
    cameras.push_back(std::move(camera));
  }
  std::ranges::sort(cameras, {}, &CameraDevice::number);
  return cameras;
}

}  // namespace voxscope
