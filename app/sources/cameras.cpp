#include "app/sources/cameras.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <utility>

#include "app/sources/camera/v4l2_device.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace voxscope {
namespace {

constexpr const char* kPrefix = "video";

/// What the kernel tells anyone about a node, even one that they may not open.
std::string attribute(const std::string& node, const char* name) {
  std::ifstream file(std::filesystem::path("/sys/class/video4linux") / node / name);
  std::string value;
  std::getline(file, value);
  return value;
}

}  // namespace

std::vector<CameraDevice> cameras_among(std::vector<int> numbers) {
  std::ranges::sort(numbers);
  std::vector<CameraDevice> cameras;
  bool libcamera_named = false;
  for (const int number : numbers) {
    const std::string node = kPrefix + std::to_string(number);
    CameraDevice camera{.path = "/dev/" + node, .number = number};
    try {
      const V4l2Device device(camera.path);
      if (!device.captures_video()) continue;
      camera.name = device.card();
      if (device.needs_libcamera()) {
        // There are dozens of such nodes, and one line says all there is to say.
        if (std::exchange(libcamera_named, true)) continue;
        camera.problem = kLibcameraAdvice;
      } else {
        camera.modes = device.modes();
        if (camera.modes.empty()) camera.problem = kNoFormatAdvice;
      }
    } catch (const Error& error) {
      // A camera's first node is its picture, and the later ones its metadata.
      if (number_in<int>(attribute(node, "index")) > 0) continue;
      camera.name = attribute(node, "name");
      camera.problem = error.what();
    }
    cameras.push_back(std::move(camera));
  }
  return cameras;
}

std::vector<CameraDevice> list_cameras() {
  std::vector<int> numbers;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/dev", ignored)) {
    const std::string node = entry.path().filename();
    if (!node.starts_with(kPrefix)) continue;
    if (const std::optional<int> number = number_in<int>(node.substr(std::strlen(kPrefix))))
      numbers.push_back(*number);
  }
  return cameras_among(std::move(numbers));
}

}  // namespace voxscope
