#include <cstring>

#include "app/sources/openers.hpp"

namespace voxscope {
namespace {

class WorldSource final : public Source {
 public:
  WorldSource(const std::string& name, bool pin) : Source(SourceKind::Image, name, pin) {
    info_.size = {64, 48};
    info_.format = PixelFormat::Grey8;
    info_.frames = 1;
    info_.seekable = true;
  }

 private:
  Slot produce(i64 index) override {
    if (index > 0) return {};
    Slot slot = new_slot(info_.size, info_.format);
    std::memset(slot.pixels, 0, slot.frame->view.pitch * info_.size.height);
    return slot;
  }
};

}  // namespace

std::unique_ptr<Source> open_saved_world(const std::string& file, const SourceOptions& options) {
  return std::make_unique<WorldSource>(file, options.pin);
}

}  // namespace voxscope
