#pragma once

#include <type_traits>
#include <utility>
#include <vector>

#include "core/base/view.hpp"
#include "gpu/device/device.hpp"

namespace voxscope {

/// Zeroes a multiple of 32 bytes with a kernel, which unlike a memset can join the frame's graph.
void clear_memory(Device& device, void* memory, std::size_t bytes);

/// Pitched elements in a device's memory, and their owner.
///
/// Every row is padded with zeros to a multiple of 32 elements and starts on a 32-byte boundary, so
/// kernels may read and write whole vectors at the end of a row.
template <class T>
class Buffer {
 public:
  explicit Buffer(Device& device, Size3 extent = {0, 0, 0}) : device_(&device) { resize(extent); }
  ~Buffer() { release(); }
  Buffer(Buffer&& other) noexcept
      : device_(other.device_),
        view_(std::exchange(other.view_, {})),
        bytes_(std::exchange(other.bytes_, 0)) {}
  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(view_, other.view_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }

  /// Returns whether the extent changed, in which case the contents are undefined.
  bool resize(Size3 extent) {
    if (extent == view_.extent) return false;
    release();
    const std::size_t row_bytes = extent.x * sizeof(T);
    const std::size_t pitch = round_up<std::size_t>(extent.x, 32) * sizeof(T);
    const std::size_t rows = static_cast<std::size_t>(extent.y) * extent.z;
    if (pitch * rows == 0) return true;
    auto* memory = static_cast<std::byte*>(device_->allocate(pitch * rows));
    view_ = {reinterpret_cast<T*>(memory), extent, pitch};
    bytes_ = pitch * rows;
    if (pitch > row_bytes) device_->set_rows(memory + row_bytes, pitch, pitch - row_bytes, rows, 0);
    return true;
  }
  bool resize(Size2 size) { return resize(extent_of(size)); }

  /// Grows to a row of `count + spare` elements if it has fewer than `count`. It never shrinks, since freeing
  /// memory waits for the device.
  T* reserve(std::size_t count, std::size_t spare = 0) {
    if (count > extent().count()) resize(Size3{static_cast<int>(count + spare)});
    return data();
  }

  void release() noexcept {
    if (bytes_ > 0) device_->release(view_.data, bytes_);
    view_ = {nullptr, {0, 0, 0}, 0};
    bytes_ = 0;
  }

  /// Enqueues setting every byte to zero.
  void clear() { clear_memory(*device_, view_.data, bytes_); }

  DeviceView<T> view() { return view_; }
  DeviceView<const T> view() const { return view_; }
  T* data() { return view_.data; }
  const T* data() const { return view_.data; }
  Size3 extent() const { return view_.extent; }
  std::size_t bytes() const { return bytes_; }

 private:
  Device* device_;
  DeviceView<T> view_{nullptr, {0, 0, 0}, 0};
  std::size_t bytes_ = 0;
};

/// Throws unless the two extents of a copy are equal.
void check_same_extent(Size3 to, Size3 from);

template <class To, Space kTo, class From, Space kFrom>
Transfer transfer_of(Grid<To, kTo> to, Grid<From, kFrom> from) {
  check_same_extent(to.extent, from.extent);
  return {to.data,
          to.pitch,
          from.data,
          from.pitch,
          to.extent.x * sizeof(To),
          static_cast<std::size_t>(to.extent.y) * to.extent.z};
}

/// Enqueues a copy. The views' types give the direction and the element, and each has its own pitch.
/// Host memory must stay as it is until the device has been synchronised.
template <class To, Space kTo, class From, Space kFrom>
  requires(std::is_same_v<To, std::remove_const_t<From>> && (kTo == Space::Device || kFrom == Space::Device))
void copy(Device& device, Grid<To, kTo> to, Grid<From, kFrom> from) {
  const Transfer rows = transfer_of(to, from);
  if (to.extent.count() > 0) device.transfer(rows);
}

/// Like `copy` to the device, but overlapping the enqueued work, which must not touch `to`.
template <class T>
void copy_ahead(Device& device, DeviceView<T> to, std::type_identity_t<HostView<const T>> from) {
  device.transfer_ahead(transfer_of(to, from));
}

/// Enqueues setting every byte of a view's elements.
template <class T>
void fill_bytes(Device& device, DeviceView<T> view, u8 value) {
  device.set_rows(view.data, view.pitch, view.extent.x * sizeof(T),
                  static_cast<std::size_t>(view.extent.y) * view.extent.z, value);
}

/// Copies a device view to the host, without padding, and waits for it.
template <class T>
std::vector<std::remove_const_t<T>> download(Device& device, DeviceView<T> from) {
  std::vector<std::remove_const_t<T>> values(from.extent.count());
  copy(device, packed(values.data(), from.extent), from);
  device.synchronise();
  return values;
}

template <class T>
T download_one(Device& device, const T* element) {
  T value{};
  copy(device, packed(&value, Size3{1}), DeviceView<const T>{element, {1}, sizeof(T)});
  device.synchronise();
  return value;
}

template <class T>
HostImage<std::remove_const_t<T>> download_image(Device& device, DeviceView<T> from) {
  HostImage<std::remove_const_t<T>> image;
  image.size = from.size();
  image.pixels = download(device, from);
  return image;
}

/// Resizes a buffer to a host view, copies that in and waits for it.
template <class T>
void upload(Device& device, Buffer<T>& to, std::type_identity_t<HostView<const T>> from) {
  to.resize(from.extent);
  copy(device, to.view(), from);
  device.synchronise();
}

}  // namespace voxscope
