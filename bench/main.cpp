#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <nlohmann/json.hpp>

#include "bench/benchmarks.hpp"

namespace voxscope::bench {
namespace {

/// Returns the GPU's name.
std::string run_on_gpu(Results& results, const Inputs& inputs, const BlockShapes& blocks,
                       int endurance_frames) {
  std::unique_ptr<Device> device;
  try {
    device = make_cuda_device();
  } catch (const DeviceError& error) {
    fmt::print(stderr, "Only the CPU backend is timed: {}\n", error.what());
    return "CPU";
  }
  device->launches().set_shapes(blocks);
  if constexpr (kHasCuda) {
    bench_labeling(results, *device, inputs);
    bench_objects(results, *device);
    bench_voxels(results, *device, inputs);
    bench_oct(results, *device);
    bench_frames(results, *device, inputs);
    bench_jpeg(results, *device, inputs);
    bench_depth(results, *device);
    bench_networks(results, *device);
    bench_people(results, *device, inputs);
    if (endurance_frames > 0) bench_endurance(results, *device, inputs, endurance_frames);
  }
  return device->info().name;
}

void print_json(const std::string& device, const Results& results) {
  nlohmann::ordered_json report{{"device", device}, {"results", nlohmann::json::array()}};
  for (const Result& result : results.all()) {
    report["results"].push_back({{"name", result.name},
                                 {"median_us", result.median_us},
                                 {"correct", result.correct},
                                 {"note", result.note}});
  }
  fmt::print("{}\n", report.dump(2));
}

int run(int argc, char** argv) {
  Results results;
  std::string label_photo;
  std::string voxel_photo;
  std::string person_photo = "/usr/lib/python3/dist-packages/skimage/data/astronaut.png";
  int endurance_frames = 0;
  bool json = false;
  std::vector<std::tuple<std::string, int, int, int>> shapes;
  CLI::App app(
      "Times voxscope's stages beside their peers, and checks every result. Exits 1 if one is wrong.");
  app.add_option("--label-photo", label_photo, "The photograph to label; generated if absent")
      ->check(CLI::ExistingFile);
  app.add_option("--voxel-photo", voxel_photo, "The photograph to make scenes of; generated if absent")
      ->check(CLI::ExistingFile);
  app.add_option("--person-photo", person_photo,
                 "A portrait of one person; scikit-image's astronaut if absent")
      ->check(CLI::ExistingFile);
  app.add_option("--only", results.only, "Run the benchmarks whose name contains this, and their peers");
  app.add_option("--repeats", results.repeats, "Timed runs of each, after warm-up")
      ->check(CLI::Range(1, 100000));
  app.add_option("--block", shapes, "A kernel and the x, y and z of the block to launch it with");
  app.add_option("--endurance", endurance_frames, "Also watch memory over this many frames")
      ->check(CLI::Range(1000, 100000000));
  app.add_flag("--launches", results.launches, "Also print each kernel's time, on standard error");
  app.add_flag("!--no-peers", results.peers, "Leave out NanoVDB, NPP and cuFFT, which are slow to set up");
  app.add_flag("--json", json, "Print JSON in place of a table");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }

  BlockShapes blocks;
  for (const auto& [name, x, y, z] : shapes) {
    if (const auto reason = refusal(kernel_named(name), blocks[name] = {x, y, z})) throw Error(*reason);
  }
  const Inputs inputs(label_photo, voxel_photo, person_photo);
  const std::string device = run_on_gpu(results, inputs, blocks, endurance_frames);
  bench_cpu(results, inputs);
  if (json) {
    print_json(device, results);
  } else {
    fmt::print("{}\n", device);
    for (const Result& result : results.all()) fmt::print("{}\n", line_of(result));
  }
  return std::ranges::all_of(
             results.all(),
             [](const Result& result) { return result.correct || result.name.starts_with("peer/"); })
             ? 0
             : 1;
}

}  // namespace
}  // namespace voxscope::bench

int main(int argc, char** argv) {
  try {
    return voxscope::bench::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "voxscope-bench: %s\n", error.what());
    return 1;
  }
}
