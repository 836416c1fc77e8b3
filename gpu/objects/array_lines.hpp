#pragma once

#include "gpu/objects/array.hpp"

namespace voxscope {

/// Gives each thread a piece of one line of an array. A GPU's lines run down, so that neighbouring threads
/// read neighbouring voxels; a CPU's run across.
struct ArrayLines {
  static constexpr int kBatch = 8;
  Size3 size;
  bool runs_down;
  int span;

  static ArrayLines of(Size3 size, bool on_gpu) { return {size, on_gpu, on_gpu ? 256 : size.x}; }

  Size3 threads() const {
    return runs_down ? Size3{size.x, divide_up(size.y, span), size.z}
                     : Size3{divide_up(size.x, span), size.y, size.z};
  }
  VOXSCOPE_HD Vec3i start_of(int column, int row, int z) const {
    return runs_down ? Vec3i{column, row * span, z} : Vec3i{column * span, row, z};
  }
  VOXSCOPE_HD int length_from(Vec3i start) const {
    return lesser(span, runs_down ? size.y - start.y : size.x - start.x);
  }

  /// A batch at once, to overlap the waits. A label that fits no 32 bits becomes the greatest.
  template <class To>
  VOXSCOPE_HD void load(const ArrayView& array, Vec3i start, int skipped, int valid,
                        To (&batch)[kBatch]) const {
    const i64 step = runs_down ? array.strides.y : array.strides.x;
    const std::byte* first = array.address(start) + skipped * step;
    with_voxel_type(array.type, [&]<class T>(T) {
      VOXSCOPE_UNROLL
      for (int i = 0; i < kBatch; ++i) {
        const T value = array.meaning(i < valid ? element<T>(first, i * step) : T{});
        if constexpr (std::is_same_v<To, double>) {
          batch[i] = static_cast<double>(value);
        } else if constexpr (std::is_integral_v<T>) {
          batch[i] = static_cast<u32>(lesser<u64>(static_cast<u64>(value), ~0U));
        } else {
          batch[i] = ~0U;
        }
      }
    });
  }

  /// Calls `visit` with the place and the label of each element of a thread's piece.
  template <class Visit>
  VOXSCOPE_HD void walk(const ArrayView& labels, Vec3i start, const Visit& visit) const {
    const int length = length_from(start);
    const Vec3i step{runs_down ? 0 : 1, runs_down ? 1 : 0, 0};
    for (int done = 0; done < length; done += kBatch) {
      u32 own[kBatch];
      load(labels, start, done, lesser(kBatch, length - done), own);
      VOXSCOPE_UNROLL
      for (int i = 0; i < kBatch; ++i)
        if (done + i < length) visit(start + step * (done + i), own[i]);
    }
  }
};

}  // namespace voxscope
