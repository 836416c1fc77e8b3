#include "app/sources/demo.hpp"
#include "app/sources/openers.hpp"
#include "gpu/reference/dancer.hpp"

namespace voxscope {
namespace {

class DancerSource final : public Source {
 public:
  explicit DancerSource(bool pin) : Source(SourceKind::Demo, "demo:dancer", pin) {
    info_.size = kDemoDancerSize;
    info_.fps = kDemoRate;
    info_.frames = std::lround(patterns::Dancer::kSeconds * kDemoRate);
    info_.seekable = true;
  }

 private:
  Slot produce(i64 index) override {
    if (index >= info_.frames) return {};
    const std::array dancers{patterns::Dancer(static_cast<double>(index) / kDemoRate)};
    const patterns::DanceShot shot(dancers, info_.size);
    Slot slot = new_slot(patterns::frame_of(shot.picture));
    slot.frame->people = shot.people;
    return slot;
  }
};

}  // namespace

std::unique_ptr<Source> open_dancer_demo(const SourceOptions& options) {
  return std::make_unique<DancerSource>(options.pin);
}

}  // namespace voxscope
