#include "app/outputs/opencv_code.hpp"

#include <fmt/core.h>

#include "app/engine/json_file.hpp"
#include "core/base/error.hpp"
#include "core/settings/setting_table.hpp"
#include "gpu/segment/modes.hpp"

namespace voxscope {
namespace {

/// One step in both languages, as format strings that take the same arguments.
struct Step {
  const char* python;
  const char* cpp;
};

constexpr Step kStart{R"(import cv2
import numpy as np


def voxscope_masks(frame: np.ndarray) -> list[np.ndarray]:
    """The masks that voxscope selects in a {0} frame, before its area and border filters."""
    masks = []
)",
                      R"(#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <vector>

// The masks that voxscope selects in a {0} frame, before its area and border filters.
std::vector<cv::Mat> voxscope_masks(const cv::Mat& input) {{
  cv::Mat frame = input.clone();
  std::vector<cv::Mat> masks;
)"};
constexpr Step kMirror{"    frame = cv2.flip(frame, 1)\n", "  cv::flip(frame, frame, 1);\n"};
constexpr Step kQuantise{R"(    low, high = np.float32({0}), np.float32({1})
    frame = np.rint(np.clip(np.nan_to_num((frame - low) / (high - low)), 0, 1) * np.float32(65535)).astype(np.uint16)
)",
                         R"(  const float low = {0:#}, high = {1:#};
  frame.forEach<float>([&](float& v, const int*) {{ v = v > low ? std::min((v - low) / (high - low), 1.0f) : 0; }});
  frame.convertTo(frame, CV_16U, 65535);
)"};
constexpr Step kGivenWhite{"    white = {0}\n", "  const int white = {0};\n"};
constexpr Step kOwnWhite{
    "    white = max(int(frame.max()), 1)\n",
    "  const int white = std::max(static_cast<int>(cv::norm(frame, cv::NORM_INF)), 1);\n"};
constexpr Step kNarrow{
    "    frame = np.minimum((frame.astype(np.uint32) * 255 + white // 2) // white, 255).astype(np.uint8)\n",
    R"(  frame.reshape(1).forEach<ushort>([&](ushort& v, const int*) {{ v = std::min((v * 255 + white / 2) / white, 255); }});
  frame.convertTo(frame, CV_8U);
)"};
constexpr Step kCrop{R"(    height, width = frame.shape[:2]
    frame = frame[{1}:{1} + {3}, {0}:{0} + {2}]
)",
                     R"(  const cv::Rect roi = cv::Rect({0}, {1}, {2}, {3}) & cv::Rect({{}}, frame.size());
  frame = frame(roi).clone();
)"};
constexpr Step kConvert{"    {0} = cv2.cvtColor(frame, cv2.COLOR_{1})\n",
                        "  cv::Mat {0};\n  cv::cvtColor(frame, {0}, cv::COLOR_{1});\n"};
constexpr Step kConvertFrame{"    frame = cv2.cvtColor(frame, cv2.COLOR_{0})\n",
                             "  cv::cvtColor(frame, frame, cv::COLOR_{0});\n"};
constexpr Step kRange{"    masks.append(cv2.inRange(frame, {0}, {1}))\n",
                      "  cv::inRange(frame, {0}, {1}, masks.emplace_back());\n"};
constexpr Step kOtsu{R"(    level, _ = cv2.threshold(frame, 0, 255, cv2.THRESH_BINARY | cv2.THRESH_OTSU)
    masks.append(cv2.inRange(frame, level + 1, 65535))
)",
                     R"(  cv::Mat unused;
  masks.push_back(frame > cv::threshold(frame, unused, 0, 255, cv::THRESH_BINARY | cv::THRESH_OTSU));
)"};
constexpr Step kOtsuDark{
    "    masks.append(cv2.inRange(frame, 0, cv2.threshold(frame, 0, 255, cv2.THRESH_OTSU)[0]))\n",
    "  cv::Mat unused;\n  masks.push_back(frame <= cv::threshold(frame, unused, 0, 255, "
    "cv::THRESH_OTSU));\n"};
constexpr Step kClass{
    "    masks.append(cv2.inRange({0}, ({1}), ({2})))  # {3}\n",
    "  cv::inRange({0}, cv::Scalar({1}), cv::Scalar({2}), masks.emplace_back());  // {3}\n"};
constexpr Step kWrappedHues{
    "    masks[-1] |= cv2.inRange({0}, ({1}), ({2}))  # its hues wrap through red\n",
    R"(  cv::inRange({0}, cv::Scalar({1}), cv::Scalar({2}), masks.emplace_back());  // its hues wrap through red
  masks[masks.size() - 2] |= masks.back();
  masks.pop_back();
)"};
constexpr Step kFirstWins{R"(    taken = np.zeros_like(masks[0])
    for mask in masks:  # a pixel belongs to the first class that matches
        mask &= ~taken
        taken |= mask
)",
                          R"(  cv::Mat taken = cv::Mat::zeros(frame.size(), CV_8U);
  for (cv::Mat& mask : masks) {{  // a pixel belongs to the first class that matches
    mask &= ~taken;
    taken |= mask;
  }}
)"};
constexpr Step kMorphology{
    "    masks = [cv2.morphologyEx(mask, cv2.MORPH_{0}, np.ones(({1}, {1}), np.uint8)) for mask in masks]\n",
    "  for (cv::Mat& mask : masks) cv::morphologyEx(mask, mask, cv::MORPH_{0}, cv::Mat::ones({1}, {1}, "
    "CV_8U));\n"};
constexpr Step kCloseClasses{R"(    taken = np.bitwise_or.reduce(masks)
    for mask in masks:  # closing fills only background
        mask |= cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones(({0}, {0}), np.uint8)) & ~taken
        taken |= mask
)",
                             R"(  taken = 0;
  for (const cv::Mat& mask : masks) taken |= mask;
  for (cv::Mat& mask : masks) {{  // closing fills only background
    cv::Mat closed;
    cv::morphologyEx(mask, closed, cv::MORPH_CLOSE, cv::Mat::ones({0}, {0}, CV_8U));
    mask |= closed & ~taken;
    taken |= mask;
  }}
)"};
constexpr Step kUncrop{
    "    masks = [np.pad(m, (({1}, height - {1} - m.shape[0]), ({0}, width - {0} - m.shape[1]))) for m in "
    "masks]\n",
    R"(  for (cv::Mat& mask : masks) {{
    cv::Mat whole = cv::Mat::zeros(input.size(), CV_8U);
    mask.copyTo(whole(roi));
    mask = whole;
  }}
)"};
constexpr Step kEnd{"    return masks\n", "  return masks;\n}}\n"};

constexpr Step kLeftOut{"# This code does not reproduce {0}.\n", "// This code does not reproduce {0}.\n"};
// Its arguments: the connectivity, the least and greatest area, the box to stay inside, and the most targets.
constexpr Step kTargets{R"(

def voxscope_targets(frame: np.ndarray) -> list[dict[str, float]]:
    """The segments that pass the filters, largest first. "mask" is the index of each one's mask."""
    targets = []
    for index, mask in enumerate(voxscope_masks(frame)):
        _, _, stats, centres = cv2.connectedComponentsWithStats(mask, connectivity={0})
        for (left, top, width, height, area), (x, y) in zip(stats[1:].tolist(), centres[1:].tolist()):
            if {1} <= area <= {2} and left >= {3} and top >= {4} and left + width <= {5} and top + height <= {6}:
                targets.append(dict(mask=index, x=x, y=y, area=area, left=left, top=top, width=width, height=height))
    return sorted(targets, key=lambda target: -target["area"])[:{7}]
)",
                        R"(
struct VoxscopeTarget {{
  int mask;  // The index of its mask.
  cv::Point2d centre;
  int area;
  cv::Rect box;
}};

// The segments that pass the filters, largest first.
std::vector<VoxscopeTarget> voxscope_targets(const cv::Mat& frame) {{
  std::vector<VoxscopeTarget> targets;
  const std::vector<cv::Mat> masks = voxscope_masks(frame);
  for (int index = 0; index < static_cast<int>(masks.size()); ++index) {{
    cv::Mat labels, stats, centres;
    const int count = cv::connectedComponentsWithStats(masks[index], labels, stats, centres, {0});
    for (int label = 1; label < count; ++label) {{
      const int* s = stats.ptr<int>(label);
      const cv::Rect box(s[0], s[1], s[2], s[3]);
      if (s[4] >= {1} && s[4] <= {2} && box.x >= {3} && box.y >= {4} && box.br().x <= {5} && box.br().y <= {6})
        targets.push_back({{index, {{centres.at<double>(label, 0), centres.at<double>(label, 1)}}, s[4], box}});
    }}
  }}
  std::sort(targets.begin(), targets.end(), [](const auto& a, const auto& b) {{ return a.area > b.area; }});
  targets.resize(std::min<std::size_t>(targets.size(), {7}));
  return targets;
}}
)"};

struct Listing {
  CodeLanguage language;
  std::string text;

  template <class... Values>
  void add(const Step& step, const Values&... values) {
    text += fmt::format(fmt::runtime(language == CodeLanguage::Python ? step.python : step.cpp), values...);
  }
};

/// Classes are tested on the displayed, 8-bit colours.
void add_narrowing(Listing& code, const InputSettings& input, PixelFormat format) {
  if (is_eight_bit(format)) return;
  if (input.white_level > 0 || is_float(format)) {
    code.add(kGivenWhite, input.white_level > 0 ? input.white_level : 65535);
  } else {
    code.add(kOwnWhite);
  }
  code.add(kNarrow);
}

void add_classes(Listing& code, const std::vector<ColourClass>& classes, PixelFormat format) {
  constexpr std::array kImages{"rgb", "hsv", "lab"};
  constexpr std::array kConversions{"BGR2RGB", "BGR2HSV", "BGR2Lab"};
  const auto triple = [](int first, Vec3i rest) { return fmt::format("{}, {}, {}", first, rest.y, rest.z); };
  if (!is_colour(format)) code.add(kConvertFrame, "GRAY2BGR");
  std::array<bool, 3> converted{};
  for (const auto& [name, box] : classes) {
    const auto space = static_cast<std::size_t>(box.space);
    if (!std::exchange(converted.at(space), true))
      code.add(kConvert, kImages.at(space), kConversions.at(space));
    const bool wraps = box.space == ColourSpace::Hsv && box.low.x > box.high.x;
    // The name is quoted and on one line, so it cannot leave its comment.
    code.add(kClass, kImages.at(space), triple(box.low.x, box.low),
             triple(wraps ? kHues - 1 : box.high.x, box.high), json_string(name));
    if (wraps) code.add(kWrappedHues, kImages.at(space), triple(0, box.low), triple(box.high.x, box.high));
  }
  if (classes.size() > 1) code.add(kFirstWins);
}

void add_threshold(Listing& code, const SegmentSettings& segments, PixelFormat format) {
  const std::optional<Range<int>> range = segments.whole_range();
  if (is_colour(format)) code.add(kConvertFrame, "BGR2GRAY");
  if (range) {
    code.add(kRange, range->low, range->high);
  } else {
    code.add(segments.contrast.dark ? kOtsuDark : kOtsu);
  }
}

void add_targets(Listing& code, const SegmentSettings& segments, Size2 frame) {
  constexpr int kAny = INT32_MAX;
  const Rect area = segments.area_in(frame);
  const Rect inside = segments.drop_border
                          ? Rect{area.left + 1, area.top + 1, area.width - 2, area.height - 2}
                          : Rect{0, 0, kAny, kAny};
  code.add(kTargets, segments.flat_connectivity(), segments.min_area,
           segments.max_area > 0 ? segments.max_area : kAny, inside.left, inside.top, inside.right(),
           inside.bottom(), segments.animals > 0 ? segments.animals : kAny);
}

void name_what_is_left_out(Listing& code, const Settings& settings) {
  for (const std::string_view name :
       {"calibration", "depth-range", "reference", "blur", "flatten", "band-pass", "half-height", "arena",
        "fill-holes", "split", "aspect", "fill", "min-track-length"}) {
    const Setting& setting = setting_named(name);
    const bool applies = setting.group != "Segments" || info_of(settings.segments.mode).reads(name);
    if (applies && !setting.is_default(settings)) code.add(kLeftOut, "--" + std::string(name));
  }
}

void check_reproducible(const Settings& settings, Size2 frame) {
  const SegmentSettings& segments = settings.segments;
  if (segments.mode != SegmentMode::Classes && segments.mode != SegmentMode::Threshold)
    throw Error("only the threshold and classes modes can be copied as OpenCV; choose one of them");
  if (segments.mode == SegmentMode::Classes && segments.classes.empty())
    throw Error("there is no class to copy yet; click on the picture to make one");
  if (settings.oct.enabled) throw Error("the OCT reconstruction cannot be copied as OpenCV; turn it off");
  if (!segments.roi.empty() && intersection(segments.roi, whole(frame)).empty())
    throw Error("the region of interest lies outside the frame, so there is no mask to copy; clear it");
}

}  // namespace

std::string opencv_code(const Settings& settings, PixelFormat format, const Analysis& analysis,
                        CodeLanguage language) {
  check_reproducible(settings, analysis.size);
  const SegmentSettings& segments = settings.segments;
  const Rect roi = segments.roi;
  const bool classes = segments.mode == SegmentMode::Classes;
  Listing code{language};
  name_what_is_left_out(code, settings);
  code.add(kStart, name_of(format));
  if (settings.input.mirror) code.add(kMirror);
  if (is_float(format)) code.add(kQuantise, settings.input.floats().low, settings.input.floats().high);
  if (classes) add_narrowing(code, settings.input, format);
  if (!roi.empty()) code.add(kCrop, roi.left, roi.top, roi.width, roi.height);
  if (classes) {
    add_classes(code, segments.classes, format);
  } else {
    add_threshold(code, segments, format);
  }
  if (segments.open > 0) code.add(kMorphology, "OPEN", 2 * segments.open + 1);
  if (segments.close > 0 && classes && segments.classes.size() > 1) {
    code.add(kCloseClasses, 2 * segments.close + 1);
  } else if (segments.close > 0) {
    code.add(kMorphology, "CLOSE", 2 * segments.close + 1);
  }
  if (!roi.empty()) code.add(kUncrop, roi.left, roi.top);
  code.add(kEnd);
  add_targets(code, segments, analysis.size);
  return code.text;
}

}  // namespace voxscope
