#include "gpu/adapt/median.hpp"

#include "gpu/device/parallel.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace voxscope {
namespace {

/// Decides a bit at a time by counting, which takes a whole row in vectors.
template <class T>
void median_row(const std::vector<const T*>& rows, std::span<T> median) {
  std::vector<u8> counts(median.size());
  u8* const below = counts.data();
  T* const found = median.data();
  const std::size_t across = median.size();
  for (int bit = 8 * sizeof(T) - 1; bit >= 0; --bit) {
    const auto step = static_cast<T>(1U << bit);
    std::ranges::fill(counts, 0);
    for (const T* row : rows)
      for (std::size_t x = 0; x < across; ++x) below[x] += row[x] < static_cast<T>(found[x] | step) ? 1 : 0;
    for (std::size_t x = 0; x < across; ++x) found[x] |= below[x] <= rows.size() / 2 ? step : 0;
  }
}

void median_row(const std::vector<const float*>& rows, std::span<float> median) {
  std::vector<float> values(rows.size());
  const auto middle = values.begin() + std::ssize(values) / 2;
  for (std::size_t x = 0; x < median.size(); ++x) {
    std::ranges::transform(rows, values.begin(),
                           [&](const float* row) { return std::isnan(row[x]) ? 0 : row[x]; });
    std::ranges::nth_element(values, middle);
    median[x] = *middle;
  }
}

template <class T>
Image median_in(const std::vector<Image>& images) {
  FrameView view = images.front().view;
  const std::size_t across = view.row_bytes() / sizeof(T);
  const auto median = std::make_shared<std::vector<T>>(across * view.size.height);
  parallel_ranges(view.size.height, 8, [&](int begin, int end) {
    std::vector<const T*> rows(images.size());
    for (int y = begin; y < end; ++y) {
      std::ranges::transform(images, rows.begin(), [&](const Image& image) {
        return reinterpret_cast<const T*>(image.view.data + y * image.view.pitch);
      });
      median_row(rows, std::span(*median).subspan(y * across, across));
    }
  });
  view.data = reinterpret_cast<const std::byte*>(median->data());
  view.pitch = view.row_bytes();
  return {view, median};
}

}  // namespace

Image median_of(const std::vector<Image>& images) {
  return with_sample_type(images.front().view.format, [&]<class T>(T) { return median_in<T>(images); });
}

}  // namespace voxscope
