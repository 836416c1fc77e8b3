#include "gpu/people/people_stage.hpp"

#include "gpu/people/part_finder.hpp"
#include "gpu/people/person_finder.hpp"

namespace voxscope {

PeopleStage::PeopleStage(Device& device, std::shared_ptr<const Models> models)
    : device_(device), models_(std::move(models)) {}
PeopleStage::~PeopleStage() = default;

People PeopleStage::find(const Picture& picture) {
  constexpr int kLeastSide = 64;
  if (const Size2 size = picture.planes.size(); lesser(size.width, size.height) < kLeastSide) {
    if (nobody_.resize(size)) nobody_.clear();
    return {.keys = nobody_.view()};
  }
  if (!persons_) persons_ = std::make_unique<people::PersonFinder>(device_, *models_);
  return persons_->find(picture.planes, picture.layout, picture.moment);
}

People PeopleStage::add_hands(const Picture& picture, const People& found) {
  if (!hands_ && found.present().empty()) return found;
  if (!hands_) hands_ = people::make_hand_finder(device_, *models_);
  return hands_->find(picture.planes, found, picture.layout, picture.moment);
}

People PeopleStage::add_faces(const Picture& picture, const People& found) {
  if (!faces_ && found.present().empty()) return found;
  if (!faces_) faces_ = people::make_face_finder(device_, *models_);
  return faces_->find(picture.planes, found, picture.layout, picture.moment);
}

}  // namespace voxscope
