#include "app/setup/reference.hpp"

#include "app/engine/platform.hpp"
#include "app/sources/spec.hpp"
#include "gpu/adapt/median.hpp"
#include "gpu/segment/modes.hpp"

#include <algorithm>

namespace voxscope {

namespace {

constexpr i64 kMedianFrames = 51;

/// Visits frames from all over a source, which but for a median begin with its first. One that cannot be
/// counted gives only that.
void visit_samples(Source& source, const FileSettings& file, i64 most,
                   const std::function<void(Image)>& visit) {
  constexpr std::size_t kMostBytes = std::size_t{1} << 30;
  const SourceInfo& info = source.info();
  const i64 frames = info.frames ? *info.frames : source.count_frames().value_or(1);
  const i64 samples =
      lesser(frames, clamped<i64>(kMostBytes / (info.size.area() * bytes_per_pixel(info.format)), 3, most));
  for (i64 sample = 0, next = 0; sample < samples && !interrupted(); ++sample) {
    // Reading on is cheaper than going back to a key frame.
    constexpr i64 kShortLeap = 100;
    const i64 index = (2 * sample + (most == kMedianFrames ? 1 : 0)) * frames / (2 * samples);
    if (info.seekable && index - next > kShortLeap) source.seek(next = index);
    FrameHandle frame = source.read();
    while (frame && next++ < index) frame = source.read();
    if (!frame) break;
    visit(frame_set_of(frame, file).colour);
  }
}

/// Those that are like the first. With `are_for_median`, any other is an Error.
std::vector<Image> sample_frames(Source& source, const FileSettings& file, bool are_for_median) {
  constexpr i64 kSizingFrames = 5;
  std::vector<Image> images;
  visit_samples(source, file, are_for_median ? kMedianFrames : kSizingFrames, [&](Image image) {
    if (images.empty() ||
        (image.view.size == images.front().view.size && image.view.format == images.front().view.format))
      return images.push_back(std::move(image));
    if (are_for_median)
      throw Error(source.info().name +
                  ": its frames differ in size or type, so they have no median; leave out --reference");
  });
  if (images.empty() && are_for_median)
    throw Error(source.info().name + ": it gave no frame for the reference");
  return images;
}

}  // namespace

std::unique_ptr<Source> open_alone(CommonOptions options) {
  options.depth = options.right = options.masks = "";
  return open_source(options.source, source_options(options));
}

bool can_be_read_again(const std::string& source) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(source, ignored) ||
         std::filesystem::is_directory(source, ignored) || is_pattern(source);
}

PreviewNeed preview_need(const Settings& settings, const SourceInfo& source) {
  const bool is_of_frames = !settings.oct.enabled && !settings.volume.has_objects;
  return {settings.segments.reference, is_of_frames && seeks_sizes(settings),
          is_of_frames && is_float(source.format) && !settings.input.float_range &&
              settings.view != View::Volume};
}

FloatValues float_values_of(CommonOptions options, const std::vector<std::string>& sources) {
  FloatValues values;
  for (const std::string& name : sources) {
    if (!can_be_read_again(name) || interrupted()) continue;
    options.source = name;
    succeeds([&] {
      const std::unique_ptr<Source> source = open_alone(options);
      if (!is_float(source->info().format)) return;
      visit_samples(*source, options.settings.file, kMedianFrames, [&](const Image& image) {
        if (is_float(image.view.format)) values.add(image.view);
      });
    });
  }
  return values;
}

Preview read_preview(const CommonOptions& options, const SourceInfo& source, const FloatValues& floats) {
  const SegmentSettings& segments = options.settings.segments;
  const PreviewNeed need = preview_need(options.settings, source);
  const bool is_file = can_be_read_again(options.source), wants_median = segments.reference == "median";
  Preview preview{.footage = {.floats = floats, .is_live = !is_file}};
  if (need.floats && floats == FloatValues{})
    preview.footage.floats = float_values_of(options, {options.source});
  if (segments.reference_is_file()) {
    const auto empty = open_source(std::filesystem::absolute(segments.reference));
    if (empty->info().channels > 1) empty->follow({.channel = options.settings.file.channel});
    preview.reference = median_of(sample_frames(*empty, {}, true));
  }
  const auto sample = [&](bool for_median) {
    preview.footage.frames = sample_frames(*open_alone(options), options.settings.file, for_median);
  };
  if (is_file && (wants_median || seeks_empty_scene(options.settings))) {
    sample(true);
  } else if (is_file && need.sizes && source.kind != SourceKind::Image &&
             (source.kind != SourceKind::Folder || !segments.reference.empty())) {
    // A failure is left for the playing to meet, after the frames that can be read.
    succeeds([&] { sample(false); });
  }
  if (wants_median && is_file) {
    if (preview.footage.frames.size() == 1 && info_of(segments.mode).reads("reference"))
      throw Error(source.name +
                  ": a single picture is its own median, so nothing would differ from it; name the pictures' "
                  "folder, or give --reference FILE");
    preview.reference = median_of(preview.footage.frames);
    preview.footage.frames = need.sizes ? spread_sample(preview.footage.frames, 5) : std::vector<Image>();
  } else if (wants_median) {
    preview.problems.push_back(
        warning("mask", "only a file or a folder has a median, so the first frame is the reference",
                "start on the empty scene, press B in the window, or give --reference FILE"));
  }
  return preview;
}

void Preview::give_to(Engine& engine, bool is_same_source) && {
  engine.preview(std::move(footage), std::move(reference), is_same_source);
  engine.report_all(std::move(problems));
}

}  // namespace voxscope
