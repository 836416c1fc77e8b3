#pragma once

#include "app/formats/stack_reader.hpp"

namespace voxscope {

/// The first image in a FITS file, in its physical values. Its axes past the second count the pictures.
std::unique_ptr<StackReader> open_fits(const std::filesystem::path& file, const StackChoice& choice);

}  // namespace voxscope
