#include "gpu/device/histogram.hpp"
#include "gpu/image/channel_pixels.hpp"
#include "gpu/segment/mode.hpp"
#include "gpu/segment/threshold/contrast.hpp"
#include "gpu/segment/threshold/contrast_pixels.hpp"
#include "gpu/segment/threshold/threshold_pixels.hpp"

namespace voxscope {

namespace {

/// Selects a range of grey values, luma or contrast: a given one, or one of Otsu's classes.
class Threshold final : public MaskMode {
 public:
  using MaskMode::MaskMode;

 private:
  void select(const ModeInput& input, DeviceView<u8> mask, Found& found) override {
    const std::optional<Range<int>> range = input.settings.whole_range();
    const ContrastSettings& settings = input.settings.contrast;
    const bool is_grounded = input.reference != nullptr || has_ground(settings);
    if (is_grounded || settings.blur > 0) found.filtered = filter(input, settings.dark && is_grounded);
    found.threshold = {
        range.value_or(Range<int>{}), range ? nullptr : chosen_.data(), roughness_.data(),
        found.filtered.fraction_bits, settings.dark && !is_grounded,    threshold_percent(settings)};
    found.filtered.or_stored(input.channels, [&]<class T>(Planes<const T> planes) {
      if (!range) choose_range(planes, input, found.filtered.fraction_bits);
      for_each(device_, kernels::kThreshold, in_spans(planes.size(), ThresholdSpan<T>::kSpan),
               ThresholdSpan<T>{planes, found.threshold, mask}, planes.bytes() + planes.size().area());
    });
    if (settings.half_height > 0) contrast_.keep_upper_half(settings.half_height, mask);
  }

  FilteredValues filter(const ModeInput& input, bool darkness) {
    const DeviceView<u16> values = contrast_.start(extent_of(input.channels.size()));
    const int fraction_bits = input.channels.with_stored([&]<class T>(Planes<const T> frame) {
      ReadContrast<T> read{frame, {}, darkness, input.settings.contrast.only_brighter, sizeof(T) == 1 ? 4 : 0,
                           values};
      if (input.reference != nullptr) read.reference = input.reference->stored<T>();
      for_each(device_, kernels::kContrast, values.extent, read,
               frame.bytes() + values.extent.count() * sizeof(u16));
      return read.fraction_bits;
    });
    contrast_.apply(input.settings.contrast);
    return {contrast_.values(), fraction_bits};
  }

  template <class T>
  void choose_range(Planes<const T> planes, const ModeInput& input, int fraction_bits) {
    const Rect area = input.area();
    const int values = fraction_bits > 0 ? 256 << fraction_bits : 1 << (8 * sizeof(T));
    bins_.resize(Size3{values});
    histogram(device_, extent_of(area.size()), BinValues<T>{planes, area, false, {}, input.allowed}, bins_);
    for (const auto step : Otsu::kSteps) {
      for_each(device_, kernels::kOtsu, {Otsu::kParts},
               Otsu{step, bins_.data(), values / Otsu::kParts, parts_.data(), chosen_.data()});
    }
    const ContrastSettings& settings = input.settings.contrast;
    const auto blurred_rows =
        static_cast<int>(2 * (settings.blur + settings.band_pass.value_or(Range<float>{}).low));
    roughness_.clear();
    for_each(device_, kernels::kExtremes,
             in_columns({divide_up(area.width, SumSteps<T>::kStride), area.height}),
             SumSteps<T>{planes, area, 2 + blurred_rows, roughness_.data()});
  }

  Contrast contrast_{device_};
  Buffer<u32> bins_{device_};
  Buffer<Otsu::Part> parts_{device_, {Otsu::kParts}};
  Buffer<Otsu::Result> chosen_{device_, {1}};
  Buffer<Roughness> roughness_{device_, {1}};
};

}  // namespace

ModeKind threshold_mode() {
  return {{{.settings = {"range", "dark", "blur", "flatten", "band-pass", "half-height", "reference", "open",
                         "close", "fill-holes", "split"}}},
          make_mode<Threshold>};
}

}  // namespace voxscope
