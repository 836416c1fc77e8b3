#include "app/calibration/calibration_file.hpp"

#include <array>

#include <fmt/core.h>

#include "app/calibration/lens_fields.hpp"
#include "app/calibration/rig_fields.hpp"
#include "app/formats/input_file.hpp"
#include "core/base/cached.hpp"
#include "core/camera/depth_input.hpp"

namespace voxscope {
namespace {

namespace fs = std::filesystem;

template <class Action>
auto naming(const fs::path& file, const Action& action) {
  try {
    return action();
  } catch (const cv::Exception& error) {
    throw Error(fmt::format("{}: its numbers describe no camera ({})", file.string(), error.err));
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", file.string(), error.what()));
  }
}

std::vector<Entry> read_entries(const fs::path& file) {
  constexpr std::size_t kMaxBytes = std::size_t{4} << 20;
  const std::string text = read_file(file, kMaxBytes);
  return naming(file, [&] { return entries_in(text); });
}

/// The file that has `other` for `word` in its name or its folder's, if there is one.
std::optional<fs::path> sibling(const fs::path& file, std::string_view word, std::string_view other) {
  const fs::path folder = file.parent_path();
  std::string name = folder.filename() / file.filename();
  const std::size_t at = name.rfind(word);
  if (at == std::string::npos) return std::nullopt;
  const fs::path found = folder.parent_path() / name.replace(at, word.size(), other);
  std::error_code ignored;
  return fs::is_regular_file(found, ignored) ? std::optional(found) : std::nullopt;
}

/// With the other file of the two that OpenCV's stereo sample writes.
Fields fields_of(const fs::path& file) {
  Fields fields;
  fields.add(read_entries(file));
  const std::size_t cameras = fields.cameras_with("matrix").size();
  if (cameras == 0 || (cameras == 2 && fields.any("translation") == nullptr)) {
    for (const auto& other :
         {sibling(file, "intrinsic", "extrinsic"), sibling(file, "extrinsic", "intrinsic")})
      if (other) fields.add(read_entries(*other));
  }
  return fields;
}

/// Of both files, where each eye has its own.
std::optional<Fields> fields_of_eyes(const fs::path& file) {
  constexpr auto kWords = std::to_array<std::array<std::string_view, 2>>({{"left", "right"},
                                                                          {"Left", "Right"},
                                                                          {"LEFT", "RIGHT"},
                                                                          {"cam0", "cam1"},
                                                                          {"infra1", "infra2"},
                                                                          {"_l.", "_r."},
                                                                          {"_L.", "_R."}});
  for (const auto& [left, right] : kWords) {
    const std::optional<fs::path> second = sibling(file, left, right), first = sibling(file, right, left);
    if (!first && !second) continue;
    Fields fields;
    fields.add(read_entries(second ? file : *first), "left");
    fields.add(read_entries(second.value_or(file)), "right");
    return fields;
  }
  return std::nullopt;
}

void check_cameras(const Fields& fields) {
  const std::vector<std::string> cameras = cameras_in(fields);
  if (cameras.empty() && fields.any("ndisp") == nullptr) {
    throw Error(
        fields.any("translation") != nullptr
            ? "it has no camera matrix; put the file that has it beside it, named alike but for intrinsics "
              "and extrinsics"
            : "it has no camera matrix; give a calibration of OpenCV, ROS, Kalibr, Open3D or Middlebury");
  }
  for (const std::string& camera : cameras) lens_in(fields, camera);
  check_distortion_is_known(fields);
}

/// Some tools state units per metre, and others metres per unit.
float depth_scale_in(const Fields& fields) {
  const Field* field = fields.any("depth scale");
  const double stated = field != nullptr ? field->numbers()[0] : 1;
  // 1 goes with floats in metres, or with millimetres.
  if (stated == 1 || stated <= 0) return 0;
  return static_cast<float>(stated >= 100 ? stated : (stated <= 0.01 ? 1 / stated : -1));
}

CameraModel model_in(const fs::path& file, const Fields& own, const CameraUse& use) {
  const std::size_t cameras = cameras_in(own).size();
  const bool lacks_eye =
      use.is_pair && cameras == 1 && own.any("baseline") == nullptr && own.any("bf") == nullptr;
  const std::optional<Fields> eyes = lacks_eye ? fields_of_eyes(file) : std::nullopt;
  if (eyes) check_cameras(*eyes);
  CameraModel model = cameras == 0 ? usual_camera(use.size) : model_of(rig_in(eyes ? *eyes : own, use), use);
  if (cameras == 0) check_size(size_in(own, ""), use.size, "frames");
  model.disparities =
      static_cast<int>(clamped<double>(own.number("", "ndisp").value_or(0), 0, kMaxDisparities));
  model.depth_scale = depth_scale_in(own);
  return model;
}

}  // namespace

Calibration read_calibration(const fs::path& file) {
  const Fields fields = fields_of(file);
  naming(file, [&] { check_cameras(fields); });
  return
      [file, fields, latest = Cached<CameraModel, CameraUse>()](const CameraUse& use) mutable -> CameraModel {
        return latest.get(use, [&] { return naming(file, [&] { return model_in(file, fields, use); }); });
      };
}

}  // namespace voxscope
