#include "app/engine/canvas.hpp"

namespace voxscope {

DeviceView<Rgba> Canvas::begin(Device& device, const DrawTarget& target) {
  in_gl_buffer_ = map(device, target);
  to_host_ = target.to_host || !in_gl_buffer_;
  if (!in_gl_buffer_) {
    if (!own_) own_ = std::make_unique<Buffer<Rgba>>(device);
    own_->resize(target.size);
    drawing_ = own_->view();
  }
  return drawing_;
}

bool Canvas::map(Device& device, const DrawTarget& target) {
  // A refusal holds for the whole device, so it is not asked again.
  if (target.gl_buffer == 0 || !device.is_cuda() || !interop_failure_.empty()) return false;
  try {
    if (!shared_ || target.gl_buffer != gl_buffer_) {
      shared_.reset();
      shared_ = share_gl_buffer(device, target.gl_buffer);
      gl_buffer_ = target.gl_buffer;
    }
    drawing_ = shared_->map(target.size);
    return true;
  } catch (const DeviceError& error) {
    if (error.kind() == DeviceError::Kind::Fatal) throw;
    shared_.reset();
    interop_failure_ = error.what();
    return false;
  }
}

void Canvas::end(Device& device) {
  if (to_host_) {
    pixels_.size = drawing_.size();
    pixels_.pixels.resize(pixels_.size.area());
    copy(device, pixels_.view(), drawing_);
    device.synchronise();
  }
  if (in_gl_buffer_) shared_->unmap();
}

void Canvas::release_gl_buffer() { shared_.reset(); }

void Canvas::release() {
  shared_.reset();
  own_.reset();
  interop_failure_.clear();
}

}  // namespace voxscope
