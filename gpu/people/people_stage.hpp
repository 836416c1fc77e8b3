#pragma once

#include <memory>

#include "core/frames/frame_set.hpp"
#include "gpu/device/buffer.hpp"
#include "gpu/image/planes.hpp"
#include "gpu/networks/models.hpp"
#include "gpu/people/people.hpp"

namespace voxscope {

namespace people {
class PersonFinder;
class PartFinder;
}  // namespace people

/// From a picture to its people and their landmarks. A network is loaded when it is first needed, and each of
/// the three steps has a history of its own.
class PeopleStage {
 public:
  struct Picture {
    Planes<const u8> planes;
    FrameLayout layout;
    Moment moment;
  };

  PeopleStage(Device& device, std::shared_ptr<const Models> models);
  ~PeopleStage();
  PeopleStage(const PeopleStage&) = delete;
  PeopleStage& operator=(const PeopleStage&) = delete;

  bool uses(const Models& models) const { return models_.get() == &models; }

  // These wait for their landmarks.
  /// With their poses.
  People find(const Picture& picture);
  People add_hands(const Picture& picture, const People& found);
  People add_faces(const Picture& picture, const People& found);

 private:
  Device& device_;
  std::shared_ptr<const Models> models_;
  std::unique_ptr<people::PersonFinder> persons_;
  std::unique_ptr<people::PartFinder> hands_, faces_;
  Buffer<u8> nobody_{device_};  ///< The keys of a picture that is too small to search.
};

}  // namespace voxscope
