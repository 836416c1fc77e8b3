#pragma once

#include "gpu/scenes/figures/bodies/islands.hpp"

// Gives the trunk and the head their fronts and backs.

namespace voxscope::bodies {

inline const NamedKernel kMouldFace{"bodies.face", "scene", {16, 4}};
inline const NamedKernel kMouldSheets{"bodies.sheets", "scene", {16, 4}};

struct FaceDepth {
  float z = 0;
  float raises = 0, lowers = 0;  ///< How far the head follows it outwards, and inwards.
};

/// Interpolates the mesh's points by moving least squares: each column fits a plane to those near it.
struct MouldFace {
  FacePoints face;
  float radius;  ///< The skull's.
  DeviceView<FaceDepth> depths;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const float outside = face.hull.distance_to(centre_of(x, y)) / radius;
    if (face.count == 0 || !(outside < 0.3F)) {
      depths(x, y) = {};
      return;
    }
    // No detail is finer than a cube or than the mesh, which is coarse on the cheeks.
    const float blur = greater(blend(0.075F, 0.24F, ramp(outside, -0.65F, -0.3F)), 0.7F / radius);
    // The mesh's rim turns away sooner than a head does, and would leave a groove.
    depths(x, y) = {depth_at(centre_of(x, y), blur), face.weight * (1 - ramp(outside, -0.12F, 0.3F)),
                    face.weight * (1 - ramp(outside, -0.5F, 0.05F))};
  }

  /// `blur` is in the skull's radii.
  VOXSCOPE_HD float depth_at(Vec3f column, float blur) const {
    const float scale = face.unit / radius;
    const Vec3f at = flat(column - face.origin) * (1 / radius);
    Vec3f sum, by_x, by_y;
    float weights = 1e-20F;
    for (int i = 0; i < face.count; ++i) {
      const Vec3f point = face.points[i].as<float>() * scale - at;
      const float near = blur * blur / (blur * blur + point.x * point.x + point.y * point.y);
      const Vec3f weighted = point * (near * near * near);
      weights += near * near * near;
      sum = sum + weighted, by_x = by_x + weighted * point.x, by_y = by_y + weighted * point.y;
    }
    const Vec3f mean = sum * (1 / weights);
    const Vec3f with_x = by_x * (1 / weights) - mean * mean.x, with_y = by_y * (1 / weights) - mean * mean.y;
    // The ridge keeps the plane from running away where the points lie in a line.
    const float xx = with_x.x + 0.1F * blur * blur, yy = with_y.y + 0.1F * blur * blur, xy = with_x.y;
    const float tilt = (mean.x * (with_x.z * yy - with_y.z * xy) + mean.y * (with_y.z * xx - with_x.z * xy)) /
                       (xx * yy - xy * xy);
    return face.origin.z + radius * (mean.z - clamped(tilt, -0.3F, 0.3F));
  }
};

struct MouldSheets {
  Skeleton skeleton;
  Outline outline;
  Islands islands;
  DeviceView<const u32> trunk, head;
  DeviceView<const int> trunk_squares, head_squares;
  DeviceView<const FaceDepth> face;
  Flesh before, flesh;

  VOXSCOPE_HD static float inflated(int square) {
    return sqrtf(static_cast<float>(greater(square, 0)) / kSquareOne);
  }

  /// The z of the back of long hair or a hood, which hangs from the skull to the shoulders and hides the
  /// nape. The outline beside the jaw says whether there is any.
  VOXSCOPE_HD float mane_at(Vec3f at) const {
    const Ball skull = skeleton.skull;
    const Ball ball = Rod{skull, {skeleton.chest, skull.radius}}.nearest_to(at);
    const Vec3f offset = flat(at - ball.centre) * (0.75F / skull.radius);
    if (dot(offset, offset) >= 1) return 1e9F;
    const Vec3f up = skeleton.flat_head_up(), side{up.y, -up.x, 0};
    float beside = 0;
    VOXSCOPE_UNROLL
    for (int i = 0; i < 12; ++i) {
      const float aside = (i % 2 == 0 ? 1 : -1) * (0.95F + 0.1F * static_cast<float>(i / 2 % 3));
      const Vec3f probe = skull.centre + (side * aside - up * (i < 6 ? 0.9F : 1.2F)) * skull.radius;
      beside += outline.is_own(whole_part(probe.x), whole_part(probe.y)) ? 1.0F : 0.0F;
    }
    const float depth = 1.25F * skull.radius * ramp(beside, 3, 10) * ramp(skeleton.gaze.z, 0.3F, 0.7F) *
                        ramp(dot(at - skull.centre, up) / skull.radius, 0.3F, -0.3F);
    return depth > 0 ? ball.centre.z - depth * sqrtf(1 - dot(offset, offset)) : 1e9F;
  }

  VOXSCOPE_HD Range<float> trunk_at(int x, int y) const {
    const Vec3f at = centre_of(x, y);
    const float half =
        skeleton.most_half * tanhf(skeleton.roundness * inflated(trunk_squares(x, y)) / skeleton.most_half);
    // Towards the head its front is that of a neck, however much hair hangs behind.
    const float height = -dot(at - skeleton.chest, skeleton.down) / skeleton.metre;
    const float thinned =
        blend(half, lesser(half, 1.1F * skeleton.neck.from.radius), ramp(height, -0.02F, 0.1F));
    // From the side, the outline says nothing of how far the shoulders reach, nor a cut one of the neck.
    Crossing bones;
    VOXSCOPE_UNROLL
    for (int bead = 0; bead < kBeads; ++bead)
      bones.add(between(skeleton.yoke.from, skeleton.yoke.to, static_cast<float>(bead) / (kBeads - 1)), at,
                1);
    bones.add(skeleton.neck.nearest_to(at), at, 0.9F);
    return {lesser(skeleton.middle_at(at) - half, bones.back),
            greater(skeleton.middle_at(at) + thinned, bones.front)};
  }

  VOXSCOPE_HD Range<float> head_at(int x, int y) const {
    const float most = 2.2F * skeleton.skull.radius;
    const float half =
        most * tanhf((0.88F + 0.14F * fabsf(skeleton.gaze.z)) * inflated(head_squares(x, y)) / most);
    // Below the ears, the head is a jaw that lies towards the face.
    const float height =
        dot(centre_of(x, y) - flat(skeleton.skull.centre), skeleton.head_up) / skeleton.skull.radius;
    const float jaw = skeleton.gaze.z * ramp(-height, 0.1F, 1.4F);
    const float middle = skeleton.skull.centre.z + 0.3F * skeleton.skull.radius * jaw;
    const float back = middle - half * (1 - 0.2F * greater(jaw, 0.0F));
    const FaceDepth mesh = face(x, y);
    return {back,
            greater(blend(middle + half, mesh.z, mesh.z > middle + half ? mesh.raises : mesh.lowers), back)};
  }

  /// The z that a depth source gives for a front, if that is within `doubt` metres of the estimate.
  VOXSCOPE_HD float measured(int x, int y, float front, float doubt) const {
    const float distance = outline.sightings(x, y).distance;
    if (!(distance > 0 && skeleton.measured_metre > 0)) return front;
    const float z = (skeleton.plane_distance - distance) * skeleton.measured_metre;
    return blend(z, front, ramp(fabsf(z - front), doubt * skeleton.metre, 1.5F * doubt * skeleton.metre));
  }

  /// A sheet's ends keep their cubes until they are clearly in others.
  VOXSCOPE_HD Span span_of(int x, int y, int layer, Range<float> ends) const {
    const Span held = before.exists() ? before.columns(x, y).spans[layer] : Span{};
    const auto steady = [&](float z, float earlier) {
      return held.exists() && fabsf(z - earlier) < 0.9F ? earlier : z;
    };
    return Span::of(steady(ends.low * skeleton.stretch, held.low),
                    steady(ends.high * skeleton.stretch, held.high), kTrunk + layer);
  }

  VOXSCOPE_HD void operator()(int x, int y) const {
    Column& column = flesh.columns(x, y);
    Skin& skin = flesh.skins(x, y);
    const bool is_joined = islands.is_joined(x, y), is_own = outline.is_own(x, y);
    const bool has_trunk = is_joined && trunk(x, y) != 0, has_head = is_joined && head(x, y) != 0;
    const Range<float> nothing{-1e9F, -1e9F};
    const Range<float> of_trunk = has_trunk ? trunk_at(x, y) : nothing,
                       of_head = has_head ? head_at(x, y) : nothing;
    const int foremost =
        has_head && of_head.high > of_trunk.high - 0.03F * skeleton.metre ? HeadLayer : TrunkLayer;
    const float front = greater(of_trunk.high, of_head.high);

    Span& limb = column.spans[LimbLayer];
    if (skin.is_loose && !is_joined) limb = {};
    if (limb.exists() && static_cast<float>(limb.high) > front * skeleton.stretch) {
      // Fingers that were found are surer than the outline, and those that were lost may lie on anything.
      const int hand = hand_of(limb.front_part);
      const Showing showing = hand >= 0 && !skin.is_loose ? skeleton.shows_hand[hand] : Showing::Guessed;
      if (showing == Showing::Found || (showing == Showing::Guessed && is_own)) skin.shown = limb.front_part;
      const float z = is_own ? measured(x, y, static_cast<float>(limb.high) / skeleton.stretch, 0.04F) : 0;
      if (is_own) limb.high = Span::of(limb.low, z * skeleton.stretch, 0).high;
    } else if (is_own && (has_trunk || has_head) && skin.veil < front + 0.01F * skeleton.metre) {
      skin.shown = static_cast<u8>(kTrunk + foremost);
    }

    VOXSCOPE_UNROLL
    for (int layer = 0; layer < kSheets; ++layer) {
      if (!(layer == TrunkLayer ? has_trunk : has_head)) continue;
      Range<float> ends = layer == TrunkLayer ? of_trunk : of_head;
      ends.low = lesser(ends.low, mane_at(centre_of(x, y)));
      if (skin.shown == kTrunk + layer) {
        const float z = measured(x, y, ends.high, layer == TrunkLayer ? 0.12F : 0.05F);
        ends = {lesser(ends.low, z - (ends.high - ends.low) / 2), z};
      }
      const float half = (ends.high - ends.low) / 2;
      skin.sheets[layer] = {ends.low + half, half * half};
      column.spans[layer] = span_of(x, y, layer, ends);
    }
  }
};

}  // namespace voxscope::bodies
