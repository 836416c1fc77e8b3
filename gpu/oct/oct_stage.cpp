#include "gpu/oct/oct_stage.hpp"

#include "gpu/device/buffer.hpp"
#include "gpu/device/for_each.hpp"
#include "gpu/oct/mean_spectrum.hpp"
#include "gpu/oct/reconstruct.hpp"
#include "gpu/oct/tables.hpp"

namespace voxscope {
namespace {

template <class Sample>
constexpr PixelFormat kFormatOf = std::is_same_v<Sample, u8>    ? PixelFormat::Grey8
                                  : std::is_same_v<Sample, u16> ? PixelFormat::Grey16
                                                                : PixelFormat::Float32;

template <class Sample>
void check_rows(DeviceView<const Sample> spectra) {
  constexpr std::size_t kBytes = oct::kQuad * sizeof(Sample);
  if (spectra.extent.count() == 0 || reinterpret_cast<std::uintptr_t>(spectra.data) % kBytes != 0 ||
      spectra.pitch % kBytes != 0)
    throw Error("OCT: the frame is empty or its rows are not aligned to four samples; copy it into a Buffer");
}

/// An empty table leaves the buffer's data null.
template <class T>
void upload_table(Device& device, Buffer<T>& to, const std::vector<T>& table) {
  if (table.empty()) return to.release();
  upload(device, to, packed(table.data(), {static_cast<int>(table.size())}));
}

}  // namespace

struct OctStage::State {
  Device& device;
  Buffer<float> background{device};
  Buffer<u32> positions{device};
  Buffer<oct::Factor> weights{device}, twiddles{device}, chirp_spectrum{device};
  Buffer<oct::Tap> taps{device};
  Buffer<oct::BandSum> sums{device};
  Buffer<float> mean{device}, depth{device};

  // What the tables were made for.
  int length = 0;
  OctSettings settings;
  OctCurves curves;

  void update_tables(int new_length, const OctSettings& new_settings, const OctCurves& new_curves) {
    if (new_length == length && new_settings == settings && new_curves == curves) return;
    const oct::Tables tables = oct::make_tables(new_length, new_settings, new_curves);
    length = 0;  // An upload may fail.
    upload_table(device, background, tables.background);
    upload_table(device, positions, tables.positions);
    upload_table(device, weights, tables.weights);
    upload_table(device, twiddles, tables.twiddles);
    upload_table(device, chirp_spectrum, tables.chirp_spectrum);
    upload_table(device, taps, tables.taps);
    settings = new_settings;
    curves = new_curves;
    length = new_length;
  }
};

OctStage::OctStage(Device& device) : state_(std::make_unique<State>(State{device})) {}
OctStage::~OctStage() = default;

template <class Sample>
DeviceView<const float> OctStage::mean_spectrum(DeviceView<const Sample> spectra) {
  check_rows(spectra);
  State& state = *state_;
  constexpr int kMostBands = 256;
  const auto [length, lines] = spectra.size();
  const int band_lines = greater(32, divide_up(lines, kMostBands));
  const Size3 quads{divide_up(length, oct::kQuad), divide_up(lines, band_lines)};
  state.sums.resize(Size3{quads.x * oct::kQuad, quads.y});
  state.mean.resize(Size3{length, 2});
  const std::size_t sum_bytes = state.sums.extent().count() * sizeof(oct::BandSum);
  for_each(state.device, kernels::kOctSums, quads,
           oct::SumBand<Sample>{spectra, band_lines, state.sums.view()},
           spectra.extent.count() * sizeof(Sample) + sum_bytes);
  for_each(state.device, kernels::kOctMean, {length}, oct::FinishMean{state.sums.view(), state.mean.view()},
           sum_bytes);
  return state.mean.view().crop({0, 0, length, 1});
}

template <class Sample>
DeviceView<const float> OctStage::reconstruct(DeviceView<const Sample> spectra, const OctSettings& settings,
                                              const OctCurves& curves) {
  check_rows(spectra);
  State& state = *state_;
  state.update_tables(spectra.extent.x, settings, curves);
  state.depth.resize(Size3{spectra.extent.y, spectra.extent.x / 2});
  const DcRemoval dc = curves.background.empty() ? settings.dc : DcRemoval::None;
  if (dc == DcRemoval::Mean) mean_spectrum(spectra);
  const oct::Job job{
      .spectra = {{reinterpret_cast<const std::byte*>(spectra.data), spectra.extent, spectra.pitch},
                  kFormatOf<Sample>},
      .depth = state.depth.view(),
      .background = dc == DcRemoval::Mean ? state.mean.data() : state.background.data(),
      .residue = dc == DcRemoval::Mean ? state.mean.view().row(1) : nullptr,
      .rolling_width =
          dc == DcRemoval::Rolling ? clamped(settings.rolling_width, 1, 2 * kOctLengths.high) : 0,
      .positions = state.positions.data(),
      .interpolation = settings.interpolation,
      .points = state.weights.extent().x,
      .weights = state.weights.data(),
      .twiddles = state.twiddles.data(),
      .chirp_spectrum = state.chirp_spectrum.data(),
      .taps = state.taps.data()};
  if (!state.device.is_cuda()) {
    oct::reconstruct_on_cpu(state.device, job);
  } else if constexpr (kHasCuda) {
    oct::reconstruct_on_gpu(
        state.device, job,
        spectra.extent.count() * sizeof(Sample) + job.depth.extent.count() * sizeof(float));
  }
  return job.depth;
}

using Depth = DeviceView<const float>;
template Depth OctStage::reconstruct(DeviceView<const u8>, const OctSettings&, const OctCurves&);
template Depth OctStage::reconstruct(DeviceView<const u16>, const OctSettings&, const OctCurves&);
template Depth OctStage::reconstruct(DeviceView<const float>, const OctSettings&, const OctCurves&);
template Depth OctStage::mean_spectrum(DeviceView<const u8>);
template Depth OctStage::mean_spectrum(DeviceView<const u16>);
template Depth OctStage::mean_spectrum(DeviceView<const float>);

}  // namespace voxscope
