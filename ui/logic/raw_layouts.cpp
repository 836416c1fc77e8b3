#include "ui/logic/raw_layouts.hpp"

#include "core/base/text.hpp"

#include <algorithm>

namespace voxscope::ui {
namespace {

/// Its runs of digits in order, less those of a type's name.
std::vector<int> numbers_in(std::string name) {
  for (const std::string_view type : {"f32", "u16", "u8", "int16", "int8", "float32"})
    if (const std::size_t at = name.find(type); at != std::string::npos) name.replace(at, type.size(), " ");
  std::ranges::replace_if(name, [](char letter) { return letter < '0' || letter > '9'; }, ' ');
  std::vector<int> numbers;
  for (const std::string_view word : words_of(name)) numbers.push_back(number_in<int>(word).value_or(0));
  return numbers;
}

}  // namespace

i64 frames_in(const RawFile& file, RawLayout layout) {
  const Size2 size = layout.size;
  if (size.empty() || greater(size.width, size.height) > kMaxFrameSide || size.area() > kMaxFramePixels)
    return 0;
  const auto frame = static_cast<i64>(size.area()) * bytes_per_pixel(layout.format);
  return file.bytes % frame == 0 ? file.bytes / frame : 0;
}

std::vector<Size2> fitting_sizes(const RawFile& file, PixelFormat format) {
  constexpr auto kPictures = std::to_array<Size2>({{3840, 2160},
                                                   {1920, 1200},
                                                   {1920, 1080},
                                                   {1280, 1024},
                                                   {1280, 960},
                                                   {1280, 720},
                                                   {1024, 768},
                                                   {800, 600},
                                                   {640, 480},
                                                   {320, 240},
                                                   {256, 256},
                                                   {128, 128},
                                                   {64, 64}});
  constexpr std::array kSamples{1024, 2048, 1000, 1536, 1664, 4096, 512};
  constexpr std::array kLines{1000, 1024, 512, 500, 2048, 400, 256, 250, 200, 128, 100};
  std::vector<Size2> sizes;
  const auto offer = [&](Size2 size) {
    if (frames_in(file, {size, format}) > 0 && std::ranges::count(sizes, size) == 0) sizes.push_back(size);
  };
  const std::vector<int> named = numbers_in(file.name);
  for (std::size_t index = 1; index < named.size(); ++index)
    if (named[index - 1] >= 16) offer({named[index - 1], named[index]});
  std::ranges::for_each(kPictures, offer);
  for (const int samples : kSamples) {
    for (const int lines : kLines) offer({samples, lines});
    offer({samples,
           static_cast<int>(lesser<i64>(file.bytes / samples / bytes_per_pixel(format), kMaxFrameSide))});
  }
  return sizes;
}

RawLayout likely_layout(const RawFile& file) {
  using enum PixelFormat;
  constexpr auto kHints = std::to_array<std::pair<std::string_view, PixelFormat>>({{"f32", Float32},
                                                                                   {"float", Float32},
                                                                                   {"bgr16", Bgr16},
                                                                                   {"bgr", Bgr8},
                                                                                   {"rgb", Bgr8},
                                                                                   {"u8", Grey8},
                                                                                   {"int8", Grey8},
                                                                                   {"8bit", Grey8},
                                                                                   {"", Grey16},
                                                                                   {"", Grey8}});
  const std::string name = lower_case(file.name);
  for (const auto& [hint, format] : kHints) {
    if (name.find(hint) == std::string::npos) continue;
    if (const std::vector<Size2> sizes = fitting_sizes(file, format); !sizes.empty())
      return {sizes.front(), format};
  }
  return {{}, Grey16};
}

}  // namespace voxscope::ui
