#include "tests/engine/gpu_faults.hpp"

namespace voxscope::test {
namespace {

__global__ void write_to(int* address) { *address = 1; }

}  // namespace

void provoke_illegal_address() {
  write_to<<<1, 1>>>(nullptr);
  cudaDeviceSynchronize();
}

}  // namespace voxscope::test
