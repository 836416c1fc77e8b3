#include "gpu/people/part_finder.hpp"

#include <algorithm>

#include "gpu/people/smoothing.hpp"

namespace voxscope::people {
namespace {

/// It must lie by their joint, and not rather on somebody else's face, which can pass for a hand too.
bool belongs_to(const Person& person, BodyPart part, std::span<const Landmark> landmarks, const Crop& found,
                const People& people) {
  // Where a head has just left its crop, the network may still see a face in the hair.
  constexpr int kNoseTip = 1;
  if (part == BodyPart::Face &&
      norm(landmarks[kNoseTip].pixel - person[BodyPart::Pose][joint::kNose].pixel) > 0.45F * found.radius())
    return false;
  const auto gap = [&](const Person& whose, int point) {
    return norm(found.centre - whose[BodyPart::Pose][point].pixel);
  };
  const float own = gap(person, joint_of(part));
  return own < 1.5F * found.radius() && std::ranges::none_of(
                                            people.slots,
                                            [&](const Person& other) {
                                              return other.id != 0 && other.id != person.id &&
                                                     gap(other, joint::kNose) < own;
                                            });
}

/// How far the pose says that a part has moved.
Vec2f step_of(BodyPart part, const Person& before, const Person& now) {
  return now[BodyPart::Pose][joint_of(part)].pixel - before[BodyPart::Pose][joint_of(part)].pixel;
}

}  // namespace

Crop crop_round(std::span<const Landmark> landmarks, Vec2f up) {
  const Crop axes{{}, up * (1 / norm(up))};
  Range<float> across{HUGE_VALF, -HUGE_VALF}, upward = across;
  for (const Landmark& landmark : landmarks) {
    const float x = along(landmark.pixel, axes.right()), y = along(landmark.pixel, axes.up);
    across = {lesser(across.low, x), greater(across.high, x)};
    upward = {lesser(upward.low, y), greater(upward.high, y)};
  }
  return {(axes.right() * (across.low + across.high) + axes.up * (upward.low + upward.high)) * 0.5F,
          axes.up * (greater(across.high - across.low, upward.high - upward.low) / 2)};
}

PartFinder::PartFinder(Device& device, const Models& models, ModelName network, std::vector<BodyPart> parts,
                       std::initializer_list<int> outputs)
    : network_(device, models, network, kMostPeople * static_cast<int>(parts.size()), outputs),
      device_(device),
      parts_(std::move(parts)) {}

void PartFinder::show(CropNetwork& network, Planes<const u8> frame, std::span<const Sought> sought) {
  if (sought.empty()) return;
  std::vector<Shot> shots;
  for (const Sought& one : sought) shots.push_back({one.crop});
  network.run(frame, shots);
  device_.synchronise();
}

void PartFinder::look(Planes<const u8> frame, std::span<const Sought> sought, const People& people) {
  show(network_, frame, sought);
  for (std::size_t shot = 0; shot < sought.size(); ++shot) {
    const auto& [person, part, crop] = sought[shot];
    Points landmarks = read(crop, shot);
    const Crop found = landmarks.empty() ? Crop{} : crop_by_landmarks(landmarks);
    if (found.is_usable() && belongs_to(*person, part, landmarks, found, people))
      (*person)[part] = std::move(landmarks);
  }
}

const Person* PartFinder::State::with(u32 id, BodyPart part) const {
  const auto same = std::ranges::find(slots, id, &Person::id);
  return same == slots.end() || (*same)[part].empty() ? nullptr : &*same;
}

template <class Visit>
void PartFinder::each_part(People& people, const Visit& visit) const {
  for (Person& person : people.slots)
    for (const BodyPart part : parts_)
      if (person.id != 0) visit(person, part);
}

void PartFinder::carry(const State& before, People& people) const {
  each_part(people, [&](Person& person, BodyPart part) {
    const Person* const earlier = before.with(person.id, part);
    if (earlier == nullptr) return;
    const Vec2f step = step_of(part, *earlier, person);
    person[part] = (*earlier)[part];
    for (Landmark& landmark : person[part]) landmark.pixel = landmark.pixel + step;
  });
}

void PartFinder::update(Planes<const u8> frame, bool mirrored, const State* before, float seconds,
                        People& people) {
  const auto earlier = [&](const Person& person, BodyPart part) {
    return before != nullptr ? before->with(person.id, part) : nullptr;
  };
  std::vector<Sought> sought;
  const auto seek = [&](Person& person, BodyPart part, Crop crop) {
    crop.mirrored = mirrored;
    if (crop.is_usable()) sought.push_back({&person, part, crop});
  };

  each_part(people, [&](Person& person, BodyPart part) {
    const Person* const same = earlier(person, part);
    if (same == nullptr) return;
    Crop crop = crop_by_landmarks((*same)[part]);
    crop.centre = crop.centre + step_of(part, *same, person);
    seek(person, part, crop);
  });
  look(frame, std::exchange(sought, {}), people);
  each_part(people, [&](Person& person, BodyPart part) {
    if (!person[part].empty()) return;
    const std::optional<Crop> crop = crop_by_pose(person[BodyPart::Pose], part);
    if (crop && frame.channel[0].extent.contains(floored({crop->centre.x, crop->centre.y, 0})))
      seek(person, part, *crop);
  });
  aim(frame, sought);
  look(frame, sought, people);
  for (Person& person : people.slots) settle(person);

  each_part(people, [&](Person& person, BodyPart part) {
    const Person* const same = earlier(person, part);
    if (same == nullptr || person[part].empty()) return;
    const Points& last = (*same)[part];
    smooth(person[part], last, {crop_by_landmarks(last).radius() / 80, 0.01F}, seconds);
  });
}

People PartFinder::find(Planes<const u8> frame, People people, const FrameLayout& layout,
                        const Moment& moment) {
  // Where frames are being dropped the machine is too slow, and the pose matters more.
  constexpr float kHurriedSeconds = 0.12F;
  const auto step = states_.step(moment, layout);
  const State* const before = step.before;
  const float age_s = before != nullptr ? before->age_s + seconds_between(before->time_s, moment.time_s) : 0;
  const bool carries = before != nullptr && step.elapsed > 1 && age_s < kHurriedSeconds;
  if (carries)
    carry(*before, people);
  else
    update(frame, layout.mirror, before, age_s, people);
  step.now = {people.slots, moment.time_s, carries ? age_s : 0};
  each_part(people, [](Person& person, BodyPart part) {
    for (Landmark& landmark : person[part])
      landmark.metres = landmark.metres + person[BodyPart::Pose][joint_of(part)].metres;
  });
  return people;
}

}  // namespace voxscope::people
