#pragma once

#include <string_view>

#include "ui/actions.hpp"

namespace voxscope::ui {

/// What a file is being chosen for.
struct FileWish {
  const char* title = nullptr;
  Action (*action_for)(const std::string& file) = nullptr;  ///< Null: the file becomes the `setting`.
  std::string_view extension{};                             ///< Empty: any file. "/": no file.
  const char* suggestion = nullptr;   ///< A name to save under. Null: an existing file is opened.
  const char* take_folder = nullptr;  ///< The button that takes the folder itself, if there is one.
  std::string_view setting{};
};

template <class Kind>
Action to(const std::string& file) {
  return Kind{file};
}

/// Those that several parts of the interface have.
namespace wish {
constexpr FileWish kSource{"Open a video, an image, a folder of images or a volume", to<action::Open>, "",
                           nullptr, "Open this folder"};
constexpr FileWish kSavePreset{"Save the settings as a preset", to<action::SavePreset>, ".json",
                               "preset.json"};
constexpr FileWish kVox{"Export the scene as voxels", to<action::ExportScene>, ".vox", "scene.vox"};
constexpr FileWish kNrrd{"Export the scene as a volume", to<action::ExportScene>, ".nrrd", "scene.nrrd"};
constexpr FileWish kMesh{"Export the scene as .glb, .ply or .stl", to<action::ExportScene>, "", "scene.glb"};
}  // namespace wish

}  // namespace voxscope::ui
