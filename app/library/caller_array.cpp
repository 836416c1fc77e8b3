#include "app/library/caller_array.hpp"

#include "app/library/boundary.hpp"

#include <array>
#include <bit>

namespace voxscope {
namespace {

VoxelType type_of(const voxscope_array& array) {
  const int code = array.type_code, bits = array.type_bits;
  if (array.type_lanes == 1 && code == VOXSCOPE_BOOL && bits == 8) return VoxelType::U8;
  if (array.type_lanes == 1 && code == VOXSCOPE_FLOAT && (bits == 32 || bits == 64))
    return bits == 32 ? VoxelType::F32 : VoxelType::F64;
  if (array.type_lanes != 1 || code > VOXSCOPE_UINT || !std::has_single_bit(array.type_bits) || bits < 8 ||
      bits > 64)
    throw Error("its elements must be bool, integers of 8 to 64 bits, or floats of 32 or 64");
  return static_cast<VoxelType>(2 * (std::countr_zero(array.type_bits) - 3) + (code == VOXSCOPE_INT ? 1 : 0));
}

ArrayView view_of(const voxscope_array& array) {
  const int count = array.dimensions;
  if (count != 2 && count != 3) throw Error(fmt::format("it has {} dimensions, and must have 2 or 3", count));
  const VoxelType type = type_of(array);
  const auto element_bytes = static_cast<i64>(bytes_per_voxel(type));
  std::array<int, 3> sides{1, 1, 1};
  std::array<i64, 3> strides{};
  i64 packed_stride = 1;
  for (int axis = 0; axis < count; ++axis) {
    const i64 side = given(array.shape, "its shape")[count - 1 - axis];
    if (side < 0 || side > 65535)
      throw Error(fmt::format("a side of {} is outside the limit of 0 to 65535", side));
    sides.at(axis) = static_cast<int>(side);
    strides.at(axis) =
        (array.strides != nullptr ? array.strides[count - 1 - axis] : packed_stride) * element_bytes;
    packed_stride *= side;
  }
  const std::byte* data =
      packed_stride > 0 ? static_cast<const std::byte*>(given(array.data, "its data")) + array.byte_offset
                        : nullptr;
  if (reinterpret_cast<std::uintptr_t>(data) % element_bytes != 0)
    throw Error("its elements are not aligned");
  return {data,
          {sides[0], sides[1], sides[2]},
          {strides[0], strides[1], strides[2]},
          type,
          array.type_code == VOXSCOPE_BOOL};
}

}  // namespace

CallerArray::CallerArray(const voxscope_array* array, const char* own_name) : name(own_name) {
  constexpr int kPinned = 3, kManaged = 13;  // DLPack's.
  const int device = given(array, name)->device_type;
  try {
    on_gpu = device == VOXSCOPE_ON_GPU || device == kManaged;
    if (on_gpu ? array->device_id != 0 : device != VOXSCOPE_ON_HOST && device != kPinned)
      throw Error("it must be on the host or on the first CUDA device, which CUDA_VISIBLE_DEVICES chooses");
    view = view_of(*array);
    dimensions = array->dimensions;
  } catch (const Error& error) {
    throw StatusError(VOXSCOPE_BAD_ARGUMENT, fmt::format("{}: {}", name, error.what()));
  }
}

u32* CallerArray::as_labels(Size3 size) const {
  const auto follows = [&](int axis, i64 elements) {
    return size.vec()[axis] == 1 || view.strides[axis] == 4 * elements;
  };
  const bool is_packed =
      size.count() == 0 || (follows(0, 1) && follows(1, size.x) && follows(2, i64{size.x} * size.y));
  if (view.size != size || !is_packed || (view.type != VoxelType::U32 && view.type != VoxelType::I32))
    throw StatusError(VOXSCOPE_BAD_ARGUMENT, fmt::format("{}: it must be {}x{}x{} packed 32-bit integers",
                                                         name, size.z, size.y, size.x));
  return reinterpret_cast<u32*>(const_cast<std::byte*>(view.data));
}

}  // namespace voxscope
