#include "app/engine/mismatches.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "gpu/adapt/float_values.hpp"

namespace voxscope {
namespace {

void check_floats(std::vector<Problem>& problems, const InputSettings& input, const FrameView& frame) {
  FloatValues values;
  values.add(frame);
  const auto [range, are_whole] = values;
  const Range<float> kept = input.floats();
  if (range.low >= input.unclipped_floats().low && range.high <= input.unclipped_floats().high) return;
  problems.push_back(
      warning("settings",
              fmt::format("the frame's values run from {} to {}, and are clipped to {}:{}", range.low,
                          range.high, kept.low, kept.high),
              are_whole && range.low >= 0 && range.high <= 65535
                  ? "--float-range 0:65535 keeps them as they are"
                  : "set --float-range, over which --range and the means then count from 0 to 65535"));
}

void check_oct(std::vector<Problem>& problems, const OctSettings& oct, const OctCurves& curves,
               Size2 spectra) {
  if (spectra.height == 1 && oct.dc == DcRemoval::Mean && curves.background.empty()) {
    problems.push_back(warning("settings",
                               "a single spectrum is its own mean, so --dc mean leaves nothing of it",
                               "give --dc rolling or --dc none"));
  }
  const auto is_outside = [&](float position) { return position < 0 || position > spectra.width; };
  if (2 * std::ranges::count_if(curves.resample, is_outside) > std::ssize(curves.resample)) {
    problems.push_back(warning(
        "settings",
        fmt::format("{}: most of its positions lie outside the {} samples", oct.resample_file, spectra.width),
        "give sample positions, not wavelengths"));
  }
}

bool has_readings(const FrameView& depth) {
  for (int y = 0; y < depth.size.height; ++y)
    for (int x = 0; x < depth.size.width; ++x)
      if (const float value = grey_at(depth, x, y); value > 0 && std::isfinite(value)) return true;
  return false;
}

}  // namespace

void check_places(const MeasureSettings& settings, Size2 frame) {
  for (const auto& [flag, places] : {std::pair{"zone", &settings.zones}, {"line", &settings.lines}}) {
    for (const NamedPlace& named : *places) {
      if (!named.place.meets(frame))
        throw Error(fmt::format("--{} {} lies outside the {}x{} frame, so it would count nothing; move it",
                                flag, named.name, frame.width, frame.height));
    }
  }
}

std::vector<Problem> mismatches(const Settings& settings, const OctCurves& curves, const FrameView& frame) {
  std::vector<Problem> problems;
  if (settings.oct.enabled) {
    check_oct(problems, settings.oct, curves, frame.size);
    return problems;
  }
  if (settings.view == View::Volume) return problems;  // A stack keeps the frame's own values.
  if (is_float(frame.format) && !frame.on_gpu) check_floats(problems, settings.input, frame);
  const SegmentSettings& segments = settings.segments;
  if (!segments.roi.empty() && intersection(segments.roi, whole(frame.size)).empty()) {
    problems.push_back(warning("settings",
                               fmt::format("--roi lies outside the {}x{} frame, so nothing in it is labeled",
                                           frame.size.width, frame.size.height),
                               "move it, or give --roi none"));
  } else if (segments.area_in(frame.size).empty()) {
    problems.push_back(
        warning("settings",
                fmt::format("--arena lies outside the {}x{} frame or --roi, so nothing in it is labeled",
                            frame.size.width, frame.size.height),
                "move it, or give --arena none"));
  }
  if (segments.mode == SegmentMode::Threshold && segments.range && segments.range->low > 255 &&
      is_eight_bit(frame.format)) {
    problems.push_back(
        warning("settings", "--range lies above 255 and the frame has 8 bits, so nothing in it is selected",
                "give a lower range, or --range auto"));
  }
  return problems;
}

std::vector<Problem> depth_mismatches(const Settings& settings, const Calibration* calibration,
                                      const FrameSet& frames) {
  if (!gives_depth(frames, settings)) return {};
  CameraModel camera;
  // If this fails, so does the work on the frame.
  if (!succeeds([&] { camera = camera_of(frames, settings, calibration); })) return {};
  std::vector<Problem> problems;
  if (camera.is_assumed) {
    problems.push_back(remark("depth", "sizes are approximate, since the camera is not calibrated",
                              frames.right ? "give --calibration, or --intrinsics and --baseline"
                                           : "give --calibration or --intrinsics"));
  }
  if (const FrameView& depth = (frames.depth ? frames.depth : frames.colour).view;
      !frames.right && !depth.on_gpu && !has_readings(depth)) {
    problems.push_back(warning("depth", "the depth image is all zero, which means no reading",
                               "check that the sensor is uncovered and within its range"));
  }
  return problems;
}

}  // namespace voxscope
