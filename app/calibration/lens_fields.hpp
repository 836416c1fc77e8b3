#pragma once

#include "app/calibration/fields.hpp"
#include "app/calibration/lens.hpp"

namespace voxscope {

/// The cameras that a file describes, in the order of their names.
std::vector<std::string> cameras_in(const Fields& fields);

/// Throws an Error if the file has distortion that `lens_in` would leave out.
void check_distortion_is_known(const Fields& fields);

/// Of a camera's pictures, or empty. `pinhole` tells the width from the height.
Size2 size_in(const Fields& fields, const std::string& camera, const Pinhole& pinhole = {});

/// Throws an Error if it is incomplete, or could be read in two ways.
Lens lens_in(const Fields& fields, const std::string& camera);

/// Whether a camera's matrix is listed column by column, as MATLAB and Open3D list theirs.
bool is_transposed(const Fields& fields, const std::string& camera);

}  // namespace voxscope
