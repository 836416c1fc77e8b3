#include "gpu/device/cuda/graph_cache.hpp"

#include <algorithm>

namespace voxscope {
namespace {

constexpr std::size_t kMostGraphs = 16;

/// CUDA copies the arguments through `slot` during the call that is given the result.
cudaKernelNodeParams node_for(Launch& launch, void*& slot) {
  slot = launch.arguments.data();
  return {.func = const_cast<void*>(launch.function),
          .gridDim = to_dim3(launch.grid),
          .blockDim = to_dim3(launch.block),
          .sharedMemBytes = static_cast<u32>(launch.shared_bytes),
          .kernelParams = &slot};
}

/// Most work is a long chain of short kernels. With priority they do not queue behind the raycast's blocks,
/// which fill the gaps instead.
void put_first(cudaGraphNode_t node) {
  cudaKernelNodeAttrValue value{};
  check(cudaDeviceGetStreamPriorityRange(nullptr, &value.priority), "cudaDeviceGetStreamPriorityRange");
  check(cudaGraphKernelNodeSetAttribute(node, cudaKernelNodeAttributePriority, &value),
        "cudaGraphKernelNodeSetAttribute");
}

}  // namespace

GraphCache::Graph GraphCache::build(std::span<Launch> launches) {
  Graph graph{.launches = {launches.begin(), launches.end()}};
  cudaGraph_t definition = nullptr;
  check(cudaGraphCreate(&definition, 0), "cudaGraphCreate");
  graph.definition.reset(definition);
  std::vector<Lane> lanes(launches.size());
  std::ranges::transform(launches, lanes.begin(), &Launch::lane);
  const std::vector<std::vector<int>> predecessors = predecessors_in(lanes);
  for (Launch& launch : launches) {
    void* slot = nullptr;
    const cudaKernelNodeParams parameters = node_for(launch, slot);
    std::vector<cudaGraphNode_t> earlier;
    for (const int index : predecessors[graph.nodes.size()]) earlier.push_back(graph.nodes[index]);
    cudaGraphNode_t node = nullptr;
    check(cudaGraphAddKernelNode(&node, definition, earlier.data(), earlier.size(), &parameters),
          launch.kernel->name, launch.kernel->stage);
    graph.nodes.push_back(node);
    if (launch.lane != Lane::Both && launch.kernel->duty != Duty::Filler) put_first(node);
  }
  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiate(&executable, definition, cudaGraphInstantiateFlagUseNodePriority),
        "cudaGraphInstantiate");
  graph.executable.reset(executable);
  return graph;
}

void GraphCache::replay(std::span<Launch> launches, cudaStream_t stream) {
  const auto known = std::ranges::find_if(graphs_, [&](const Graph& graph) {
    return std::ranges::equal(graph.launches, launches, [](const Launch& a, const Launch& b) {
      return a.function == b.function && a.lane == b.lane;
    });
  });
  if (known == graphs_.end()) {
    graphs_.push_front(build(launches));
    if (graphs_.size() > kMostGraphs) graphs_.pop_back();
  } else {
    graphs_.splice(graphs_.begin(), graphs_, known);
  }

  Graph& graph = graphs_.front();
  for (std::size_t i = 0; i < launches.size(); ++i) {
    if (launches[i] == graph.launches[i]) continue;
    void* slot = nullptr;
    const cudaKernelNodeParams parameters = node_for(launches[i], slot);
    check(cudaGraphExecKernelNodeSetParams(graph.executable.get(), graph.nodes[i], &parameters),
          launches[i].kernel->name, launches[i].kernel->stage);
    graph.launches[i] = launches[i];
  }
  check(cudaGraphLaunch(graph.executable.get(), stream), "cudaGraphLaunch");
}

}  // namespace voxscope
