#pragma once

#include <span>
#include <string>

#include "app/formats/nrrd_fields.hpp"
#include "core/frames/volume.hpp"

// The fields of an NRRD header that say how large voxels are and where they lie.

namespace voxscope {

/// Sets the volume's spacing, unit and space. `axes` lists the header's axes that the volume has.
void read_nrrd_space(const NrrdFields& fields, std::span<const std::size_t> axes, Volume& volume);

/// The reverse: whole lines.
std::string nrrd_space_lines(const Volume& volume);

}  // namespace voxscope
