#include "gpu/scenes/figures/bodies/troupe.hpp"

#include <algorithm>

#include "gpu/device/for_each.hpp"
#include "gpu/scenes/figures/bodies/colours.hpp"
#include "gpu/scenes/figures/bodies/columns.hpp"
#include "gpu/scenes/figures/bodies/swatches.hpp"

namespace voxscope::bodies {
namespace {

// Someone who is lost goes on for a moment, in case they are found again, and then sinks through the floor.
constexpr float kStandSeconds = 0.2F, kGoneSeconds = 0.7F;

/// The same person, or one who was lost at the place where this one is found.
const Body* earlier_self(const Person& person, const Troupe::Frame& frame, std::span<const Body> before) {
  if (const auto same = std::ranges::find(before, person.id, &Body::id); same != before.end()) return &*same;
  const Posture posture = posture_of(person, frame.grid, nullptr, nullptr, 0);
  const auto lost = std::ranges::find_if(before, [&](const Body& body) {
    return std::ranges::find(frame.people, body.id, &Person::id) == frame.people.end() &&
           length(flat(body.skeleton.chest - posture.middle(joint::kLeftShoulder))) < 0.25F * posture.metre;
  });
  return lost != before.end() ? &*lost : nullptr;
}

Ranging ranging_of(const HostImage<Sighting>& sightings, u8 key, const Troupe::Frame& frame) {
  Ranging ranging{HostImage<float>(sightings.size), frame.focal *
                                                        static_cast<float>(frame.grid.cubes_across) /
                                                        static_cast<float>(frame.grid.pixels_across)};
  std::ranges::transform(sightings.pixels, ranging.metres.pixels.begin(),
                         [&](const Sighting& seen) { return seen.key == key ? seen.distance : 0; });
  return ranging;
}

/// The stage is far shallower than a room. So distance sets the order and a rough place, and those who
/// overlap in the picture are then moved apart. `bodies` run from back to front.
std::vector<float> planes_of(std::span<const Body> bodies, const Troupe::Frame& frame) {
  const auto back = static_cast<float>(frame.room.depth.low);
  const float depth = static_cast<float>(frame.room.depth.high) - back;
  const auto half_of = [&](const Body& body) {
    return 1.1F * body.skeleton.most_half * body.skeleton.stretch;
  };
  std::vector<float> planes;
  for (const Body& body : bodies) {
    const float metres_in_view = static_cast<float>(frame.grid.size.height) / body.posture.nearness();
    float plane =
        back + greater(half_of(body), depth * clamped(0.5F - 0.18F * std::log(metres_in_view), 0.14F, 0.38F));
    for (std::size_t behind = 0; behind < planes.size(); ++behind) {
      const Body& other = bodies[behind];
      const float apart = std::abs(body.skeleton.chest.x - other.skeleton.chest.x) / body.skeleton.metre;
      const float room = greater(1 - ramp(apart, 0.25F, 0.55F),
                                 1.5F * ramp(body.posture.nearness() / other.posture.nearness(), 1.1F, 1.4F));
      plane = greater(plane, planes[behind] + (half_of(body) + half_of(other)) * room);
    }
    planes.push_back(lesser(plane, back + depth - half_of(body)));
  }
  return planes;
}

/// How far the soles lie above the frame's bottom. Where something hides the legs, they are of the usual
/// length.
float height_of_soles(const Posture& posture) {
  using namespace joint;
  float lowest = HUGE_VALF;
  for (int side = 0; side < 2; ++side)
    lowest = lesser(lowest, lesser(posture.joints[kLeftHeel + side].y, posture.joints[kLeftToe + side].y));
  return greater(
      blend(posture.middle(kLeftHip).y - kLegMetres * posture.metre, lowest, posture.legs.presence), 0.0F);
}

void place(Body& body, const Body* earlier, float plane, const Troupe::Frame& frame) {
  const auto follow = [&](float held, float wanted, float lag_s) {
    return blend(held, dragged(held, wanted, 0.7F), 1 - std::exp(-frame.seconds / lag_s));
  };
  const float soles = lesser(height_of_soles(body.posture), static_cast<float>(frame.grid.size.height));
  body.plane = earlier != nullptr ? follow(earlier->plane, plane, 0.15F) : plane;
  // The floor follows rising feet slowly, so that a jump shows.
  body.drop =
      earlier != nullptr ? follow(earlier->drop, soles, soles > earlier->drop ? 0.25F : 0.01F) : soles;
  if (earlier != nullptr) {
    const float fastest = 1.5F * body.skeleton.metre;
    const float step =
        (body.skeleton.chest.x - earlier->skeleton.chest.x) / (frame.seconds + earlier->gone_s);
    body.speed = blend(earlier->speed, clamped(step, -fastest, fastest), 1 - std::exp(-frame.seconds / 0.3F));
  }
  const Range<float> depth = frame.room.depth.as<float>();
  const float stretch = body.skeleton.stretch, at = std::round(body.plane);
  confine(body.skeleton, {(depth.low - at) / stretch, (depth.high - at) / stretch});
}

Outline outline_of(const Troupe::Frame& frame, std::span<const Body> in_view, std::size_t index) {
  Outline outline{frame.sightings, in_view[index].key, 0};
  for (const Body& nearer : in_view.subspan(index + 1)) outline.nearer |= nearer.key;
  return outline;
}

/// How far the trunk and the head have moved, in cubes.
std::array<Vec2i, kSheets> moves_of(const Body* earlier, const Skeleton& now) {
  if (earlier == nullptr) return {};
  const auto cubes_between = [](Vec3f from, Vec3f to) {
    return Vec2i{whole_part(to.x) - whole_part(from.x), whole_part(to.y) - whole_part(from.y)};
  };
  const Skeleton& last = earlier->skeleton;
  return {cubes_between(mix(last.chest, last.hips, 0.3F), mix(now.chest, now.hips, 0.3F)),
          cubes_between(last.skull.centre, now.skull.centre)};
}

}  // namespace

void Troupe::pose(const Frame& frame, std::span<const Body> before, std::vector<Body>& now) {
  std::vector<Body> spare = std::exchange(now, {});
  std::erase_if(spare, [](const Body& body) { return body.flesh.use_count() != 1; });
  HostImage<Sighting> sightings;
  std::vector<std::pair<Body, const Body*>> found;
  for (std::size_t slot = 0; slot < frame.people.size(); ++slot) {
    const Person& person = frame.people[slot];
    if (!has_usable_pose(person)) continue;
    const Body* earlier = earlier_self(person, frame, before);
    Body body{.id = person.id, .key = static_cast<u8>(1U << slot)};
    if (frame.focal > 0 && sightings.size.empty()) sightings = download_image(device_, frame.sightings);
    const Ranging ranging = ranging_of(sightings, body.key, frame);
    body.posture = posture_of(person, frame.grid, frame.focal > 0 ? &ranging : nullptr,
                              earlier != nullptr ? &earlier->posture : nullptr, frame.seconds);
    body.skeleton = skeleton_of(body.posture);
    // Someone very near is flattened to fit the stage.
    const auto depth = static_cast<float>(frame.room.depth.high - frame.room.depth.low);
    body.skeleton.stretch =
        clamped(0.4F * depth / body.skeleton.most_half, 0.01F, greater(frame.room.stretch, 0.01F));
    body.flesh = spare.empty() ? std::make_shared<FleshBuffers>(device_) : std::move(spare.back().flesh);
    if (!spare.empty()) spare.pop_back();
    body.flesh->columns.resize(frame.grid.size);
    body.flesh->skins.resize(frame.grid.size);
    found.emplace_back(std::move(body), earlier);
  }
  std::ranges::sort(found, {},
                    [](const auto& one) { return std::pair(one.first.posture.nearness(), one.first.id); });
  earlier_.clear();
  for (auto& [body, earlier] : found) now.push_back(std::move(body)), earlier_.push_back(earlier);

  const std::vector<float> planes = planes_of(now, frame);
  for (std::size_t index = 0; index < now.size(); ++index)
    place(now[index], earlier_[index], planes[index], frame);
  for (const Body& body : before) {
    const bool stays = body.gone_s + frame.seconds < kGoneSeconds && now.size() < kMostBodies;
    if (stays && std::ranges::find(earlier_, &body) == earlier_.end())
      now.emplace_back(body).gone_s += frame.seconds;
  }
}

void Troupe::share_out(const Frame& frame, std::span<const Body> now, DeviceView<u32> regions) {
  parents_.resize(Size3{1 + static_cast<int>(frame.grid.size.area()), static_cast<int>(earlier_.size())});
  for (std::size_t index = 0; index < earlier_.size(); ++index) {
    const Skeleton& skeleton = now[index].skeleton;
    const Outline outline = outline_of(frame, now.first(earlier_.size()), index);
    const Flesh flesh = now[index].flesh->view();
    const Flesh before = earlier_[index] != nullptr ? earlier_[index]->flesh->view() : Flesh{};
    MeasureBead measure{{}, outline, widths_.view()};
    std::copy_n(skeleton.rods.begin(), kHands, measure.rods.begin());
    for_each(device_, kMeasureBeads, widths_.extent(), measure);
    for_each(device_, kPlaceBeads, flesh.beads.extent,
             PlaceBead{skeleton.rods, widths_.view(), before.beads, flesh.beads});
    const int slice = 1 + kSheets * static_cast<int>(index);
    const Size3 extent = flesh.columns.extent;
    for_each(device_, kShareColumns, extent,
             ShareColumn{{skeleton, outline, moves_of(earlier_[index], skeleton)[TrunkLayer], before},
                         islands_of(index, extent),
                         flesh,
                         regions.slice(slice),
                         regions.slice(slice + 1)});
    for_each(device_, kLinkCubes, extent,
             LinkCube{regions.slice(slice), regions.slice(slice + 1), islands_of(index, extent), flesh});
  }
}

Cast Troupe::finish(const Frame& frame, std::span<const Body> now, DeviceView<const u32> regions,
                    DeviceView<const int> squares) {
  for (std::size_t index = 0; index < earlier_.size(); ++index) {
    const Skeleton& skeleton = now[index].skeleton;
    const Body* earlier = earlier_[index];
    const Outline outline = outline_of(frame, now.first(earlier_.size()), index);
    const Flesh flesh = now[index].flesh->view(),
                before = earlier != nullptr ? earlier->flesh->view() : Flesh{};
    const Size3 extent = flesh.columns.extent;
    const int slice = 1 + kSheets * static_cast<int>(index);
    face_.resize(extent);
    device_.launches().use_lane(Lane::Both);
    for_each(device_, kMouldFace, extent,
             MouldFace{face_points_of(now[index].posture, skeleton), skeleton.skull.radius, face_.view()});
    for_each(device_, kMouldSheets, extent,
             MouldSheets{skeleton, outline, islands_of(index, extent), regions.slice(slice),
                         regions.slice(slice + 1), squares.slice(slice), squares.slice(slice + 1),
                         face_.view(), before, flesh});
    device_.launches().use_lane(Lane::Left);
    for_each(device_, kPaintColumns, extent,
             PaintColumn{frame.grid, frame.planes, outline, skeleton.metre, skeleton.hands,
                         moves_of(earlier, skeleton), before, flesh});
    for_each(device_, kTakeSwatches, {kSwatches},
             TakeSwatch{skeleton, skeleton.shows_hand, skeleton.shows_face, skeleton.unseen_bones,
                        frame.seconds, before, flesh});
    for_each(device_, kSpreadSwatches, {kSwatches},
             SpreadSwatch{flesh.swatches, ramp(-skeleton.gaze.z, 0.2F, 0.6F)});
    // Nothing reads the colours until the octree has been built beside them.
    device_.launches().use_lane(Lane::Right);
  }

  Cast cast;
  for (const Body& body : now) {
    const float fall = greater(body.gone_s - kStandSeconds, 0.0F) / (kGoneSeconds - kStandSeconds);
    const float drop = blend(body.drop, static_cast<float>(frame.grid.size.height), fall * fall);
    cast.bodies.at(cast.count++) = {
        body.flesh->view(),
        body.skeleton,
        {whole_part(body.speed * body.gone_s + 0.5F), frame.room.floor - whole_part(drop + 0.5F),
         whole_part(body.plane + 0.5F)}};
  }
  return cast;
}

}  // namespace voxscope::bodies
