#include "gpu/render/canvas.hpp"

namespace voxscope {

Drawing Canvas::show(Stamp content, const DrawTarget& target,
                     const std::function<void(DeviceView<Rgba>)>& draw) {
  return drawing_.get(content, target, [&] {
    DeviceView<Rgba> pixels = map(target);
    Drawing drawing{content, target.size, pixels.data != nullptr, nullptr, interop_failure_};
    if (!drawing.in_gl_buffer) {
      own_.resize(target.size);
      pixels = own_.view();
    }
    draw(pixels);
    if (target.to_host || (target.gl_buffer != 0 && !drawing.in_gl_buffer)) {
      const std::shared_ptr<HostImage<Rgba>> picture = host_pictures_.take();
      picture->size = target.size;
      picture->pixels.resize(target.size.area());
      copy(device_, picture->view(), pixels);
      device_.synchronise();
      drawing.pixels = picture;
    }
    return drawing;
  });
}

DeviceView<Rgba> Canvas::map(const DrawTarget& target) {
  // A refusal holds for the whole device, so it is not asked again.
  if (target.gl_buffer == 0 || !device_.is_cuda() || !interop_failure_.empty()) return {};
  try {
    if (!shared_ || target.gl_buffer != gl_buffer_) {
      shared_.reset();
      shared_ = share_gl_buffer(device_, target.gl_buffer);
      gl_buffer_ = target.gl_buffer;
    }
    return shared_->map(target.size);
  } catch (const DeviceError& error) {
    if (error.kind() == DeviceError::Kind::Fatal) throw;
    shared_.reset();
    interop_failure_ = error.what();
    return {};
  }
}

void Canvas::hand_back() {
  if (shared_) shared_->unmap();
}

void Canvas::release_gl_buffer() {
  shared_.reset();
  drawing_ = {};
}

}  // namespace voxscope
