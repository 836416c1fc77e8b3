#include <fmt/core.h>

#include <bit>

#include "app/formats/nrrd.hpp"
#include "app/formats/nrrd_header.hpp"
#include "app/formats/nrrd_space.hpp"
#include "core/base/error.hpp"

namespace voxscope {
namespace {

static_assert(std::endian::native == std::endian::little,
              "the formats read and write memory as little-endian");

/// Its length does not depend on the number of slices, so it can be written again over itself.
std::string header_for(const Volume& shape) {
  const std::string slices = std::to_string(shape.size.z);
  const std::string padding(10 - slices.size(), ' ');
  return fmt::format(
      "NRRD0004\n# Written by voxscope{}\ntype: {}\ndimension: 3\nsizes: {} {} {}\n{}"
      "kinds: domain domain domain\nendian: little\nencoding: raw\n{}\n",
      padding, nrrd_name_of(shape.type), shape.size.x, shape.size.y, slices, nrrd_space_lines(shape),
      shape.is_picture_stack ? std::string(kNrrdPicturesLine) + '\n' : "");
}

}  // namespace

void NrrdWriter::append(const Volume& slices) {
  if (!shape_) {
    shape_ = Volume{.size = {slices.size.x, slices.size.y, 0},
                    .type = slices.type,
                    .spacing = slices.spacing,
                    .is_picture_stack = slices.is_picture_stack,
                    .space = slices.space,
                    .unit = slices.unit};
    if (!output_.in_place()) output_.write(header_for(*shape_));
  }
  Volume& shape = *shape_;
  if (slices.size.x != shape.size.x || slices.size.y != shape.size.y || slices.type != shape.type) {
    throw Error(fmt::format("{}: slice {} is {}x{} {} after {}x{} {}; stack frames of one size and type",
                            output_.target().string(), shape.size.z, slices.size.x, slices.size.y,
                            name_of(slices.type), shape.size.x, shape.size.y, name_of(shape.type)));
  }
  // Whatever is written must open again.
  check_volume_size(shape.size.x, shape.size.y, i64{shape.size.z} + slices.size.z, shape.type,
                    output_.target().string());
  if (output_.in_place()) {
    shape.data.insert(shape.data.end(), slices.data.begin(), slices.data.end());
  } else {
    output_.write(slices.data);
  }
  shape.size.z += slices.size.z;
}

void NrrdWriter::commit() {
  if (!shape_ || shape_->size.z == 0)
    throw Error(fmt::format("{}: there is nothing to write; check that the source has frames",
                            output_.target().string()));
  if (output_.in_place()) {
    output_.write(header_for(*shape_));
    output_.write(shape_->data);
  } else {
    // A write that failed may have left part of a slice.
    const std::string header = header_for(*shape_);
    output_.trim(static_cast<i64>(header.size() + shape_->size.count() * bytes_per_voxel(shape_->type)));
    output_.rewrite_start(header);
  }
  output_.commit();
}

void write_nrrd(const std::filesystem::path& file, const Volume& volume) {
  NrrdWriter writer(file);
  writer.append(volume);
  writer.commit();
}

}  // namespace voxscope
