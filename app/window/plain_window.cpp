#include "app/window/plain_window.hpp"

#include <opencv2/highgui.hpp>
#include <opencv2/imgproc.hpp>

#include "app/engine/platform.hpp"
#include "app/outputs/picture.hpp"
#include "app/outputs/scan_keeper.hpp"
#include "app/setup/console.hpp"
#include "app/window/render_scale.hpp"
#include "core/base/clock.hpp"
#include "ui/logic/picture_framing.hpp"

namespace voxscope {
namespace {

constexpr const char* kTitle = "voxscope";
constexpr int kCaptionHeight = 48;
constexpr int kEscape = 27;

class PlainWindow {
 public:
  PlainWindow(const WindowOptions& options, Engine& engine, Feed& feed, std::string reason)
      : options_(options),
        engine_(engine),
        feed_(feed),
        reason_(std::move(reason)),
        settings_(engine.settings()),
        size_(options.size.empty() ? Size2{960, 600} : options.size) {
    cv::namedWindow(kTitle, cv::WINDOW_AUTOSIZE | cv::WINDOW_GUI_NORMAL);
    cv::setMouseCallback(
        kTitle,
        [](int /*event*/, int x, int y, int flags, void* self) {
          static_cast<PlainWindow*>(self)->follow_mouse({x, y}, flags);
        },
        this);
    show();
  }
  ~PlainWindow() { cv::destroyAllWindows(); }
  PlainWindow(const PlainWindow&) = delete;
  PlainWindow& operator=(const PlainWindow&) = delete;

  int run() {
    for (bool busy = true; !interrupted() && take_key(cv::waitKey(busy ? 1 : 15)) &&
                           cv::getWindowProperty(kTitle, cv::WND_PROP_VISIBLE) != 0;) {
      busy = draw();
      keeper_.follow();
      const CaptureStatus status = feed_.status();
      if (options_.frames > 0 && !status.message.empty()) return 1;
      if (options_.frames > 0 &&
          (frames_ >= options_.frames || (status.state == CaptureState::Ended && frames_ > 0)))
        break;
    }
    engine_.set_settings(settings_);
    keeper_.finish();
    if (options_.screenshot.empty()) return 0;
    write_image(
        options_.screenshot,
        FrameView{reinterpret_cast<const std::byte*>(shown_.data), {shown_.cols, shown_.rows}, shown_.step});
    return 0;
  }

 private:
  void follow_mouse(Vec2i pointer, int flags) {
    const Vec2i from = std::exchange(pointer_, pointer);
    if ((flags & cv::EVENT_FLAG_LBUTTON) == 0 || !feed_.has_input()) return;
    settings_.orbit =
        turned(scene_frame_, settings_.orbit, 0.3F * (from.x - pointer.x), 0.3F * (pointer.y - from.y));
  }

  /// Returns false for the keys that quit.
  bool take_key(int key) {
    if (key >= '1' && key <= '9') {
      settings_.view = static_cast<View>(key - '1');
      settings_.orbit = {};
    }
    if (key == '+' || key == '=') settings_.orbit = zoomed(settings_.orbit, 1.2F);
    if (key == '-') settings_.orbit = zoomed(settings_.orbit, 1 / 1.2F);
    if (key == 'r') settings_.orbit = {};
    if (key == ' ') feed_.toggle_pause();
    return key != 'q' && key != kEscape;
  }

  /// Returns whether there was anything to draw.
  bool draw() {
    const Clock::time_point start = Clock::now();
    engine_.set_settings(settings_);
    feed_.follow(options_.frames > 0);
    frames_ += feed_.advance() ? 1 : 0;
    if (!feed_.has_input()) return false;
    Work work{.refine = feed_.status().state != CaptureState::Playing};
    const bool has_scene = feed_.volume() != nullptr || is_3d(settings_.view);
    if (has_scene) {
      work.scene_target = {.size = size_,
                           .draft = engine_.device().is_cuda() ? Size2{} : scale_.applied_to(size_)};
    } else {
      work.picture = ui::PictureFraming().request(engine_.layout().size, size_).of(settings_.view, settings_);
      work.picture_target = {size_};
    }
    const FrameResult result = engine_.run(work);
    const Drawing& drawn = has_scene ? result.scene_picture : result.picture;
    if (std::exchange(on_show_, drawn.stamp) == drawn.stamp) return false;
    scene_frame_ = result.scene.frame;
    show(drawn.pixels.get());
    if (drawn.size == work.scene_target.draft) scale_.note(seconds_since(start));
    return true;
  }

  void show(const HostImage<Rgba>* picture = nullptr) {
    shown_.create(size_.height + kCaptionHeight, size_.width, CV_8UC3);
    shown_.setTo(cv::Scalar(31, 25, 22));
    if (picture != nullptr) {
      cv::Mat bgr;
      cv::cvtColor(cv::Mat(picture->size.height, picture->size.width, CV_8UC4,
                           const_cast<Rgba*>(picture->pixels.data())),
                   bgr, cv::COLOR_RGBA2BGR);
      cv::resize(bgr, shown_.rowRange(0, size_.height), {size_.width, size_.height});
    }
    const auto caption = [&](const std::string& words, int line, const cv::Scalar& colour) {
      cv::putText(shown_, words, {10, size_.height + 20 * line - 1}, cv::FONT_HERSHEY_SIMPLEX, 0.45, colour,
                  1, cv::LINE_AA);
    };
    caption("No panels: " + reason_, 1, {75, 184, 242});
    caption("Drag: orbit    + -: zoom    R: reset    1-9: views    Space: pause    Q: quit", 2,
            {200, 187, 180});
    cv::imshow(kTitle, shown_);
  }

  const WindowOptions& options_;
  Engine& engine_;
  ScanKeeper keeper_{engine_};
  Feed& feed_;
  std::string reason_;
  Settings settings_;
  Size2 size_;
  RenderScale scale_;
  cv::Mat shown_;
  Vec2i pointer_;
  i64 frames_ = 0;
  Stamp on_show_ = 0;
  SceneFrame scene_frame_;
};

}  // namespace

int run_plain_window(const WindowOptions& options, Engine& engine, Feed& feed, const std::string& reason) {
  print_message(
      Severity::Warning,
      reason +
          "; showing a plain window without panels. A graphics driver with OpenGL 3.3 gives the full one");
  try {
    return PlainWindow(options, engine, feed, reason).run();
  } catch (const cv::Exception& error) {
    throw Error("OpenCV cannot open a window either (" + error.err +
                "). `voxscope render SOURCE -o picture.png` draws without one");
  }
}

}  // namespace voxscope
