#pragma once

#include "core/base/view.hpp"

namespace voxscope::ui {

/// An OpenGL pixel buffer object of packed RGBA rows, which CUDA can be given to write.
class PixelBuffer {
 public:
  explicit PixelBuffer(Size2 size);
  ~PixelBuffer();
  PixelBuffer(const PixelBuffer&) = delete;
  PixelBuffer& operator=(const PixelBuffer&) = delete;

  unsigned name() const { return name_; }
  Size2 size() const { return size_; }

 private:
  unsigned name_ = 0;
  Size2 size_;
};

/// A picture that OpenGL holds, and the GLSL that draws it.
class Surface {
 public:
  Surface();
  ~Surface();
  Surface(const Surface&) = delete;
  Surface& operator=(const Surface&) = delete;

  /// Empty until it is first filled, and after `clear`.
  Size2 size() const { return size_; }
  void fill(const PixelBuffer& buffer);
  void fill(HostView<const Rgba> pixels);
  void clear() { size_ = {}; }

  /// Stretches the picture over an area of the framebuffer, whose origin is its bottom left corner.
  void draw(Rect area, Vec3f backdrop) const;

 private:
  void fill(Size2 size, int row_length, const void* pixels);

  unsigned texture_ = 0, program_ = 0, vertices_ = 0;
  Size2 size_;
};

}  // namespace voxscope::ui
