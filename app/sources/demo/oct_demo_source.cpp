#include <algorithm>
#include <complex>
#include <numbers>
#include <opencv2/core.hpp>
#include <span>

#include "app/sources/demo.hpp"
#include "app/sources/demo/noise.hpp"
#include "app/sources/openers.hpp"

namespace voxscope {
namespace {

using Amplitude = std::complex<float>;

constexpr int kSamples = kDemoOctSize.width, kLines = kDemoOctSize.height, kBins = kSamples / 2;
constexpr int kSweepFrames = 128;  // The scan crosses the phantom, and starts again.
constexpr float kTurn = 2 * std::numbers::pi_v<float>;

/// Where a line meets the phantom, from -1 to 1 both ways.
Vec2f place_of(i64 frame, int line) {
  return {2.0F * static_cast<float>(line) / kLines - 1,
          2.0F * static_cast<float>(frame % kSweepFrames) / kSweepFrames - 1};
}

float bell(float distance, float width) { return std::exp(-distance * distance / (2 * width * width)); }

/// Spectra of something like a retina: four interfaces with speckled tissue between them, a pit in the
/// middle and winding vessels. Each line is laid out in depth and transformed into its spectrum.
class OctDemoSource final : public Source {
 public:
  explicit OctDemoSource(bool pin) : Source(SourceKind::Demo, "demo:oct", pin) {
    info_.size = kDemoOctSize;
    info_.format = PixelFormat::Grey16;
    info_.fps = kDemoRate;
    info_.endless = info_.seekable = true;
    for (std::size_t i = 0; i < noise_.size(); ++i) noise_[i] = bell_noise(i);
    for (int i = 0; i < kSamples; ++i) lamp_[i] = bell(static_cast<float>(i - kBins), 0.27F * kSamples);
  }

 private:
  static constexpr std::size_t kNoiseShifts = 1 << 16;

  Slot produce(i64 index) override {
    constexpr float kReference = 30000, kDark = 1000, kReadNoise = 24;
    for (int line = 0; line < kLines; ++line) {
      // A real transform is packed as the zero bin followed by pairs, from bin 1 on.
      std::array<Amplitude, kBins> profile{};
      lay_out(index, line, profile);
      auto* packed = fringes_.ptr<float>(line);
      packed[0] = packed[kSamples - 1] = 0;
      std::copy_n(reinterpret_cast<const float*>(&profile[1]), kSamples - 2, packed + 1);
    }
    cv::dft(fringes_, fringes_, cv::DFT_INVERSE | cv::DFT_ROWS | cv::DFT_REAL_OUTPUT);

    Slot slot = new_slot(info_.size, info_.format);
    for (int line = 0; line < kLines; ++line) {
      const auto* fringe = fringes_.ptr<float>(line);
      const float* noise = noise_for(index, kLines + line);
      u16* out = slot.row<u16>(line);
      for (int i = 0; i < kSamples; ++i)
        out[i] = static_cast<u16>(kDark + lamp_[i] * (kReference + fringe[i]) + kReadNoise * noise[i]);
    }
    return slot;
  }

  void lay_out(i64 frame, int line, std::span<Amplitude> profile) const {
    constexpr std::array<float, 4> kScatter{30, 7, 44, 26};  // Below each interface.
    constexpr float kReflection = 520, kVesselScatter = 75, kVesselRadius = 11;
    const std::array<float, 4> depths = demo_oct_depths(frame, line);
    const Vec2f place = place_of(frame, line);
    const float* noise = noise_for(frame, line);

    // Vessels run along the sweep inside the top layer, on both sides of the pit, and shade what is below.
    const float aside = std::abs(std::abs(place.x + 0.1F * std::sin(kTurn * place.y)) - 0.58F) * kLines / 5;
    const float vessel_half = std::sqrt(std::max(0.0F, kVesselRadius * kVesselRadius - aside * aside));
    const float vessel_depth = (depths[0] + depths[1]) / 2;

    for (std::size_t layer = 0; layer < depths.size(); ++layer) {
      const bool last = layer + 1 == depths.size();
      const int top = static_cast<int>(depths[layer]);
      float scatter = kScatter[layer] * (layer > 0 ? 1 - 0.06F * vessel_half : 1);
      for (int bin = top; bin < (last ? kBins : static_cast<int>(depths[layer + 1])); ++bin) {
        const bool in_vessel = std::abs(static_cast<float>(bin) - vessel_depth) < vessel_half;
        profile[bin] +=
            Amplitude(noise[2 * bin], noise[2 * bin + 1]) * (in_vessel ? kVesselScatter : scatter);
        scatter *= last ? 0.95F : 0.992F;
      }
      // Alternating signs centre the fringe in the spectrum. Its phase differs from line to line, as in
      // tissue, so subtracting the mean spectrum leaves it alone.
      const Amplitude phase = std::polar(kReflection, kTurn * uniform_noise(frame * kLines + line, layer));
      for (int bin = top - 2; bin <= top + 3; ++bin)
        profile[bin] +=
            phase * (bin % 2 == 0 ? 1.0F : -1.0F) * bell(static_cast<float>(bin) - depths[layer], 0.8F);
    }
  }

  const float* noise_for(i64 frame, int row) const {
    return noise_.data() + scrambled(frame, row) % kNoiseShifts;
  }

  std::vector<float> noise_ = std::vector<float>(kNoiseShifts + kSamples);
  std::array<float, kSamples> lamp_{};  ///< The light source's spectrum.
  cv::Mat fringes_ = cv::Mat(kLines, kSamples, CV_32F);
};

}  // namespace

std::array<float, 4> demo_oct_depths(i64 frame, int line) {
  const Vec2f place = place_of(frame, line);
  const float radius = std::hypot(place.x, place.y);
  const float pit = bell(radius, 0.2F) - 0.3F * bell(radius, 0.45F);
  const float ripple =
      std::sin(kTurn * (1.1F * place.x + place.y)) * std::cos(kTurn * (0.4F * place.x - 0.5F * place.y));
  const float base = 330 - 46 * place.x * place.x + 12 * place.x + 14 * std::cos(kTurn * place.y / 2);
  return {base - 170 + 105 * pit + 3 * ripple, base - 112 + 58 * pit + 5 * ripple,
          base - 42 - 6 * pit + 2 * ripple, base};
}

std::unique_ptr<Source> open_oct_demo(const SourceOptions& options) {
  return std::make_unique<OctDemoSource>(options.pin);
}

}  // namespace voxscope
