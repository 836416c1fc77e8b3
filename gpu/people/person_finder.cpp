#include "gpu/people/person_finder.hpp"

#include <algorithm>

#include "gpu/device/for_each.hpp"
#include "gpu/people/smoothing.hpp"

namespace voxscope::people {
namespace {

// A belief is the product of the detector's score and the pose's presence and clarity. In a video a real
// person has many chances, but so has furniture, and likewise in many small tiles. Those must convince more.
constexpr float kBeliefAtStart = 0.35F, kBeliefLater = 0.5F, kBeliefInSmallTile = 0.7F;

bool shows_a_person(const PoseEstimate& pose) {
  constexpr float kLeastClarity = 0.2F;
  return pose.presence > 0.5F && pose.clarity > kLeastClarity && pose.taken < 0.5F;
}

bool have_one_head(const PoseEstimate& a, const PoseEstimate& b, const Crop& crop) {
  constexpr float kSlack = 0.04F;
  return b.presence > 0.5F &&
         norm(a.landmarks[joint::kNose].pixel - b.landmarks[joint::kNose].pixel) < kSlack * crop.radius();
}

/// A print on somebody's shirt, or their knee or hand, can pass for a newcomer. It lies on their spine, or is
/// much smaller than they are, or is neither upright nor parallel to them.
bool is_part_of_another(const Owners& owners, const PoseEstimate& pose) {
  const auto down_of = [](const Core& core) {
    return (core.hips - core.head) * (1 / norm(core.hips - core.head));
  };
  const Vec2f down = down_of(pose.core);
  return std::ranges::any_of(owners.cores, [&](const Core& other) {
    if (other.metre == 0) return false;
    const float away = other.distance_to(pose.core.head);
    const bool slants = greater(down.y, along(down, down_of(other))) < 0.9F;
    return away < 0.5F || (away < 2 && pose.core.metre < 0.5F * other.metre) ||
           (slants && (away < 2 || pose.taken > 0.25F));
  });
}

/// A crop that shakes would shake the mask and the landmarks, so it stays until it is clearly out of place.
Crop steadied(const Crop& crop, const Crop& wanted) {
  constexpr float kSlack = 0.04F;
  const float off = greater(norm(wanted.centre - crop.centre), norm(wanted.up - crop.up));
  return off < kSlack * crop.radius() ? crop : wanted;
}

}  // namespace

PersonFinder::PersonFinder(Device& device, const Models& models)
    : device_(device), detector_(device, models), poses_(device, models) {}

Owners PersonFinder::State::owners() const {
  Owners owners{keys.view()};
  std::ranges::transform(slots, owners.cores.begin(), &Followed::core);
  return owners;
}

bool PersonFinder::is_known(const State& state, const PoseEstimate& pose, const Crop& crop) {
  const float near = 0.1F * crop.radius();
  return std::ranges::any_of(state.slots, [&](const Followed& other) {
    const auto apart = [&](int point) {
      return other.person[BodyPart::Pose][point].pixel - pose.landmarks[point].pixel;
    };
    return other.person.id != 0 && norm(apart(joint::kNose)) < near &&
           norm(apart(joint::kLeftShoulder) + apart(joint::kLeftShoulder + 1)) < 2 * near;
  });
}

People PersonFinder::find(Planes<const u8> frame, const FrameLayout& layout, const Moment& moment) {
  const auto states = states_.step(moment, layout, device_);
  State& now = states.now;
  now.slots = {};
  now.keys.resize(frame.size());
  now.green.resize(frame.size());
  now.last_id = states.earlier != nullptr ? states.earlier->last_id : 0;
  now.time_s = moment.time_s;
  const float seconds = states.before != nullptr ? seconds_between(states.before->time_s, now.time_s) : 0;

  Step step{frame, layout.mirror, states.before, now};
  const std::vector<Crop> lost = follow(step, seconds);
  outline(step);
  for (const Crop& place : lost)
    search(step, {place.centre, {0, -place.radius()}, step.mirrored}, kBeliefAtStart);
  look_for_others(step, seconds);

  People people{.keys = now.keys.view()};
  std::ranges::transform(now.slots, people.slots.begin(), &Followed::person);
  return people;
}

std::vector<Crop> PersonFinder::follow(Step& step, float seconds) {
  std::vector<int> order;
  for (int slot = 0; step.before != nullptr && slot < kMostPeople; ++slot)
    if (step.before->slots[slot].person.id != 0) order.push_back(slot);
  // Of two who turn out to be one, the first to have come stays.
  std::ranges::sort(order, {}, [&](int slot) { return step.before->slots[slot].person.id; });
  std::vector<Shot> shots;
  shots.reserve(order.size());
  const Owners owners = step.before != nullptr ? step.before->owners() : Owners{};
  for (const int slot : order)
    shots.push_back(owners.shot_of(slot, step.before->slots[slot].next, owners.cores.at(slot)));

  for_each(device_, kThumbnail, {kThumbnailSide, kThumbnailSide},
           ThumbnailPixel{step.frame.channel[1], thumbnail_.target()});
  std::vector<PoseEstimate> poses = poses_.estimate(step.frame, shots, owners);
  step.now.thumbnail = thumbnail_.value();
  if (step.before != nullptr && !show_one_scene(step.before->thumbnail, step.now.thumbnail))
    step.before = nullptr;
  if (step.before == nullptr) return {};

  std::vector<Crop> lost;
  for (std::size_t shot = 0; shot < shots.size(); ++shot) {
    PoseEstimate& pose = poses[shot];
    const Crop& crop = shots[shot].crop;
    if (!shows_a_person(pose) || is_known(step.now, pose, crop)) {
      lost.push_back(crop);
      continue;
    }
    const Person& earlier = step.before->slots[order[shot]].person;
    smooth(pose.landmarks, earlier[BodyPart::Pose], {crop.radius() / 100, 0.05F}, seconds);
    step.now.slots[order[shot]] = {
        {earlier.id, {std::move(pose.landmarks)}}, crop, steadied(crop, pose.next), pose.core};
    keep_mask(shot, order[shot]);
  }
  return lost;
}

void PersonFinder::look_for_others(const Step& step, float seconds) {
  constexpr float kSearchSeconds = 0.19F;  // Just under 6 frames at 30 a second, and 3 at 15.
  constexpr float kSmallTile = 0.55F;
  constexpr int kLeastSideForSmallTiles = 300;
  State& now = step.now;
  now.searches = step.before != nullptr ? step.before->searches : 0;
  now.since_search_s = step.before != nullptr ? step.before->since_search_s + seconds : 0;
  if (step.before != nullptr && now.since_search_s < kSearchSeconds) return;

  const Size2 size = step.frame.size();
  const int shorter = lesser(size.width, size.height), longer = greater(size.width, size.height);
  std::vector<Crop> large =
      tiles_of(size, static_cast<float>(longer) / static_cast<float>(shorter), step.mirrored);
  large.resize(1);
  if (longer > shorter) std::ranges::copy(tiles_of(size, 1, step.mirrored), std::back_inserter(large));
  const std::vector<Crop> small =
      shorter >= kLeastSideForSmallTiles ? tiles_of(size, kSmallTile, step.mirrored) : std::vector<Crop>();
  if (step.before == nullptr) {
    for (const Crop& tile : large) search(step, tile, kBeliefAtStart);
    for (const Crop& tile : small) search(step, tile, kBeliefInSmallTile);
    if (now.owners().everybody() == 0) return;
    // One mask may have taken in two people, so each large tile is also seen with only the heads hidden.
    for (const Crop& tile : large) search(step, tile, kBeliefLater, Hiding::Heads);
    if (count_bits(now.owners().everybody()) > 1) look_again(step);
    return;
  }
  // Tiles take turns, so that no frame takes much longer than the others. With nobody to follow, there is
  // time for two.
  for (int tiles = now.owners().everybody() == 0 ? 2 : 1; tiles > 0; --tiles) {
    const std::size_t turn = now.searches++, large_turn = small.empty() ? turn : turn / 2;
    if (turn % 2 == 0 || small.empty())
      search(step, large[large_turn % large.size()], kBeliefLater,
             large_turn / large.size() % 2 == 0 ? Hiding::Bodies : Hiding::Heads);
    else
      search(step, small[turn / 2 % small.size()], kBeliefInSmallTile);
  }
  now.since_search_s = 0;
}

void PersonFinder::search(const Step& step, const Crop& tile, float least_belief, Hiding hiding) {
  // The detector favours one person, so each that is painted out may bring out another.
  for (bool has_found = true; has_found;) {
    has_found = false;
    if (std::ranges::none_of(step.now.slots, [](const Followed& slot) { return slot.person.id == 0; }))
      return;
    const Owners owners = step.now.owners();
    for (const Detection& detection :
         detector_.detect(step.frame, {tile, owners.everybody(), hiding}, owners))
      has_found = admit(step, detection, least_belief) || has_found;
  }
}

bool PersonFinder::admit(const Step& step, const Detection& detection, float least_belief) {
  auto& slots = step.now.slots;
  const auto free = std::ranges::find(slots, 0U, [](const Followed& slot) { return slot.person.id; });
  const auto has_that_face = [&](const Followed& other) {
    constexpr float kHead = 0.12F;
    return other.person.id != 0 && norm(other.person[BodyPart::Pose][joint::kNose].pixel - detection.face) <
                                       kHead * lesser(other.crop.radius(), detection.body.radius());
  };
  if (detection.score < least_belief || free == slots.end() || std::ranges::any_of(slots, has_that_face))
    return false;
  const auto slot = static_cast<int>(free - slots.begin());
  const Owners owners = step.now.owners();
  const Shot shot = owners.shot_of(slot, detection.body, Core::of(detection.face, detection.body));
  const PoseEstimate first = poses_.estimate(step.frame, std::array{shot}, owners).front();
  if (!shows_a_person(first) || detection.score * first.presence * first.clarity < least_belief) return false;
  // A pose places the crop better than the detector does.
  std::vector<PoseEstimate> both = look_twice(step, slot, first.next, first.core);
  if (!shows_a_person(both[0]) || is_known(step.now, both[0], first.next)) return false;
  if (is_part_of_another(owners, both[0])) return false;
  // What is left beside a painted-out person can pass for another, but seldom for the same one in a mirror.
  if (shot.hidden != 0 && !have_one_head(both[0], both[1], first.next)) return false;
  adopt(step, slot, ++step.now.last_id, first.next, std::move(both[0]));
  return true;
}

void PersonFinder::look_again(const Step& step) {
  for (int slot = 0; slot < kMostPeople; ++slot) {
    const Followed followed = step.now.slots[slot];
    if (followed.person.id == 0) continue;
    std::vector<PoseEstimate> both = look_twice(step, slot, followed.next, followed.core);
    if (shows_a_person(both[0]) && have_one_head(both[0], both[1], followed.next))
      adopt(step, slot, followed.person.id, followed.next, std::move(both[0]));
  }
}

std::vector<PoseEstimate> PersonFinder::look_twice(const Step& step, int slot, const Crop& crop,
                                                   const Core& core) {
  const Owners owners = step.now.owners();
  const Crop mirrored{crop.centre, crop.up, !crop.mirrored};
  return poses_.estimate(
      step.frame, std::array{owners.shot_of(slot, crop, core), owners.shot_of(slot, mirrored, core)}, owners);
}

void PersonFinder::adopt(const Step& step, int slot, u32 id, const Crop& crop, PoseEstimate pose) {
  step.now.slots[slot] = {{id, {std::move(pose.landmarks)}}, crop, steadied(crop, pose.next), pose.core};
  keep_mask(0, slot, poses_.masks().row(1));
  outline(step);
}

void PersonFinder::keep_mask(std::size_t shot, int slot, const float* mirrored_logits) {
  const int row = static_cast<int>(shot);
  for_each(device_, kMatte, {kMaskSide, kMaskSide},
           MatteTexel{poses_.masks().row(row), mirrored_logits, poses_.pictures().slice(row),
                      mattes_.view().slice(slot)});
}

void PersonFinder::outline(const Step& step) {
  OutlinePixel body{step.frame,           mattes_.view(),       {}, 0, step.now.owners().cores, {}, {},
                    step.now.keys.view(), step.now.green.view()};
  for (int slot = 0; slot < kMostPeople; ++slot) {
    const Followed& followed = step.now.slots[slot];
    if (followed.person.id != 0) body.places[body.count++] = MattePlace::of(followed.crop, slot);
  }
  if (step.before != nullptr) {
    body.keys_before = step.before->keys.view();
    body.green_before = step.before->green.view();
  }
  for_each(device_, kOutline, body.keys.extent, body, 3 * step.frame.size().area());
}

}  // namespace voxscope::people
