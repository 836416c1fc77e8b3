#pragma once

#include "bench/inputs.hpp"
#include "bench/results.hpp"
#include "gpu/device/device.hpp"

namespace voxscope::bench {

void bench_cpu(Results& results, const Inputs& inputs);

// On the GPU:
void bench_labeling(Results& results, Device& device, const Inputs& inputs);
void bench_voxels(Results& results, Device& device, const Inputs& inputs);
void bench_oct(Results& results, Device& device);
void bench_objects(Results& results, Device& device);
void bench_depth(Results& results, Device& device);
void bench_networks(Results& results, Device& device);
void bench_people(Results& results, Device& device, const Inputs& inputs);
void bench_jpeg(Results& results, Device& device, const Inputs& inputs);
void bench_frames(Results& results, Device& device, const Inputs& inputs);
/// Runs many small frames, and checks that neither host nor device memory grows.
void bench_endurance(Results& results, Device& device, const Inputs& inputs, int frames);

}  // namespace voxscope::bench
