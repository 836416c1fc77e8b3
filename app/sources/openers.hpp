#pragma once

#include <filesystem>

#include "app/sources/source.hpp"

namespace voxscope {

// One function a kind of source. `open_source` chooses among them.

std::unique_ptr<Source> open_camera(const std::string& spec, const SourceOptions& options);
/// The size to ask of a camera so that the second one of `options` can follow it.
Size2 shared_camera_size(const std::string& spec, const SourceOptions& options);
std::unique_ptr<Source> open_gstreamer(const std::string& spec, const SourceOptions& options);
std::unique_ptr<Source> open_demo(const std::string& spec, const SourceOptions& options);
std::unique_ptr<Source> open_oct_demo(const SourceOptions& options);
/// The images in a folder, or those whose names match a shell's pattern, such as "left*.png".
std::unique_ptr<Source> open_pictures(const std::string& spec, const SourceOptions& options);
/// The images that a TUM list, such as rgb.txt, names.
std::unique_ptr<Source> open_listed(const std::string& list, const SourceOptions& options);
std::unique_ptr<Source> open_dancer_demo(const SourceOptions& options);
/// "demo:room" or "demo:stereo".
std::unique_ptr<Source> open_room_demo(const std::string& spec, const SourceOptions& options);
/// Gives each picture the image of its instant from `second`, whose `role` is Depth, Masks or for the right
/// eye another.
std::unique_ptr<Source> pair_sources(std::unique_ptr<Source> picture, std::unique_ptr<Source> second,
                                     SourceRole role, const SourceOptions& options);
/// A TIFF of several pages is a stack.
std::unique_ptr<Source> open_image(const std::filesystem::path& file, const SourceOptions& options);
std::unique_ptr<Source> open_raw(const std::string& spec, const SourceOptions& options);
/// One black frame, beside which the engine shows the world once it has been given that.
std::unique_ptr<Source> open_saved_world(const std::string& file, const SourceOptions& options);
/// A file or a URL.
std::unique_ptr<Source> open_video(const std::string& spec, const SourceOptions& options);

}  // namespace voxscope
