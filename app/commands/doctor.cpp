#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/commands/commands.hpp"
#include "app/engine/json_file.hpp"
#include "app/engine/platform.hpp"
#include "app/engine/tuning_file.hpp"
#include "app/setup/console.hpp"
#include "app/sources/cameras.hpp"
#include "app/window/gl_probe.hpp"
#include "gpu/reference/self_test.hpp"

namespace voxscope {
namespace {

// What a machine lacks is skipped, with the remedy. Only what it has and gets wrong fails.
constexpr std::string_view kPass = "pass", kFail = "fail", kSkip = "skip";

struct Check {
  std::string name;
  std::string_view status;
  std::string detail;
};
using Checks = std::vector<Check>;

std::string cuda_version(int number) { return fmt::format("CUDA {}.{}", number / 1000, number % 1000 / 10); }

/// Returns the device that the other commands would use.
std::unique_ptr<Device> check_gpu(BackendChoice backend, Checks& checks) {
  std::string absence = "--backend cpu was given";
  try {
    if (backend != BackendChoice::Cpu) {
      std::unique_ptr<Device> gpu = make_cuda_device();
      const DeviceInfo& info = gpu->info();
      checks.push_back({"driver", kPass, "supports " + cuda_version(info.driver_version)});
      checks.push_back({"runtime", kPass, cuda_version(info.runtime_version)});
      checks.push_back(
          {"gpu", kPass,
           fmt::format(
               "{}, sm_{}, {} multiprocessors, {} MiB at {:.0f} GB/s; blocks of up to {} threads and {}",
               info.name, info.compute_capability, info.multiprocessors, info.memory_bytes >> 20,
               info.bandwidth_gb_s, info.limits.threads, shape_text(info.limits.block))});
      return gpu;
    }
  } catch (const Error& error) {
    absence = error.what();
  }
  std::unique_ptr<Device> cpu = make_cpu_device();
  checks.push_back({"driver", backend == BackendChoice::Cuda ? kFail : kSkip, absence});
  checks.push_back({"runtime", kSkip, kHasCuda ? "built in, and not in use" : "this build has no CUDA"});
  checks.push_back(
      {"gpu", kSkip, fmt::format("the CPU backend is used, with {} threads", cpu->info().threads)});
  return cpu;
}

void check_display(Device& device, Checks& checks) {
  const GlProbe probe = probe_gl(device);
  const bool has_gl = !probe.renderer.empty();
  checks.push_back(
      {"opengl", has_gl ? kPass : kSkip, has_gl ? probe.renderer + ", " + probe.version : probe.reason});
  if (probe.reason.empty()) {
    checks.push_back({"interop", kPass, "kernels write OpenGL's pixel buffer"});
  } else {
    checks.push_back({"interop", kSkip, has_gl ? probe.reason : "it needs OpenGL"});
  }
}

void check_cameras(Checks& checks) {
  const std::vector<CameraDevice> cameras = list_cameras();
  if (cameras.empty())
    checks.push_back({"cameras", kSkip, "none was found; plug one in, or use a file or \"demo\""});
  for (const CameraDevice& camera : cameras) {
    const bool usable = camera.problem.empty();
    checks.push_back(
        {fmt::format("camera:{}", camera.number), usable ? kPass : kSkip,
         usable ? fmt::format("{}, {} modes", camera.name, camera.modes.size()) : camera.problem});
  }
}

void check_tuning(Checks& checks) {
  std::vector<Problem> problems;
  const std::size_t entries = read_tuning(tuning_file(), problems).size();
  for (const Problem& problem : problems) checks.push_back({"tuning", kSkip, problem.text()});
  if (entries > 0)
    checks.push_back({"tuning", kPass, fmt::format("{} entries in {}", entries, tuning_file().string())});
}

}  // namespace

int run_doctor(BackendChoice backend, bool json) {
  Checks checks;
  const std::unique_ptr<Device> device = check_gpu(backend, checks);
  check_display(*device, checks);
  check_cameras(checks);
  check_tuning(checks);
  for (const SelfTest& test : run_self_tests(*device))
    checks.push_back({std::string(test.name), test.passed ? kPass : kFail, test.detail});

  const auto failures = std::ranges::count(checks, kFail, &Check::status);
  const std::string_view backend_name = device->is_cuda() ? "cuda" : "cpu";
  Json list = Json::array();
  std::string text;
  for (const Check& check : checks) {
    list.push_back({{"name", check.name}, {"status", check.status}, {"detail", check.detail}});
    text += fmt::format("{}  {:<20} {}\n", check.status, check.name, check.detail);
  }
  text += failures == 0 ? fmt::format("\nvoxscope works here, on the {} backend.\n", backend_name)
                        : fmt::format("\n{} of these checks failed.\n", failures);
  print_result(json ? json_text({{"ok", failures == 0}, {"backend", backend_name}, {"checks", list}}) : text);
  return failures == 0 ? 0 : 1;
}

}  // namespace voxscope
