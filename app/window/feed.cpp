#include "app/window/feed.hpp"

#include <algorithm>
#include "app/engine/platform.hpp"
#include "app/formats/file_format.hpp"
#include "app/formats/input_file.hpp"
#include "app/formats/world_file.hpp"
#include "app/setup/options.hpp"
#include "app/sources/failure_text.hpp"
#include "app/sources/spec.hpp"
#include "core/base/background.hpp"
#include "core/base/text.hpp"
#include "gpu/scenes/scenes.hpp"

namespace voxscope {
namespace {

/// How many frames a user can step back in a file and find everything as it was.
constexpr int kStepBackReach = 250;

/// Whether no reader knows the file. One that is named as a video is a damaged video.
bool is_unknown(const std::string& file) {
  constexpr std::string_view kVideos =
      ".mp4 .m4v .mov .mkv .webm .avi .mpg .mpeg .ts .mts .wmv .flv .gif .h264 .json";
  const FileFormat format = format_of(file);
  return format.kind == FileKind::Other && format.name.empty() &&
         std::ranges::count(words_of(kVideos), lower_extension(file)) == 0 &&
         !succeeds([&] { open_source(file); });
}

std::optional<ui::RawFile> headerless(const CommonOptions& options) {
  std::error_code error;
  const auto bytes = static_cast<i64>(std::filesystem::file_size(options.source, error));
  if (error || bytes == 0 || (options.raw.empty() && !is_unknown(options.source))) return std::nullopt;
  ui::RawFile file{std::filesystem::path(options.source).filename().string(), bytes};
  if (!options.raw.empty()) file.layout = parse_raw_layout(options.raw);
  return file;
}

bool has_no_frames(CommonOptions options) {
  options.settings.view = View::Frame;
  return opens_as_volume(options);
}

}  // namespace

Feed::Feed(CommonOptions options, Engine& engine, std::function<void()> wake)
    : options_(std::move(options)),
      engine_(engine),
      wake_(std::move(wake)),
      volume_only_(has_no_frames(this->options())),
      is_saved_world_(is_world_file(options_.source)),
      raw_file_(headerless(options_)) {
  options_.settings = {};
  open();
}

CommonOptions Feed::options() const {
  CommonOptions options = options_;
  options.settings = engine_.settings();
  return options;
}

Feed::Reading Feed::reading() const {
  const Settings& settings = engine_.settings();
  return {settings.file, settings.depth.calibration_file, settings.view, settings.oct.enabled};
}

void Feed::follow_preview() {
  const CaptureStatus now = status();
  if (whole_ || now.state == CaptureState::Opening) return;
  const std::pair need(preview_need(engine_.settings(), now.info), engine_.settings().file);
  if (std::exchange(previewed_, need) == need) return;
  // Most sources need no reading, and their first frame should not wait for a thread.
  if (preview_ = {}; need.first == PreviewNeed{})
    return read_preview(options(), now.info).give_to(engine_, frame_ != nullptr);
  preview_ = in_background([options = options(), info = now.info] { return read_preview(options, info); });
}

void Feed::open() {
  if (awaits_layout()) {
    whole_ = Whole{.status = {CaptureState::Failed,
                              {.name = options_.source},
                              "It has no header. Give its size and type in the Source panel."}};
  } else if (opens_as_volume(options())) {
    if (whole_) return;
    pushed_ = nullptr;
    whole_ = {in_background([file = options_.source, channel = read_.file.channel] {
      return std::make_shared<const Volume>(read_volume(file, channel));
    })};
    whole_->status.info.name = options_.source;
    if (capture_) plays_next_ = plays_next_ || capture_->status().state == CaptureState::Playing;
  } else {
    if (std::exchange(whole_, std::nullopt)) again_ = frame_;
    if (capture_) return;
    SourceOptions source = source_options(options());
    source.pin = engine_.device().is_cuda();
    capture_ = std::make_unique<Capture>(options_.source, source, Delivery::Paced, wake_);
    plays_next_ = true;  // Once there is a window, so that a file is seen from its start.
  }
  if (capture_) capture_->set_paused(true);
}

void Feed::wait_until_open() {
  if (awaits_layout()) open_source(options_.source);  // It says why that cannot be.

  if (whole_) {
    whole_->loaded = whole_->loading.get();
  } else if (!is_camera(options_.source) && !is_url(options_.source)) {
    capture_->wait_until_open(&interrupted());
  }
}

bool Feed::take_volume() {
  auto& [loading, loaded, volume, status] = *whole_;
  if (!loaded && !is_ready(loading)) return false;
  try {
    const std::shared_ptr<const Volume> read = loaded ? std::move(loaded) : loading.get();
    engine_.preview({});
    engine_.load(read);
    engine_.report_all(volume_notes(options()));
    status.info.channels = read->channels;

    volume = read;
    status.state = CaptureState::Ended;
  } catch (const std::exception& error) {
    status.state = CaptureState::Failed;
    status.message = failure_text(error);
    engine_.report({.stage = "open", .explanation = failure_text(error)});
  }
  return volume != nullptr;
}

bool Feed::advance() {
  engine_.follow_look();
  if (whole_) return take_volume();
  if (!pushed_ && !engine_.is_looking()) pushed_ = push_frame();
  if (!pushed_ || engine_.is_looking()) return false;
  frame_ = std::move(pushed_);
  return true;
}

FrameHandle Feed::push_frame() {
  // No frame is measured against another background while this one is being read.
  follow_preview();
  if (is_ready(preview_)) preview_.get().give_to(engine_, frame_ != nullptr);
  if (preview_.valid()) return nullptr;
  if (std::exchange(plays_next_, false)) capture_->set_paused(false);
  engine_.report_all(capture_->take_problems());
  if (!previewed_) return nullptr;
  FrameHandle frame = again_ ? std::move(again_) : capture_->poll();
  if (!frame) return nullptr;
  engine_.push(frame_set_of(frame, read_.file), capture_->status().info.seekable ? kStepBackReach : 0);
  return frame;
}

void Feed::reopen() {
  const CaptureStatus before = status();
  // What has been read from a pipe cannot be read again.
  if (before.info.kind == SourceKind::Raw && !before.info.seekable) return;
  capture_.reset();
  whole_.reset();
  frame_ = again_ = pushed_ = nullptr;
  open();
  if (whole_ || !before.info.seekable) return;
  capture_->seek(std::max<i64>(before.position, 0));
  plays_next_ = before.state == CaptureState::Playing;
}

void Feed::follow(bool lossless) {
  const Settings& settings = engine_.settings();
  const Reading before = std::exchange(read_, reading());
  const bool new_view = read_.view != before.view;
  const bool may_resize = read_.calibration != before.calibration && is_camera(options_.source);
  if (read_.file != before.file || may_resize) reopen();
  if (new_view || read_.is_oct != before.is_oct) open();
  if (whole_) return;

  // A file that fits a stack is stacked from its first frame to its last, and stays so.
  const SourceInfo info = capture_->status().info;
  const bool fits_stack =
      settings.view == View::Volume && info.seekable && info.frames && *info.frames <= settings.volume.stack;
  if (fits_stack && new_view) {
    capture_->seek(0);
    plays_next_ = true;
  }
  // A scan would lose its way at each jump back and each frame that is dropped.
  lossless = lossless || settings.view == View::World;
  capture_->set_loop(settings.loop && !fits_stack && settings.view != View::World);
  capture_->set_camera(settings.camera);
  // A scene of slices shows each dropped frame as a gap, and the first frame is the one to start from.
  capture_->set_lossless(lossless || info_of(settings.view).frames_held != nullptr || !frame_);
}

void Feed::toggle_pause() {
  if (whole_) return;
  const CaptureState state = capture_->status().state;
  if (state == CaptureState::Ended) capture_->seek(0);
  capture_->set_paused(state == CaptureState::Playing);
}

void Feed::step(int frames) {
  if (!whole_) capture_->step(frames);
}

void Feed::seek(i64 index) {
  if (!whole_) capture_->seek(index);
}

}  // namespace voxscope
