#include <tuple>

#include "gpu/segment/mode.hpp"
#include "gpu/segment/regions/merger.hpp"
#include "gpu/segment/regions/noise_filter.hpp"

namespace voxscope {
namespace {

/// Neighbours of like colour join, and then whole segments do.
class Regions final : public Mode {
 public:
  explicit Regions(Device& device) : filters_(device, device), merger_(device) {}

  Found find(const ModeInput& input, Components& components) override {
    const SegmentSettings& settings = input.settings;
    const Rect area = input.area();
    return {input.channels.with_stored([&]<class T>(Planes<const T> planes) {
      const Planes<const T> filtered = std::get<NoiseFilter<T>>(filters_).run(planes, input);
      Labeling fine = components.of_regions(filtered, settings.tolerance, {area, input.allowed},
                                            settings.flat_connectivity());
      if (settings.merge == 0 || area.empty()) return fine;
      return merger_.run(std::move(fine), filtered, input.channels.white(), settings.merge,
                         area.size().area());
    })};
  }

 private:
  std::tuple<NoiseFilter<u8>, NoiseFilter<u16>> filters_;
  Merger merger_;
};

}  // namespace

ModeKind regions_mode() {
  ModeInfo info{{.settings = {"tolerance", "smooth", "steady", "merge"}}};
  info.has_history = info.covers_frame = true;
  return {info, make_mode<Regions>};
}

}  // namespace voxscope
