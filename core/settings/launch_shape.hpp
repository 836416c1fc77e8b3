#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/geometry.hpp"

namespace voxscope {

/// Block shapes by kernel name.
using BlockShapes = std::map<std::string, Size3, std::less<>>;

/// What a device allows a block. The defaults are common to all CUDA devices.
struct LaunchLimits {
  int threads = 1024;
  Size3 block{1024, 1024, 64};
};

/// A kernel's place in the work of a frame.
enum class Duty {
  Chain,   ///< One of many short ones that wait for each other.
  Filler,  ///< A long one, whose blocks fill the gaps in the chain.
  Search,  ///< It looks for people or their parts, on few of the frames.
};

/// A kernel as users name it.
struct Kernel {
  std::string_view name;
  std::string_view stage;
  Size3 block;                    ///< The default shape.
  std::span<const Size3> only{};  ///< The shapes that it supports. Empty: any.
  Duty duty = Duty::Chain;
};

/// Declares a kernel, beside its body. `--block`, tuning files and the Launches panel then know it.
struct NamedKernel : Kernel {
  NamedKernel(std::string_view own_name, std::string_view own_stage, Size3 shape,
              std::span<const Size3> shapes = {}, Duty own_duty = Duty::Chain);
  NamedKernel(const NamedKernel&) = delete;
  NamedKernel& operator=(const NamedKernel&) = delete;
};

namespace kernels {
inline constexpr Size3 kLine{256};
inline constexpr Size3 kTile{32, 8};
/// For kernels whose warps work together on one row.
inline constexpr std::array<Size3, 5> kWarpRows{{{32, 1}, {32, 2}, {32, 4}, {32, 8}, {32, 16}}};
inline constexpr std::array<Size3, 1> kOneLine{kLine};
}  // namespace kernels

/// A stage's place in the order that they run.
int stage_rank(std::string_view stage);
/// Every kernel, stage by stage.
std::span<const Kernel* const> all_kernels();
/// Throws an Error that lists the names if there is no such kernel.
const Kernel& kernel_named(std::string_view name);
/// The shapes that the Launches panel offers and `tune` tries.
std::span<const Size3> offered_shapes(const Kernel& kernel);

/// Why `block` cannot launch, with value, limit and a shape that works; nothing if it can.
/// `kernel_threads` is the compiled kernel's own limit, which its registers may lower.
std::optional<std::string> refusal(const Kernel& kernel, Size3 block, const LaunchLimits& limits = {},
                                   int kernel_threads = 1024);

/// "16x16", or "16x16x4" where z is not 1.
std::string shape_text(Size3 shape);

}  // namespace voxscope
