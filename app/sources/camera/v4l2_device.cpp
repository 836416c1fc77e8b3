#include "app/sources/camera/v4l2_device.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/videodev2.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <tuple>

#include "core/base/error.hpp"

namespace voxscope {
namespace {

constexpr u32 kCapture = V4L2_BUF_TYPE_VIDEO_CAPTURE;

template <std::size_t N>
std::string text_of(const u8 (&field)[N]) {
  return {std::begin(field), std::ranges::find(field, 0)};
}

/// "White Balance, Automatic" becomes "white_balance_automatic".
std::string key_of(const std::string& label) {
  std::string key;
  for (const unsigned char letter : label) {
    if (std::isalnum(letter) != 0)
      key += static_cast<char>(std::tolower(letter));
    else if (!key.empty() && key.back() != '_')
      key += '_';
  }
  if (key.ends_with('_')) key.pop_back();
  return key;
}

float rate_of(v4l2_fract interval) {
  return interval.numerator == 0
             ? 0
             : static_cast<float>(interval.denominator) / static_cast<float>(interval.numerator);
}

Size2 size_of(u32 width, u32 height) { return {static_cast<int>(width), static_cast<int>(height)}; }

std::optional<CameraControl::Type> type_of(const v4l2_queryctrl& query) {
  if ((query.flags & (V4L2_CTRL_FLAG_DISABLED | V4L2_CTRL_FLAG_READ_ONLY)) != 0) return {};
  switch (query.type) {
    case V4L2_CTRL_TYPE_INTEGER: return CameraControl::Type::Integer;
    case V4L2_CTRL_TYPE_BOOLEAN: return CameraControl::Type::Switch;
    case V4L2_CTRL_TYPE_MENU:
    case V4L2_CTRL_TYPE_INTEGER_MENU: return CameraControl::Type::Menu;
    default: return {};
  }
}

BufferLayout layout_of(const v4l2_pix_format& pixels) {
  BufferLayout layout{fourcc_name(pixels.pixelformat), size_of(pixels.width, pixels.height),
                      pixels.bytesperline};
  // What a driver leaves at "default" follows from the colour space.
  u32 encoding = pixels.ycbcr_enc, range = pixels.quantization;
  if (encoding == V4L2_YCBCR_ENC_DEFAULT) encoding = V4L2_MAP_YCBCR_ENC_DEFAULT(pixels.colorspace);
  const bool rgb = pixels.pixelformat == V4L2_PIX_FMT_RGB24 || pixels.pixelformat == V4L2_PIX_FMT_BGR24;
  if (range == V4L2_QUANTIZATION_DEFAULT)
    range = V4L2_MAP_QUANTIZATION_DEFAULT(rgb, pixels.colorspace, encoding);
  layout.full_range = range == V4L2_QUANTIZATION_FULL_RANGE;

  auto shares = std::tie(layout.red_share, layout.blue_share);
  switch (encoding) {
    case V4L2_YCBCR_ENC_709:
    case V4L2_YCBCR_ENC_XV709: shares = std::pair(0.2126, 0.0722); break;
    case V4L2_YCBCR_ENC_BT2020:
    case V4L2_YCBCR_ENC_BT2020_CONST_LUM: shares = std::pair(0.2627, 0.0593); break;
    case V4L2_YCBCR_ENC_SMPTE240M: shares = std::pair(0.2122, 0.0865); break;
    default: break;
  }
  return layout;
}

bool takes(const CameraControl& control, int value) {
  return control.choices.empty()
             ? control.range.contains(value)
             : std::ranges::count(control.choices, value, &CameraControl::Choice::value) > 0;
}

/// Many USB cameras state a default that their own control refuses. The value that it had stands in.
int usable_default(const CameraControl& control, int first_value) {
  if (takes(control, control.default_value)) return control.default_value;
  if (takes(control, first_value)) return first_value;
  if (!control.choices.empty()) return control.choices.front().value;
  return std::max(control.range.low, std::min(first_value, control.range.high));
}

/// Why a control does not take a value for now, if that is worth saying.
std::optional<std::string> overridden(const CameraControl& control, const std::vector<CameraControl>& offered,
                                      const std::map<std::string, int>& values) {
  const auto manual = manual_mode_for(offered, control.name);
  if (!manual) return fmt::format("{} has no effect in the camera's present mode", control.name);
  // Restoring every default asks for this pair.
  if (values.contains(manual->first) && values.at(control.name) == control.default_value) return {};
  return fmt::format("{} has no effect while it is automatic; also set {}={}", control.name, manual->first,
                     manual->second);
}

}  // namespace

V4l2Device::V4l2Device(std::string path)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC)) {
  v4l2_capability capability{};
  if (!descriptor_.valid() || !ask(VIDIOC_QUERYCAP, &capability)) fail(errno);
  card_ = text_of(capability.card);
  const bool per_node = (capability.capabilities & V4L2_CAP_DEVICE_CAPS) != 0;
  capabilities_ = per_node ? capability.device_caps : capability.capabilities;
}

bool V4l2Device::captures_video() const { return (capabilities_ & V4L2_CAP_VIDEO_CAPTURE) != 0; }
bool V4l2Device::needs_libcamera() const { return (capabilities_ & V4L2_CAP_IO_MC) != 0; }

bool V4l2Device::ask(unsigned long request, void* argument) const {
  return TEMP_FAILURE_RETRY(ioctl(descriptor_.get(), request, argument)) == 0;
}

std::vector<CameraMode> V4l2Device::modes() const {
  std::vector<CameraMode> modes;
  for (v4l2_fmtdesc format{.type = kCapture}; ask(VIDIOC_ENUM_FMT, &format); ++format.index) {
    const std::string name = fourcc_name(format.pixelformat);
    if (!is_readable_format(name)) continue;
    for (const Size2 size : sizes(format.pixelformat))
      modes.push_back({name, size, rates(format.pixelformat, size)});
  }
  return modes;
}

std::vector<Size2> V4l2Device::sizes(u32 format) const {
  std::vector<Size2> sizes;
  for (v4l2_frmsizeenum entry{.pixel_format = format}; ask(VIDIOC_ENUM_FRAMESIZES, &entry); ++entry.index) {
    if (entry.type == V4L2_FRMSIZE_TYPE_DISCRETE) {
      sizes.push_back(size_of(entry.discrete.width, entry.discrete.height));
      continue;
    }
    // Of a range, offer the usual sizes and the largest.
    const Size2 least = size_of(entry.stepwise.min_width, entry.stepwise.min_height);
    const Size2 most = size_of(entry.stepwise.max_width, entry.stepwise.max_height);
    for (const Size2 usual : {Size2{320, 240}, {640, 480}, {1280, 720}, {1920, 1080}, {3840, 2160}}) {
      if (usual != most && Range{least.width, most.width}.contains(usual.width) &&
          Range{least.height, most.height}.contains(usual.height))
        sizes.push_back(usual);
    }
    sizes.push_back(most);
  }
  if (sizes.empty()) sizes.push_back(current_mode().size);
  return sizes;
}

std::vector<float> V4l2Device::rates(u32 format, Size2 size) const {
  std::vector<float> rates;
  v4l2_frmivalenum entry{
      .pixel_format = format, .width = static_cast<u32>(size.width), .height = static_cast<u32>(size.height)};
  // In a range, `discrete` shares its place with the shortest interval.
  for (; ask(VIDIOC_ENUM_FRAMEINTERVALS, &entry); ++entry.index) rates.push_back(rate_of(entry.discrete));
  std::ranges::sort(rates, std::greater());
  return rates;
}

CameraMode V4l2Device::current_mode() const {
  v4l2_format format{.type = kCapture};
  if (!ask(VIDIOC_G_FMT, &format)) fail(errno);
  CameraMode mode{fourcc_name(format.fmt.pix.pixelformat),
                  size_of(format.fmt.pix.width, format.fmt.pix.height)};
  v4l2_streamparm timing{.type = kCapture};
  if (ask(VIDIOC_G_PARM, &timing)) mode.rates.push_back(rate_of(timing.parm.capture.timeperframe));
  return mode;
}

BufferLayout V4l2Device::set_mode(const CameraMode& mode) const {
  v4l2_format format{.type = kCapture,
                     .fmt = {.pix = {.width = static_cast<u32>(mode.size.width),
                                     .height = static_cast<u32>(mode.size.height),
                                     .pixelformat = fourcc_code(mode.format)}}};
  if (!ask(VIDIOC_S_FMT, &format) && errno == EBUSY) fail(EBUSY);
  // A driver with one mode or one rate may refuse to be asked, and then what it has stands.
  constexpr float kParts = 1000;
  v4l2_streamparm timing{.type = kCapture};
  timing.parm.capture.timeperframe = {static_cast<u32>(kParts),
                                      static_cast<u32>(std::lround(mode.rates.front() * kParts))};
  ask(VIDIOC_S_PARM, &timing);
  if (!ask(VIDIOC_G_FMT, &format)) fail(errno);
  return layout_of(format.fmt.pix);
}

std::vector<std::pair<u32, CameraControl>> V4l2Device::controls_by_id() {
  std::vector<std::pair<u32, CameraControl>> controls;
  for (v4l2_queryctrl query{.id = V4L2_CTRL_FLAG_NEXT_CTRL}; ask(VIDIOC_QUERYCTRL, &query);
       query.id |= V4L2_CTRL_FLAG_NEXT_CTRL) {
    const std::optional<CameraControl::Type> type = type_of(query);
    v4l2_control current{.id = query.id};
    if (!type || !ask(VIDIOC_G_CTRL, &current)) continue;
    CameraControl control{.name = key_of(text_of(query.name)),
                          .label = text_of(query.name),
                          .type = *type,
                          .range = {query.minimum, query.maximum},
                          .step = query.step,
                          .default_value = query.default_value,
                          .value = current.value,
                          .active = (query.flags & V4L2_CTRL_FLAG_INACTIVE) == 0};
    for (int value = query.minimum; type == CameraControl::Type::Menu && value <= query.maximum; ++value) {
      v4l2_querymenu item{.id = query.id, .index = static_cast<u32>(value)};
      if (!ask(VIDIOC_QUERYMENU, &item)) continue;
      control.choices.push_back(
          {value, query.type == V4L2_CTRL_TYPE_MENU ? text_of(item.name) : std::to_string(item.value)});
    }
    control.default_value =
        usable_default(control, first_values_.try_emplace(query.id, current.value).first->second);
    controls.emplace_back(query.id, std::move(control));
  }
  return controls;
}

std::vector<CameraControl> V4l2Device::controls() {
  std::vector<CameraControl> controls;
  for (auto& [id, control] : controls_by_id()) controls.push_back(std::move(control));
  return controls;
}

std::vector<std::string> V4l2Device::set_controls(const std::map<std::string, int>& values) {
  std::vector<std::string> refusals;
  std::map<std::string, int> unknown = values;
  // Switches and menus go first, since an automatic mode makes the driver refuse what it governs.
  for (const bool integers : {false, true}) {
    for (const auto& [id, control] : controls_by_id()) {
      const auto wanted = values.find(control.name);
      if (wanted == values.end() || integers != (control.type == CameraControl::Type::Integer)) continue;
      unknown.erase(control.name);
      v4l2_control change{.id = id, .value = wanted->second};
      if (control.active && change.value == control.value) continue;
      if (control.active && !control.range.contains(change.value)) {
        refusals.push_back(fmt::format("{} takes {} to {}, not {}", control.name, control.range.low,
                                       control.range.high, change.value));
      } else if (!control.active || !ask(VIDIOC_S_CTRL, &change)) {
        const int cause = errno;
        const std::vector<CameraControl> offered = controls();
        // Older kernels do not mark an overridden control, and only refuse it.
        if (control.active && !manual_mode_for(offered, control.name))
          refusals.push_back(
              fmt::format("{} cannot be {}: {}", control.name, wanted->second, describe_errno(cause)));
        else if (const std::optional<std::string> why = overridden(control, offered, values))
          refusals.push_back(*why);
      }
    }
  }
  for (const auto& [name, value] : unknown) refusals.push_back(fmt::format("it has no control \"{}\"", name));
  return refusals;
}

void V4l2Device::fail(std::string_view cause) const {
  if (v4l2_capability capability{}; !ask(VIDIOC_QUERYCAP, &capability)) fail(errno);
  throw Error(fmt::format("{}: {}", path_, needs_libcamera() ? kLibcameraAdvice : cause));
}

void V4l2Device::fail(int cause) const {
  const auto explain = [cause]() -> std::string {
    switch (cause) {
      case ENOENT: return "there is no such camera; plug it in, or see `voxscope sources`";
      case ENXIO:
      case ENODEV: return "the camera was unplugged; plug it in again";
      case EPERM:
      case EACCES:
        return "permission denied; join the video group (sudo adduser $USER video) and log in again";
      case EBUSY: return "the camera is busy; close the other program that uses it";
      default: return fmt::format("not a working camera ({}); see `voxscope sources`", describe_errno(cause));
    }
  };
  throw Error(fmt::format("{}: {}", path_, explain()));
}

}  // namespace voxscope
