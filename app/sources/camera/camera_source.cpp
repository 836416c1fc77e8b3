#include <fmt/core.h>

#include <cmath>
#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>

#include "app/sources/camera/mode_choice.hpp"
#include "app/sources/camera/v4l2_device.hpp"
#include "app/sources/files/image_header.hpp"
#include "app/sources/mat.hpp"
#include "app/sources/openers.hpp"
#include "core/clock.hpp"
#include "core/text.hpp"

namespace voxscope {
namespace {

std::string device_path(const std::string& spec) {
  constexpr std::string_view kPrefix = "camera:";
  if (!spec.starts_with(kPrefix)) return spec;
  const std::optional<int> number = number_in<int>(spec.substr(kPrefix.size()));
  if (!number || number < 0)
    throw UsageError(
        fmt::format("{}: a camera is named by its number, as in camera:0; see `voxscope sources`", spec));
  return fmt::format("/dev/video{}", *number);
}

/// The conversion for a format in which OpenCV 4.6's own swaps red and blue.
std::optional<int> right_conversion(std::string_view format) {
  if (format == "NV12") return cv::COLOR_YUV2BGR_NV12;
  if (format == "NV21") return cv::COLOR_YUV2BGR_NV21;
  if (format == "BA81") return cv::COLOR_BayerBGGR2BGR;
  return {};
}

bool is_jpeg(std::string_view format) { return format == "MJPG" || format == "JPEG"; }

/// It also turns grey of any depth into 8-bit colour, and makes up the missing part of a torn JPEG.
bool opencv_misreads(std::string_view format) {
  return right_conversion(format) || !is_colour(pixels_of_format(format)) || is_jpeg(format);
}

/// Streams through OpenCV's V4L2 backend. That only says "no" when something is wrong, so the cause
/// comes from a second handle on the device.
class CameraSource final : public Source {
 public:
  CameraSource(const std::string& spec, const SourceOptions& options)
      : Source(SourceKind::Camera, spec, options.pin), device_(device_path(spec)), options_(options) {
    if (!device_.captures_video())
      fail("this node carries no pictures; see `voxscope sources` for the one that does");
    device_.check_free();
    info_.name = fmt::format("{} ({})", device_.card(), device_.path());
    info_.endless = true;
    info_.camera_modes = device_.modes();
    if (info_.camera_modes.empty()) fail("it offers no format that voxscope reads; pipe it in with --raw");

    start(choose_mode(info_.camera_modes, options.camera, device_.current_mode().size));
    const CameraMode granted = device_.current_mode();
    info_.camera_format = granted.format;
    info_.format = pixels_of_format(granted.format);
    info_.size = granted.size;
    info_.fps = granted.rates.empty() ? 0 : granted.rates.front();
    warn_if_not_granted(options.camera);
    set_controls(options.camera.controls);
  }

  std::vector<CameraControl> controls() override { return device_.controls(); }

  void set_controls(const std::map<std::string, int>& values) override {
    if (values.empty()) return;
    for (const std::string& refusal : device_.set_controls(values))
      warn(refusal, "the source panel shows this camera's controls");
  }

 private:
  cv::VideoCapture& capture() { return captures_.front(); }

  void start(const CameraMode& mode) {
    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
    if (capture().open(device_.path(), cv::CAP_V4L2)) {
      // One buffer being filled and one being read: any more would only hold stale frames.
      capture().set(cv::CAP_PROP_BUFFERSIZE, 2);
      capture().set(cv::CAP_PROP_FOURCC, fourcc_code(mode.format));
      capture().set(cv::CAP_PROP_FRAME_WIDTH, mode.size.width);
      capture().set(cv::CAP_PROP_FRAME_HEIGHT, mode.size.height);
      capture().set(cv::CAP_PROP_FPS, mode.rates.front());
      if (opencv_misreads(mode.format)) capture().set(cv::CAP_PROP_CONVERT_RGB, 0);
    }
    if (capture().isOpened()) return;
    device_.check_free();
    fail("the driver would not start; try another size or format");
  }

  void warn_if_not_granted(const CameraSettings& wish) {
    const auto differs = [this](const std::string& asked, const std::string& granted) {
      warn(fmt::format("asked for {}, granted {}", asked, granted), "`voxscope sources` lists its modes");
    };
    const auto text = [](Size2 size) { return fmt::format("{}x{}", size.width, size.height); };
    if (!wish.size.empty() && wish.size != info_.size) differs(text(wish.size), text(info_.size));
    if (wish.rate > 0 && std::abs(info_.fps - wish.rate) > 0.02 * wish.rate)
      differs(fmt::format("{:g} fps", wish.rate), fmt::format("{:g} fps", info_.fps));
    if (!wish.format.empty() && lower_case(wish.format) != lower_case(info_.camera_format))
      differs(wish.format, info_.camera_format);
  }

  Slot produce(i64 index) override {
    // A slow rate is no stall.
    const std::chrono::duration<double> patience =
        options_.timeout + std::chrono::duration<double>(info_.fps > 0 ? 1 / info_.fps : 0);
    const auto deadline = Clock::now() + patience;
    while (!options_.stop.stop_requested()) {
      if (Slot slot = try_frame(); slot.frame) {
        // The driver's clock, which is free of our own delays.
        const double time_s = capture().get(cv::CAP_PROP_POS_MSEC) / 1000;
        if (index == 0) first_time_s_ = time_s;
        if (time_s > first_time_s_) slot.frame->time_s = time_s - first_time_s_;
        return slot;
      }
      if (Clock::now() > deadline)
        fail(fmt::format("the camera has stalled, with no frame for {:.0f} s; check its cable",
                         patience.count()));
    }
    return {};
  }

  /// Waits only briefly, where `read` would hold the thread for ten seconds.
  Slot try_frame() {
    constexpr i64 kWaitNs = 100'000'000;
    try {
      std::vector<int> ready;
      if (!cv::VideoCapture::waitAny(captures_, ready, kWaitNs)) return {};
      Slot slot = new_slot(info_.size, info_.format);
      cv::Mat image = as_mat(slot.frame->view);
      if (!(opencv_misreads(info_.camera_format) ? retrieve_unconverted(image) : capture().retrieve(image)))
        return {};
      // OpenCV moves a Mat off its slot when the frame has another shape.
      return image.data == slot.row<u8>(0) ? slot : new_slot(as_view(image, info_.name));
    } catch (const cv::Exception&) {
      fail("the camera stopped sending frames; check its cable, or try a smaller size or MJPG");
    }
  }

  bool retrieve_unconverted(cv::Mat& image) {
    if (!capture().retrieve(bytes_)) return false;
    if (is_jpeg(info_.camera_format)) return decode_jpeg(image);
    const int rows = info_.camera_format.starts_with("NV") ? image.rows * 3 / 2 : image.rows;
    if (bytes_.total() * bytes_.elemSize() < image.elemSize1() * image.cols * rows) return false;
    const cv::Mat plane(rows, image.cols, image.depth(), bytes_.data);
    if (const std::optional<int> conversion = right_conversion(info_.camera_format))
      cv::cvtColor(plane, image, *conversion);
    else
      plane.copyTo(image);
    return true;
  }

  bool decode_jpeg(cv::Mat& image) {
    const ImageHeader header = read_image_header({bytes_.ptr<char>(), bytes_.total()});
    const bool is_image = header.width > 1;
    // Some cameras never mark a picture's end, and then nothing can be told from its lack.
    marks_ends_ = marks_ends_ || (is_image && header.complete);
    const bool torn = !is_image || (marks_ends_ && !header.complete);
    const cv::Mat decoded =
        torn ? cv::Mat() : cv::imdecode(bytes_, cv::IMREAD_COLOR | cv::IMREAD_IGNORE_ORIENTATION);
    if (decoded.empty())
      warn("some frames arrive torn, and are left out", "check the cable, or lower the size or the rate");
    decoded.copyTo(image);
    return !decoded.empty();
  }

  [[noreturn]] void fail(std::string_view cause) const {
    device_.check_present();
    throw Error(fmt::format("{}: {}", device_.path(), cause));
  }

  V4l2Device device_;
  SourceOptions options_;
  std::vector<cv::VideoCapture> captures_ =
      std::vector<cv::VideoCapture>(1);  ///< One, in the form that `waitAny` takes.
  cv::Mat bytes_;
  double first_time_s_ = 0;
  bool marks_ends_ = false;
};

}  // namespace

std::unique_ptr<Source> open_camera(const std::string& spec, const SourceOptions& options) {
  return std::make_unique<CameraSource>(spec, options);
}

}  // namespace voxscope
