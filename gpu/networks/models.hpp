#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace voxscope {

enum class ModelName { PoseDetection, PoseLandmark, FaceLandmark, HandRecrop, HandLandmark };
constexpr int kModelCount = 5;

constexpr std::string_view kHowToGetModels =
    "build or install voxscope again where pip reaches PyPI, or give --models a folder with the .tflite "
    "files of the mediapipe 0.10.21 wheel, as docs/install.md shows";

/// The name of a model's file, as MediaPipe has it.
std::string_view file_name_of(ModelName name);

/// The person models of one folder. They never change, so threads and devices can share them.
class Models {
 public:
  /// Throws an Error that names any file that is missing or damaged, and says how to get it.
  explicit Models(const std::filesystem::path& folder);

  /// The bytes of a .tflite file.
  std::string_view operator[](ModelName name) const { return files_.at(static_cast<int>(name)); }

 private:
  std::array<std::string, kModelCount> files_;
};

/// Where the models are that came with the program or the library, if any did.
std::optional<std::filesystem::path> installed_models_folder();

/// The models in `folder`, or if that is empty the installed ones, which are read once. Throws as `Models`
/// does.
std::shared_ptr<const Models> load_models(const std::filesystem::path& folder = {});

}  // namespace voxscope
