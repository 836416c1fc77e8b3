#pragma once

#include "core/base/view.hpp"
#include "core/results/people.hpp"

namespace voxscope {

/// The people in a frame. Each keeps one of the slots while they are followed.
struct People {
  std::array<Person, kMostPeople> slots;  ///< An empty one has the id 0.
  DeviceView<const u8> keys;              ///< For each pixel, 0 or the bit of its owner's slot.

  std::vector<Person> present() const {
    std::vector<Person> people(slots.begin(), slots.end());
    std::erase_if(people, [](const Person& person) { return person.id == 0; });
    return people;
  }
};

}  // namespace voxscope
