#include "app/engine/depth_mismatches.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include <fmt/core.h>

namespace voxscope {
namespace {

template <class T>
float stored(const std::byte* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return static_cast<float>(value);
}

/// The grey value or the green one. 0 outside the frame.
float value_at(const FrameView& frame, int x, int y) {
  if (!whole(frame.size).contains(x, y)) return 0;
  const int pixel = bytes_per_pixel(frame.format);
  const std::byte* at = frame.data + y * frame.pitch + x * pixel + (is_colour(frame.format) ? pixel / 3 : 0);
  if (is_float(frame.format)) return stored<float>(at);
  return is_eight_bit(frame.format) ? stored<u8>(at) : stored<u16>(at);
}

bool has_readings(const FrameView& depth) {
  for (int y = 0; y < depth.size.height; ++y)
    for (int x = 0; x < depth.size.width; ++x)
      if (const float value = value_at(depth, x, y); value > 0 && std::isfinite(value)) return true;
  return false;
}

std::vector<float> corrected_row(const FrameView& frame, const Remap* remap, int y) {
  std::vector<float> row(frame.size.width);
  for (int x = 0; x < frame.size.width; ++x) {
    const Vec2i from = remap != nullptr ? (*remap)(x, y) : Vec2i{x * kRemapOne, y * kRemapOne};
    row[x] = value_at(frame, (from.x + kRemapOne / 2) / kRemapOne, (from.y + kRemapOne / 2) / kRemapOne);
  }
  return row;
}

/// How many of a few hundred pieces of the left image's rows are found further left in the right one.
int matching_pieces(const FrameView& left, const FrameView& right, const CameraModel& camera) {
  constexpr int kRows = 16, kPieces = 16, kLength = 32;
  constexpr float kLeastCorrelation = 0.95F;
  const int width = left.size.width;
  int found = 0;
  for (int row = 0; row < kRows && width > 2 * kLength; ++row) {
    const int y = (2 * row + 1) * left.size.height / (2 * kRows);
    std::array rows{corrected_row(left, camera.remaps[0].get(), y),
                    corrected_row(right, camera.remaps[1].get(), y)};
    // Slopes over two pixels, since any two smooth ramps correlate.
    for (std::vector<float>& values : rows)
      std::transform(values.begin(), values.end() - 2, values.begin() + 2, values.begin(), std::minus{});
    const auto product = [](const float* one, const float* other) {
      return std::inner_product(one, one + kLength, other, 0.0F);
    };
    for (int piece = 1; piece <= kPieces; ++piece) {
      const int x = piece * (width - kLength - 2) / kPieces;
      const float* own = rows[0].data() + x;
      for (int shift = 1; shift <= lesser(x, camera.disparities); ++shift) {
        const float* other = rows[1].data() + x - shift;
        if (product(own, other) > kLeastCorrelation * std::sqrt(product(own, own) * product(other, other))) {
          ++found;
          break;
        }
      }
    }
  }
  return found;
}

Problem warning(std::string stage, std::string explanation, std::string remedy) {
  return {Severity::Warning, std::move(stage), {}, {}, std::move(explanation), std::move(remedy)};
}

}  // namespace

std::vector<Problem> depth_mismatches(const Settings& settings, const Calibration* calibration,
                                      const FrameSet& frames) {
  if (!gives_depth(frames, settings) || frames.colour.view.on_gpu) return {};
  CameraModel camera;
  try {
    camera = camera_of(frames, settings.depth, calibration);
  } catch (const Error&) {
    return {};  // The work on the frame fails with it.
  }
  std::vector<Problem> problems;
  if (camera.is_assumed) {
    problems.push_back(warning("depth", "sizes are approximate, since the camera is not calibrated",
                               frames.right ? "give --calibration, or --intrinsics and --baseline"
                                            : "give --calibration or --intrinsics"));
    problems.back().severity = Severity::Note;
  }
  if (frames.depth || !frames.right) {
    if (!has_readings((frames.depth ? frames.depth : frames.colour).view))
      problems.push_back(warning("depth", "the depth image is all zero, which means no reading",
                                 "check that the sensor is uncovered and within its range"));
    return problems;
  }
  if (camera.baseline_m > 2 && !settings.depth.baseline) {
    problems.push_back(
        warning("depth",
                fmt::format("the calibration puts the eyes {:.4g} m apart, so its unit may be another",
                            camera.baseline_m),
                "give --baseline"));
  }
  const FrameView &left = frames.colour.view, &right = frames.right.view;
  if (matching_pieces(right, left, camera) > 2 * matching_pieces(left, right, camera) + 4)
    problems.push_back(warning("depth", "the eyes seem to be swapped",
                               settings.file.swap_eyes ? "leave out --swap-eyes" : "give --swap-eyes"));
  return problems;
}

std::vector<Problem> world_news(const WorldReport& before, const WorldReport& now, const Settings& settings) {
  std::vector<Problem> problems;
  if (now.is_lost && !before.is_lost) {
    const std::string& poses = settings.world.poses_file;
    problems.push_back(
        poses.empty()
            ? warning("world", "tracking is lost, and nothing is fused until it is found",
                      "point the camera at what has been scanned")
            : warning("world", poses + " has no pose for the time of some frames, which are not fused", ""));
  }
  if (now.is_full && !before.is_full)
    problems.push_back(warning("world",
                               "the world has reached its memory budget; it is kept, and grows no further",
                               "raise --world-memory or --voxel-size"));
  return problems;
}

}  // namespace voxscope
