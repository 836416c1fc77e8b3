#pragma once

#include "gpu/device/device.hpp"
#include "gpu/scenes/figures/sightings.hpp"

namespace voxscope {

namespace kernels {
inline constexpr std::array<Size3, 1> kOneSquare{{{32, 32}}};
inline const NamedKernel kFiguresInflate{"figures.inflate", "scene", kOneSquare[0], kOneSquare};
}  // namespace kernels

/// Solves Poisson's equation, with a Laplacian of -4 and zero on each segment's outline, by red-black
/// over-relaxation in integers. The solution's square root turns a disc into a sphere.
///
/// The frame's bottom edge is no outline, so a body that it cuts stays whole down to the floor.
struct Inflation {
  /// A cell's equation.
  struct alignas(4) Node {
    u16 gain;  ///< The relaxation over the diagonal, in 1 / 32768. 0: the cell is empty.
    u8 diagonal;
    u8 links;  ///< To the left, right, below and above.
  };

  /// Each slice is a problem of its own.
  DeviceView<const u32> regions;  ///< Labels.
  DeviceView<Node> nodes;
  DeviceView<int> squares;  ///< Undefined outside the regions.
  u32 open_sided = 0;       ///< A bit for each slice in which the frame's sides are no outline either.

  struct Plan {
    int sweeps;
    int relaxation;  ///< In 1 / 32768.
  };

  /// Enough sweeps for regions within a box of that size, or for the widest that the stage has the depth for.
  VOXSCOPE_HD Plan plan_for(Size2 box) const {
    const int widest = 3 * lesser(regions.extent.x, 2 * regions.extent.y) / 5;
    const int sweeps = 8 + lesser(lesser(box.width, 2 * box.height), widest);
    // Young's optimum for a square of that side, 2 / (1 + pi / side).
    return {sweeps, static_cast<int>(i64{65536} * 7 * sweeps / (7 * sweeps + 22))};
  }

  VOXSCOPE_HD void prepare(int x, int y, int z, int relaxation) const {
    const u32 label = regions(x, y, z);
    const auto joins = [&](int dx, int dy) {
      return regions.extent.contains({x + dx, y + dy, 0}) && regions(x + dx, y + dy, z) == label ? 1U : 0U;
    };
    const u32 links = joins(-1, 0) | joins(1, 0) << 1 | joins(0, -1) << 2 | joins(0, 1) << 3;
    // The outline is half a cell away, so it pulls twice as hard as a neighbour.
    const bool is_cut = (open_sided >> z & 1) != 0 && (x == 0 || x == regions.extent.x - 1);
    const int diagonal = 8 - (y == 0 ? 2 : 0) - (is_cut ? 2 : 0) - count_bits(links);
    nodes(x, y, z) = {static_cast<u16>(label != 0 ? relaxation / diagonal : 0), static_cast<u8>(diagonal),
                      static_cast<u8>(links)};
    squares(x, y, z) = 0;
  }

  VOXSCOPE_HD void relax(int x, int y, int z) const {
    const auto node = Pack<Node, 1>::load(&nodes(x, y, z)).at[0];
    if (node.gain == 0) return;
    int* own = &squares(x, y, z);
    const auto row = static_cast<int>(squares.pitch / sizeof(int));
    const auto pull = [&](u32 link, int offset) { return (node.links & link) != 0 ? own[offset] : 0; };
    const int residue =
        4 * kSquareOne + pull(1, -1) + pull(2, 1) + pull(4, -row) + pull(8, row) - node.diagonal * *own;
    *own += static_cast<int>((i64{residue} * node.gain + 16384) >> 15);
  }
};

void inflate(Device& device, const Inflation& job);
void inflate_on_gpu(Device& device, const Inflation& job);

}  // namespace voxscope
