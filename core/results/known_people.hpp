#pragma once

#include <algorithm>

#include "core/base/view.hpp"
#include "core/results/people.hpp"

namespace voxscope {

/// The people of a generated picture, which no network need look for.
struct KnownPeople {
  std::array<Person, kMostPeople> slots;  ///< An empty one has the id 0.
  HostImage<u8> keys;                     ///< For each pixel, 0 or the bit of its owner's slot.

  /// As the networks would find them in the picture's mirror image.
  KnownPeople mirrored() const {
    KnownPeople flipped = *this;
    for (int y = 0; y < keys.size.height; ++y)
      std::reverse(&flipped.keys(0, y), &flipped.keys(0, y) + keys.size.width);
    for (Person& person : flipped.slots) {
      for (std::vector<Landmark>& part : person.parts) {
        for (Landmark& point : part) {
          point.pixel.x = static_cast<float>(keys.size.width - 1) - point.pixel.x;
          point.metres.x = -point.metres.x;
        }
      }
    }
    return flipped;
  }
};

}  // namespace voxscope
