#include "app/outputs/recorder.hpp"

#include "gpu/image/host_copy.hpp"

namespace voxscope {

void Recorder::add(const Image& frame, double time_s) {
  const Image plain = on_host(frame);
  enqueue(plain.view, plain.owner, time_s);
}

void Recorder::add(HostImage<Rgba> view, double time_s) {
  const auto kept = std::make_shared<const HostImage<Rgba>>(std::move(view));
  enqueue({kept->pixels.data(), kept->size}, kept, time_s);
}

void Recorder::enqueue(const Picture& picture, std::shared_ptr<const void> owner, double time_s) {
  // Enough to ride out a slow disk, and little enough to write out quickly on quitting.
  constexpr std::size_t kMaxBytes = 192 << 20, kMaxPictures = 64;
  if (worker_.backlog() >= kMaxBytes) return void(++tally_.dropped);
  ++tally_.written;
  worker_.add(greater(picture.view.pitch * picture.view.size.height, kMaxBytes / kMaxPictures),
              [this, picture, owner = std::move(owner), time_s] { video_.write(picture, time_s); });
}

Recorder::Tally Recorder::finish() {
  worker_.catch_up();
  video_.finish();
  return tally_;
}

}  // namespace voxscope
