#pragma once

#include "gpu/device/device.hpp"
#include "gpu/scenes/figures/cells.hpp"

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

  DeviceView<const Sighting> sightings;
  DeviceView<Node> nodes;
  DeviceView<int> squares;
  int sweeps;
  int relaxation;  ///< In 1 / 32768.

  /// Enough sweeps for a figure of any width that the stage has the depth for.
  static Inflation of(DeviceView<const Sighting> sightings, DeviceView<Node> nodes, DeviceView<int> squares) {
    const int sweeps = 8 + 3 * lesser(sightings.extent.x, 2 * sightings.extent.y) / 5;
    // Young's optimum for a square of that side, 2 / (1 + pi / side).
    return {sightings, nodes, squares, sweeps, static_cast<int>(i64{65536} * 7 * sweeps / (7 * sweeps + 22))};
  }

  VOXSCOPE_HD void prepare(int x, int y) const {
    const u32 label = sightings(x, y).label;
    const auto joins = [&](int dx, int dy) {
      return sightings.extent.contains({x + dx, y + dy, 0}) && sightings(x + dx, y + dy).label == label ? 1U
                                                                                                        : 0U;
    };
    const u32 links = joins(-1, 0) | joins(1, 0) << 1 | joins(0, -1) << 2 | joins(0, 1) << 3;
    // The outline is half a cell away, so it pulls twice as hard as a neighbour.
    const int diagonal = (y == 0 ? 6 : 8) - count_bits(links);
    nodes(x, y) = {static_cast<u16>(label != 0 ? relaxation / diagonal : 0), static_cast<u8>(diagonal),
                   static_cast<u8>(links)};
    squares(x, y) = 0;
  }

  VOXSCOPE_HD void relax(int x, int y) const {
    const auto node = Pack<Node, 1>::load(&nodes(x, y)).at[0];
    if (node.gain == 0) return;
    int* own = &squares(x, y);
    const auto row = static_cast<int>(squares.pitch / sizeof(int));
    const auto pull = [&](u32 link, int offset) { return (node.links & link) != 0 ? own[offset] : 0; };
    const int residue = 4 * SettleCell::kSquareOne + pull(1, -1) + pull(2, 1) + pull(4, -row) + pull(8, row) -
                        node.diagonal * *own;
    *own += static_cast<int>((i64{residue} * node.gain + 16384) >> 15);
  }
};

void inflate(Device& device, const Inflation& job);
void inflate_on_gpu(Device& device, const Inflation& job);

}  // namespace voxscope
