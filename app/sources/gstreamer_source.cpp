#include <fmt/core.h>

#include <future>
#include <opencv2/core/utils/logger.hpp>
#include <opencv2/videoio.hpp>
#include <opencv2/videoio/registry.hpp>
#include <thread>

#include "app/sources/mat.hpp"
#include "app/sources/openers.hpp"
#include "core/base/clock.hpp"
#include "core/base/text.hpp"

namespace voxscope {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kRemedy = "gst-launch-1.0 with the same pipeline names the cause";

bool mentions(std::string_view pipeline, std::string_view word) {
  return pipeline.find(word) != std::string_view::npos;
}

/// A GStreamer pipeline, for the cameras that plain V4L2 cannot serve.
class GstreamerSource final : public Source {
 public:
  GstreamerSource(const std::string& spec, const SourceOptions& options)
      : Source(SourceKind::Stream, display_name(spec), options.pin), options_(options) {
    std::string pipeline(trimmed(spec.substr(spec.find(':') + 1)));
    if (pipeline.empty()) throw UsageError("gst: needs a GStreamer pipeline, as in gst:libcamerasrc");
    if (!cv::videoio_registry::hasBackend(cv::CAP_GSTREAMER))
      fail("this OpenCV was built without GStreamer; pipe the frames in with --raw");
    info_.endless = !mentions(pipeline, "num-buffers") && !mentions(pipeline, "filesrc");
    if (!mentions(pipeline, "appsink")) {
      // Offered the choice, OpenCV cuts 16 bits to 8.
      const bool deep = mentions(lower_case(pipeline), "gray16");
      pipeline += fmt::format(" ! videoconvert ! video/x-raw,format={} ! appsink max-buffers=2 sync={}",
                              deep ? "GRAY16_LE" : "{BGR,GRAY8}", info_.endless);
    }

    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
    first_ =
        picture_after([pipeline](cv::VideoCapture& capture) { capture.open(pipeline, cv::CAP_GSTREAMER); });
    if (first_.empty()) fail_to_start();
    const FrameView view = as_view(first_, info_.name);
    info_.size = view.size;
    info_.format = view.format;
    info_.fps = std::max(0.0, capture_->get(cv::CAP_PROP_FPS));
    started_ = Clock::now();
  }

 private:
  Slot produce(i64 index) override {
    const cv::Mat picture = index == 0 ? std::move(first_) : picture_after([](cv::VideoCapture&) {});
    if (picture.empty()) {
      // OpenCV does not tell an end from a failure, and starting a finished pipeline again would repeat it.
      if (info_.endless && !options_.stop.stop_requested())
        warn("the pipeline has ended", fmt::format("if it should not have, {}", kRemedy));
      return {};
    }
    Slot slot = new_slot(as_view(picture, info_.name));
    if (info_.endless && index > 0) slot.frame->time_s = seconds_since(started_);
    return slot;
  }

  /// Empty at the end or after a stop. OpenCV waits for a pipeline for ever, so it does that on a thread that
  /// can be left behind.
  template <class Preparation>
  cv::Mat picture_after(const Preparation& prepare) {
    std::packaged_task<cv::Mat()> task([capture = capture_, prepare] {
      prepare(*capture);
      cv::Mat picture;
      capture->read(picture);
      return picture;
    });
    std::future<cv::Mat> picture = task.get_future();
    const std::chrono::duration<double> patience = options_.timeout;
    const auto deadline = Clock::now() + patience;
    std::thread reader(std::move(task));
    while (picture.wait_for(50ms) != std::future_status::ready) {
      if (!options_.stop.stop_requested() && Clock::now() < deadline) continue;
      reader.detach();
      if (options_.stop.stop_requested()) return {};
      // OpenCV also runs, and waits for, a pipeline from which an element is missing.
      if (info_.size.empty()) fail_to_start();
      fail(fmt::format("the pipeline has stalled, with no frame for {:g} s; {}", patience.count(), kRemedy));
    }
    reader.join();
    return picture.get();
  }

  [[noreturn]] void fail_to_start() const {
    fail(
        fmt::format("the pipeline gives no picture; check that gstreamer1.0-plugins-base and its own plugins "
                    "are installed; {}",
                    kRemedy));
  }

  [[noreturn]] void fail(std::string_view cause) const {
    throw Error(fmt::format("{}: {}", info_.name, cause));
  }

  SourceOptions options_;
  std::shared_ptr<cv::VideoCapture> capture_ = std::make_shared<cv::VideoCapture>();
  cv::Mat first_;
  Clock::time_point started_;
};

}  // namespace

std::unique_ptr<Source> open_gstreamer(const std::string& spec, const SourceOptions& options) {
  return std::make_unique<GstreamerSource>(spec, options);
}

}  // namespace voxscope
