#pragma once

#include <optional>

#include "core/frames/frame_set.hpp"
#include "core/frames/history.hpp"
#include "gpu/people/crop_network.hpp"
#include "gpu/people/people.hpp"

namespace voxscope::people {

/// Follows a part of each person from its last landmarks, and otherwise looks for it where the pose says.
class PartFinder {
 public:
  virtual ~PartFinder() = default;
  PartFinder(const PartFinder&) = delete;
  PartFinder& operator=(const PartFinder&) = delete;

  /// `people` with those of these parts that can be seen. Waits for its answer.
  People find(Planes<const u8> frame, People people, const FrameLayout& layout, const Moment& moment);

 protected:
  using Points = std::vector<Landmark>;
  /// One person's part, on its way to being found.
  struct Sought {
    Person* person;
    BodyPart part;
    Crop crop;
  };

  /// `network` is the one that gives the landmarks.
  PartFinder(Device& device, const Models& models, ModelName network, std::vector<BodyPart> parts,
             std::initializer_list<int> outputs);

  /// Where the pose puts the part. Nothing if it cannot be seen.
  virtual std::optional<Crop> crop_by_pose(const Points& pose, BodyPart part) const = 0;
  virtual Crop crop_by_landmarks(const Points& landmarks) const = 0;
  /// Improves crops that came from the pose.
  virtual void aim(Planes<const u8> frame, std::span<Sought> sought) = 0;
  /// The network's answer for a shot, with metres from the part's joint. Empty if it shows no such part.
  virtual Points read(const Crop& crop, std::size_t shot) const = 0;
  /// Drops what has been found twice.
  virtual void settle(Person& /*person*/) const {}

  /// Runs a network on the crops, and waits.
  void show(CropNetwork& network, Planes<const u8> frame, std::span<const Sought> sought);

  CropNetwork network_;

 private:
  struct State {
    /// Null unless they had that part.
    const Person* with(u32 id, BodyPart part) const;
    std::size_t bytes() const { return sizeof(Landmark) * kFacePoints * kMostPeople; }

    std::array<Person, kMostPeople> slots;
    double time_s = 0;
    float age_s = 0;  ///< Since the network last ran.
  };

  /// Runs the networks. `before` may be null.
  void update(Planes<const u8> frame, bool mirrored, const State* before, float seconds, People& people);
  /// Moves the earlier parts along with their joints instead.
  void carry(const State& before, People& people) const;
  template <class Visit>
  void each_part(People& people, const Visit& visit) const;
  /// Gives each person what their crops show.
  void look(Planes<const u8> frame, std::span<const Sought> sought, const People& people);

  Device& device_;
  std::vector<BodyPart> parts_;
  History<State, FrameLayout> states_;
};

std::unique_ptr<PartFinder> make_face_finder(Device& device, const Models& models);
std::unique_ptr<PartFinder> make_hand_finder(Device& device, const Models& models);

/// The landmark of the pose that a part hangs on: the nose or a wrist.
constexpr int joint_of(BodyPart part) {
  return part == BodyPart::Face ? joint::kNose : joint::kLeftWrist + (part == BodyPart::RightHand ? 1 : 0);
}

/// The square round some landmarks, with its top towards `up`.
Crop crop_round(std::span<const Landmark> landmarks, Vec2f up);

}  // namespace voxscope::people
