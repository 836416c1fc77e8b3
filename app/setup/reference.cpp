#include "app/setup/reference.hpp"

#include "app/engine/platform.hpp"
#include "app/sources/spec.hpp"

#include <algorithm>
#include <cmath>

namespace voxscope {

namespace {

/// Frames from all over a source. One that cannot be counted gives its first.
std::vector<Image> sample_frames(Source& source, const FileSettings& file) {
  constexpr std::size_t kMostBytes = std::size_t{1} << 30;
  const SourceInfo& info = source.info();
  const i64 frames = info.frames ? *info.frames : source.count_frames().value_or(1);
  const i64 samples =
      lesser(frames, clamped<i64>(kMostBytes / (info.size.area() * bytes_per_pixel(info.format)), 3, 51));
  std::vector<Image> images;
  for (i64 sample = 0, next = 0; sample < samples && !interrupted(); ++sample) {
    // Reading on is cheaper than going back to a key frame.
    constexpr i64 kShortLeap = 100;
    const i64 index = (2 * sample + 1) * frames / (2 * samples);
    if (info.seekable && index - next > kShortLeap) source.seek(next = index);
    FrameHandle frame = source.read();
    while (frame && next++ < index) frame = source.read();
    if (!frame) break;
    images.push_back(frame_set_of(frame, file).colour);
    const FrameView &first = images.front().view, &latest = images.back().view;
    if (latest.size != first.size || latest.format != first.format)
      throw Error(info.name +
                  ": its frames differ in size or type, so they have no median; leave out --reference");
  }
  if (images.empty()) throw Error(info.name + ": it gave no frame for the reference");
  return images;
}

template <class T>
Image median_of(const std::vector<Image>& images) {
  FrameView view = images.front().view;
  const std::size_t across = view.row_bytes() / sizeof(T);
  const auto median = std::make_shared<std::vector<T>>(across * view.size.height);
  std::vector<T> values(images.size());
  const auto middle = values.begin() + std::ssize(values) / 2;
  for (std::size_t y = 0; std::cmp_less(y, view.size.height); ++y) {
    for (std::size_t x = 0; x < across; ++x) {
      std::ranges::transform(images, values.begin(), [&](const Image& image) {
        const T value = reinterpret_cast<const T*>(image.view.data + y * image.view.pitch)[x];
        return std::isnan(value) ? T{} : value;
      });
      std::ranges::nth_element(values, middle);
      (*median)[y * across + x] = *middle;
    }
  }
  view.data = reinterpret_cast<const std::byte*>(median->data());
  view.pitch = view.row_bytes();
  return {view, median};
}

}  // namespace

Image read_reference(const CommonOptions& options, std::vector<Problem>& problems) {
  const SegmentSettings& segments = options.settings.segments;
  if (segments.reference.empty() || segments.reference == "first") return {};
  std::vector<Image> images;
  if (segments.reference_is_file()) {
    const auto source = open_source(std::filesystem::absolute(segments.reference));
    if (source->info().channels > 1) source->follow({.channel = options.settings.file.channel});
    images = sample_frames(*source, {});
  } else if (std::error_code ignored; std::filesystem::is_regular_file(options.source, ignored) ||
                                      std::filesystem::is_directory(options.source, ignored) ||
                                      is_pattern(options.source)) {
    images = sample_frames(*open_source(options.source, source_options(options)), options.settings.file);
  } else {
    problems.push_back(warning("mask",
                               "only a file or a folder has a median, so the first frame is the reference",
                               "start on the empty scene, press B in the window, or give --reference FILE"));
    return {};
  }
  const PixelFormat format = images.front().view.format;
  if (is_float(format)) return median_of<float>(images);
  return is_eight_bit(format) ? median_of<u8>(images) : median_of<u16>(images);
}

}  // namespace voxscope
