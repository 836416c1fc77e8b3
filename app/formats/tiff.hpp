#pragma once

#include <filesystem>
#include <memory>

#include "app/formats/stack_reader.hpp"
#include "core/base/view.hpp"

namespace voxscope {

/// The pictures of a TIFF, upright, without thumbnails, and arranged as its description says.
std::unique_ptr<StackReader> open_tiff(const std::filesystem::path& file, const StackChoice& choice);

/// Writes one page of 32-bit samples, deflated. They are signed, since OpenCV opens no others.
void write_label_tiff(const std::filesystem::path& file, HostView<const u32> labels);

}  // namespace voxscope
