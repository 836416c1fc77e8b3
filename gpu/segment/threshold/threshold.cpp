#include "gpu/device/histogram.hpp"
#include "gpu/image/channel_pixels.hpp"
#include "gpu/image/otsu.hpp"
#include "gpu/segment/mode.hpp"
#include "gpu/segment/threshold/threshold_pixels.hpp"

namespace voxscope {
namespace {

/// Selects a range of grey values or luma: a given one, or Otsu's upper class.
class Threshold final : public MaskMode {
 public:
  using MaskMode::MaskMode;

 private:
  void select(const ModeInput& input, DeviceView<u8> mask, Found& found) override {
    const std::optional<Range<int>>& range = input.settings.range;
    found.threshold = {range.value_or(Range<int>{}), range ? nullptr : chosen_.data()};
    input.channels.with_stored([&]<class T>(Planes<const T> planes) {
      if (!range) choose_range(planes, input.area());
      for_each(device_, kernels::kThreshold, in_spans(planes.size(), ThresholdSpan<T>::kSpan),
               ThresholdSpan<T>{planes, found.threshold, mask}, planes.bytes() + planes.size().area());
    });
  }

  template <class T>
  void choose_range(Planes<const T> planes, Rect area) {
    constexpr int kValues = 1 << (8 * sizeof(T));
    bins_.resize(Size3{kValues});
    histogram(device_, extent_of(area.size()), BinValues<T>{planes, area, false, {}}, bins_);
    for (const auto step : Otsu::kSteps) {
      for_each(device_, kernels::kOtsu, {Otsu::kParts},
               Otsu{step, bins_.data(), kValues / Otsu::kParts, parts_.data(), chosen_.data()});
    }
  }

  Buffer<u32> bins_{device_};
  Buffer<Otsu::Part> parts_{device_, {Otsu::kParts}};
  Buffer<Range<int>> chosen_{device_, {1}};
};

}  // namespace

ModeKind threshold_mode() { return {{{.settings = {"range", "open", "close"}}}, make_mode<Threshold>}; }

}  // namespace voxscope
