#pragma once

#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

#include "core/settings/launch_shape.hpp"
#include "gpu/image/planes.hpp"

namespace voxscope {

namespace kernels {
inline const NamedKernel kSmooth{"smooth", "filter", kTile};
inline const NamedKernel kSteady{"steady", "filter", kTile};
}  // namespace kernels

constexpr int kFilterSpan = 16;

/// A difference on the display's scale, in stored values.
VOXSCOPE_HD u32 stored_difference(u32 shown, WhiteLevel white) { return shown * white.value() / 255; }

/// A 3x3 binomial blur of one plane. A neighbour's pull fades out as it differs more, which keeps edges;
/// a sharp cut-off would turn noise into flicker.
template <class T>
struct SmoothSpan {
  static constexpr u32 kStrongestPull = 12;
  using Span = Pack<T, kFilterSpan>;
  using Row = Neighbours<T, kFilterSpan>;
  using Signed = std::conditional_t<sizeof(T) == 1, std::int16_t, int>;

  Planes<const T> from;
  Planes<T> to;
  WhiteLevel white;

  VOXSCOPE_HD void operator()(int span, int y, int channel) const {
    const int x = span * kFilterSpan;
    const DeviceView<const T> plane = from.channel[channel];
    const Row above(plane, x, greater(y - 1, 0));
    const Row own(plane, x, y);
    const Row below(plane, x, lesser(y + 1, plane.extent.y - 1));
    const auto edge = static_cast<Signed>(2 * stored_difference(kStrongestPull, white));
    T* target = to.channel[channel].row(y) + x;
#ifdef __CUDA_ARCH__
    (sizeof(T) == 1 ? in_halves(above, own, below, edge) : in_integers(above, own, below, edge))
        .store(target);
#else
    in_integers(above, own, below, edge).store(target);
#endif
  }

  VOXSCOPE_HD static Span in_integers(const Row& above, const Row& own, const Row& below, Signed edge) {
    Span result;
    VOXSCOPE_LANES
    for (int i = 0; i < kFilterSpan; ++i) {
      const auto pull = [&](const Span& neighbours) {
        const auto gap = static_cast<Signed>(neighbours.at[i] - own.centre.at[i]);
        const auto most = greater<Signed>(0, edge - greater<Signed>(gap, -gap));
        return clamped<Signed>(gap, -most, most);
      };
      const auto sides =
          static_cast<Signed>(pull(above.centre) + pull(own.left) + pull(own.right) + pull(below.centre));
      const auto corners =
          static_cast<Signed>(pull(above.left) + pull(above.right) + pull(below.left) + pull(below.right));
      result.at[i] = static_cast<T>(own.centre.at[i] + (static_cast<Signed>(2 * sides + corners + 8) >> 4));
    }
    return result;
  }

#ifdef __CUDA_ARCH__
  /// The same for bytes, two an instruction: half precision holds every value here exactly.
  __device__ static Span in_halves(const Row& above, const Row& own, const Row& below, int edge) {
    using Words = Pack<u32, sizeof(Span) / 4>;
    Words result{};
#pragma unroll
    for (int pair = 0; pair < kFilterSpan / 2; ++pair) {
      // A byte under the exponent 0x50 is the half 32 + byte / 32. In that unit the edge is less than 1.
      const auto halves = [pair](const Span& span) {
        return bits_as<__half2>(
            __byte_perm(bits_as<Words>(span).at[pair / 2], 0x50, pair % 2 == 0 ? 0x4140 : 0x4342));
      };
      const __half2 centre = halves(own.centre);
      const auto pull = [&](const Span& neighbours) {
        const __half2 gap = halves(neighbours) - centre;
        const __half2 most = __hsub2_sat(__float2half2_rn(static_cast<float>(edge) / 32), __habs2(gap));
        return __hmin2(__hmax2(gap, -most), most);
      };
      const __half2 sides = pull(above.centre) + pull(own.left) + pull(own.right) + pull(below.centre);
      const __half2 corners = pull(above.left) + pull(above.right) + pull(below.left) + pull(below.right);
      // Above 32 halves are whole units, so the sum rounds; the extra half unit makes ties go up.
      const __half2 moved =
          __hfma2(sides + sides + corners + __float2half2_rn(0.5F / 32), __float2half2_rn(1 / 16.0F), centre);
      result.at[pair / 2] |= __byte_perm(bits_as<u32>(moved), 0, pair % 2 == 0 ? 0x4420 : 0x2044);
    }
    return bits_as<Span>(result);
  }
#endif
};

/// Holds a span at its earlier values until it has changed by more than noise would: on average by the
/// dead band, or somewhere by far more. Merging would let even one stray pixel redraw its surroundings.
template <class T>
struct SteadySpan {
  static constexpr u32 kLoneChange = 5;
  using Span = Pack<T, kFilterSpan>;

  Planes<const T> fresh, held;
  Planes<T> to;
  u32 dead_band;
  WhiteLevel white;

  VOXSCOPE_HD void operator()(int span, int y) const {
    const int x = span * kFilterSpan;
    Span now[3];
    Span before[3];
    VOXSCOPE_UNROLL
    for (int c = 0; c < 3; ++c) {
      now[c] = Span::load(fresh.channel[c].row(y) + x);
      before[c] = Span::load(held.channel[c].row(y) + x);
    }
    const int pixels = lesser(kFilterSpan, fresh.size().width - x);
    u32 total = 0;
    u32 most = 0;
    VOXSCOPE_LANES
    for (int i = 0; i < kFilterSpan; ++i) {
      const T gap =
          greater(distance(now[0].at[i], before[0].at[i]),
                  greater(distance(now[1].at[i], before[1].at[i]), distance(now[2].at[i], before[2].at[i])));
      total += i < pixels ? gap : 0;
      most = greater<u32>(most, i < pixels ? gap : 0);
    }
    const u32 band = stored_difference(dead_band, white);
    const bool changed = total > band * kFilterSpan || most > band * kLoneChange;
    VOXSCOPE_UNROLL
    for (int c = 0; c < 3; ++c) {
      if (c >= to.count()) break;
      if (changed) before[c] = now[c];
      before[c].store(to.channel[c].row(y) + x);
    }
  }
};

}  // namespace voxscope
