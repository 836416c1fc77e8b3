#pragma once

#include <list>
#include <span>
#include <vector>

#include "core/settings/launch_shape.hpp"
#include "gpu/device/cuda/check.hpp"
#include "gpu/device/launch_log.hpp"

namespace voxscope {

/// A validated launch that waits in the queue.
struct Launch {
  const Kernel* kernel = nullptr;
  const void* function = nullptr;
  Size3 grid, block;
  std::size_t shared_bytes = 0;
  std::size_t bytes = 0;
  std::vector<std::byte> arguments;
  Lane lane = Lane::Both;

  bool operator==(const Launch&) const = default;
};

inline dim3 to_dim3(Size3 size) {
  return {static_cast<u32>(size.x), static_cast<u32>(size.y), static_cast<u32>(size.z)};
}

/// Replays sequences of launches as CUDA graphs.
///
/// A sequence of kernels that has run before reuses its graph, and only the nodes whose shape or
/// arguments differ are updated. So stages pass plain arguments and know nothing of graphs.
class GraphCache {
 public:
  void replay(std::span<Launch> launches, cudaStream_t stream);

 private:
  struct Graph {
    std::vector<Launch> launches;
    std::vector<cudaGraphNode_t> nodes;
    CudaOwner<cudaGraph_t, cudaGraphDestroy> definition;
    CudaOwner<cudaGraphExec_t, cudaGraphExecDestroy> executable;
  };

  static Graph build(std::span<Launch> launches);

  std::list<Graph> graphs_;  ///< The latest used first.
};

}  // namespace voxscope
