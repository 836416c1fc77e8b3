#include "core/settings/launch_shape.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/base/error.hpp"

namespace voxscope {
namespace {

constexpr std::array<Size3, 6> kLines{{{32}, {64}, {128}, {256}, {512}, {1024}}};
constexpr std::array<Size3, 16> kTiles{{{4, 8},
                                        {4, 16},
                                        {8, 4},
                                        {8, 8},
                                        {8, 16},
                                        {8, 32},
                                        {16, 4},
                                        {16, 8},
                                        {16, 16},
                                        {32, 2},
                                        {32, 4},
                                        {32, 8},
                                        {32, 16},
                                        {64, 2},
                                        {64, 4},
                                        {128, 2}}};

/// The nearest shape within the limits. Depth goes first, as pictures have none.
Size3 shrunk(Size3 block, const LaunchLimits& limits, int threads) {
  block.x = clamped(block.x, 1, lesser(limits.block.x, threads));
  block.y = clamped(block.y, 1, lesser(limits.block.y, threads / block.x));
  block.z = clamped(block.z, 1, lesser(limits.block.z, threads / (block.x * block.y)));
  return block;
}

std::optional<std::string> broken_limit(Size3 block, const LaunchLimits& limits, int kernel_threads) {
  if (block.x < 1 || block.y < 1 || block.z < 1) return "has no threads; each side needs at least 1";
  const double threads = 1.0 * block.x * block.y * block.z;
  if (threads > limits.threads)
    return fmt::format("is {:.0f} threads; this GPU allows {} a block", threads, limits.threads);
  for (int axis = 0; axis < 3; ++axis) {
    if (block.vec()[axis] > limits.block.vec()[axis]) {
      return fmt::format("is {} threads along {}; this GPU allows {}", block.vec()[axis], "xyz"[axis],
                         limits.block.vec()[axis]);
    }
  }
  if (threads > kernel_threads) {
    return fmt::format("is {:.0f} threads; this kernel's registers allow {} a block", threads,
                       kernel_threads);
  }
  return std::nullopt;
}

std::vector<const Kernel*>& declared_kernels() {
  static std::vector<const Kernel*> kernels;
  return kernels;
}

}  // namespace

NamedKernel::NamedKernel(std::string_view own_name, std::string_view own_stage, Size3 shape,
                         std::span<const Size3> shapes, Duty own_duty)
    : Kernel{own_name, own_stage, shape, shapes, own_duty} {
  const auto order = [](const Kernel* kernel) { return std::pair(stage_rank(kernel->stage), kernel->name); };
  std::vector<const Kernel*>& kernels = declared_kernels();
  kernels.insert(std::ranges::upper_bound(kernels, order(this), {}, order), this);
}

int stage_rank(std::string_view stage) {
  constexpr auto kStages = std::to_array<std::string_view>(
      {"clear",       "oct",           "rectify",        "split",         "stereo",
       "depth",       "filter",        "pose_detection", "pose_landmark", "face_landmark",
       "hand_recrop", "hand_landmark", "mask",           "label",         "basins",
       "merge",       "measure",       "world",          "scene",         "octree",
       "raycast",     "picture"});
  return static_cast<int>(std::ranges::find(kStages, stage) - kStages.begin());
}

std::span<const Kernel* const> all_kernels() { return declared_kernels(); }

const Kernel& kernel_named(std::string_view name) {
  std::string names;
  for (const Kernel* kernel : all_kernels()) {
    if (kernel->name == name) return *kernel;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", kernel->name);
  }
  // What follows a colon may be a URL's password.
  throw Error(
      fmt::format("there is no kernel \"{}\"; the kernels are {}", name.substr(0, name.find(':')), names));
}

std::span<const Size3> offered_shapes(const Kernel& kernel) {
  if (!kernel.only.empty()) return kernel.only;
  if (kernel.block.y == 1) return kLines;
  return kTiles;
}

std::optional<std::string> refusal(const Kernel& kernel, Size3 block, const LaunchLimits& limits,
                                   int kernel_threads) {
  if (const auto reason = broken_limit(block, limits, kernel_threads)) {
    const Size3 works =
        kernel.only.empty() ? shrunk(block, limits, lesser(limits.threads, kernel_threads)) : kernel.block;
    return fmt::format("{} {}; try {}", shape_text(block), *reason, shape_text(works));
  }
  if (kernel.only.empty() || std::ranges::count(kernel.only, block) > 0) return std::nullopt;
  std::string shapes;
  for (const Size3 shape : kernel.only) shapes += (shapes.empty() ? "" : ", ") + shape_text(shape);
  return fmt::format("{} does not suit {}, whose threads work together in {}; try {}", shape_text(block),
                     kernel.name, shapes, shape_text(kernel.block));
}

std::string shape_text(Size3 shape) {
  return fmt::format("{}x{}", shape.x, shape.y) + (shape.z == 1 ? "" : fmt::format("x{}", shape.z));
}

}  // namespace voxscope
