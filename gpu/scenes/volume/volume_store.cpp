#include "gpu/scenes/volume/volume_store.hpp"

namespace voxscope {
namespace {

std::vector<std::byte> every_nth(const Volume& volume, int step, Size3 size) {
  const std::size_t voxel = bytes_per_voxel(volume.type);
  std::vector<std::byte> kept;
  kept.reserve(size.count() * voxel);
  for (std::size_t index = 0; index < size.count(); ++index) {
    const auto first = volume.data.begin() +
                       index_in(volume.size, position_in(size, static_cast<int>(index)) * step) * voxel;
    kept.insert(kept.end(), first, first + voxel);
  }
  return kept;
}

}  // namespace

void VolumeStore::allocate(Size3 size, VoxelType type) {
  bytes_.resize(Size3{size.x * static_cast<int>(bytes_per_voxel(type)), size.y, size.z});
  values_ = {bytes_.view(), size, type};
}

void VolumeStore::load(const Volume& volume, int step) {
  const Size3 size{divide_up(volume.size.x, step), divide_up(volume.size.y, step),
                   divide_up(volume.size.z, step)};
  allocate(size, volume.type);
  const std::vector<std::byte> reduced = step > 1 ? every_nth(volume, step, size) : std::vector<std::byte>();
  upload(device_, bytes_, packed(step > 1 ? reduced.data() : volume.data.data(), bytes_.extent()));
  if (!volume.palette.empty())
    upload(device_, palette_, packed(volume.palette.data(), {static_cast<int>(volume.palette.size())}));
}

VoxelType stacked_type(const FramePlanes& frame) {
  if (frame.floats.data != nullptr) return VoxelType::F32;
  return is_eight_bit(frame.layout.format) ? VoxelType::U8 : VoxelType::U16;
}

void VolumeStore::stack(const FramePlanes& frame, int step, SliceRing ring, int missing) {
  const Size2 size{divide_up(frame.layout.size.width, step), divide_up(frame.layout.size.height, step)};
  allocate({size.width, size.height, ring.capacity}, stacked_type(frame));
  for (int age = 1; age <= missing; ++age)
    fill_bytes(device_, bytes_.view().slice(ring.slice_aged(age)), empty_byte(values_.type));

  const DeviceView<std::byte> slice = bytes_.view().slice(ring.newest);
  const std::size_t bytes = 2 * slice.extent.count();
  if (frame.floats.data != nullptr) {
    for_each(
        device_, kernels::kVolumeSlice, extent_of(size),
        SliceOfFloats{frame.floats, is_colour(frame.layout.format) ? 3 : 1, frame.layout.mirror, step, slice},
        bytes);
  } else {
    frame.channels->with_stored([&]<class T>(Planes<const T> planes) {
      for_each(device_, kernels::kVolumeSlice, extent_of(size), SliceOfPlanes<T>{planes, step, slice}, bytes);
    });
  }
  values_.size.z = ring.filled;
  values_.first_slice = ring.slice_aged(ring.filled - 1);
}

Volume VolumeStore::to_host() const {
  Volume volume{.size = values_.size, .type = values_.type, .is_picture_stack = true};
  const Size3 extent{bytes_.extent().x, values_.size.y, values_.size.z};
  volume.data.resize(extent.count());
  for (int z = 0; z < extent.z; ++z)
    copy(device_, packed(volume.data.data(), extent).slice(z), bytes_.view().slice(values_.slice_of(z)));
  device_.synchronise();
  return volume;
}

}  // namespace voxscope
