#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "core/frames/volume.hpp"

namespace voxscope::test {

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

template <class T>
std::vector<T> values_of(const Volume& volume) {
  std::vector<T> values(volume.data.size() / sizeof(T));
  std::memcpy(values.data(), volume.data.data(), volume.data.size());
  return values;
}

template <class T>
Volume volume_of(Size3 size, VoxelType type, const std::vector<T>& values) {
  Volume volume{.size = size, .type = type};
  volume.data.resize(values.size() * sizeof(T));
  std::memcpy(volume.data.data(), values.data(), volume.data.size());
  return volume;
}

}  // namespace voxscope::test
