#pragma once

#include <filesystem>

#include "app/sources/source.hpp"

namespace voxscope {

// One function a kind of source. `open_source` chooses among them.

std::unique_ptr<Source> open_camera(const std::string& spec, const SourceOptions& options);
std::unique_ptr<Source> open_gstreamer(const std::string& spec, const SourceOptions& options);
std::unique_ptr<Source> open_demo(const std::string& spec, const SourceOptions& options);
std::unique_ptr<Source> open_oct_demo(const SourceOptions& options);
std::unique_ptr<Source> open_folder(const std::filesystem::path& folder, const SourceOptions& options);
/// A TIFF of several pages is a stack.
std::unique_ptr<Source> open_image(const std::filesystem::path& file, const SourceOptions& options);
std::unique_ptr<Source> open_raw(const std::string& spec, const SourceOptions& options);
/// A file or a URL.
std::unique_ptr<Source> open_video(const std::string& spec, const SourceOptions& options);

}  // namespace voxscope
