#pragma once

#include "gpu/render/surface.hpp"

// The one lighting of every solid scene. A sample traces one ray at the sun's disc and a few at the sky. In
// the first, all pixels share their directions, so it has no noise. Later ones soften the shadows.

namespace voxscope {

/// How much light reaches a point.
struct Exposure {
  Vec3f normal;    ///< In the scene's true proportions.
  float sunlight;  ///< The cosine of its angle, or 0 in shadow.
  float openness;
  float bevel;  ///< How a cube's edges change its brightness.
};

/// What is the same for all pixels of one sample.
struct Lighting {
  static constexpr int kSkyRays = 4;

  Vec3f per_unit;  ///< The inverses of a voxel's sides.
  Vec3f sun;       ///< Unit directions, in the scene's true proportions.
  Vec3f sky;
  Vec3f to_eye;
  Vec3f disc[4];            ///< Points of the sun, in voxels: one for each pixel of a 2x2 square.
  Vec3f scatter[kSkyRays];  ///< Points of a sphere. Added to a normal, they spread as the cosine does.
  bool shadows, occlusion;

  VOXSCOPE_HD Exposure on(const Surface& surface, int x, int y) const {
    const Contact& contact = surface.contact;
    const Vec3f face = contact.face.as<float>();
    const float cubeness = contact.cubeness();
    const bool is_smooth = dot(surface.normal, surface.normal) > 1e-20F;
    const Vec3f outwards = is_smooth ? rough_unit(surface.normal) : face;
    const Vec3f normal =
        rough_unit(mix(rough_unit(outwards * per_unit), rough_unit(face * per_unit), 0.5F * cubeness));
    // From clear of the steps of a smooth surface, which would otherwise shade each other in stripes.
    const float lift = greater(surface.roughness, is_smooth ? 1.75F * (1 - cubeness) : 0);
    const Vec3f from = contact.point + face * 0.02F + outwards * lift;

    float sunlight = greater(0.0F, dot(normal, sun));
    if (shadows && sunlight > 0 &&
        trace(*surface.solid, {from, disc[(x & 1) + 2 * (y & 1)]}, 0, surface.shadow_reach).found())
      sunlight = 0;
    float openness = 1;
    if (occlusion) {
      openness = surface.openness >= 0 ? surface.openness : open_sky(*surface.solid, from, outwards);
      if (cubeness > 0) openness *= 1 - 0.7F * cubeness * corner_cover(*surface.solid, contact);
    }
    return {normal, sunlight, openness, cubeness > 0 ? cubeness * bevel(contact) : 0};
  }

  /// The linear light that a white, matte surface sends back.
  VOXSCOPE_HD Vec3f diffuse(const Exposure& exposure) const {
    const auto& [normal, sunlight, openness, bevelled] = exposure;
    const float skylight = (0.34F + 0.11F * dot(normal, sky) + 0.14F * greater(0.0F, dot(normal, to_eye))) *
                           (0.1F + 0.9F * openness);
    return (Vec3f{0.94F, 0.98F, 1.09F} * skylight +
            Vec3f{1.05F, 1.0F, 0.91F} * (0.72F * sunlight * (0.55F + 0.45F * openness))) *
           (1 + bevelled);
  }

 private:
  /// Ambient occlusion: what is nearer hides more.
  VOXSCOPE_HD float open_sky(const Octree& tree, Vec3f from, Vec3f outwards) const {
    const float reach = lesser(4 + 0.08F * static_cast<float>(greater(tree.size.x, tree.size.y)), 24);
    float free = 0;
    for (const Vec3f& aside : scatter)
      free += lesser(trace(tree, {from, rough_unit(outwards * 1.1F + aside)}, 0, reach).t, reach);
    return rough_quotient(free, kSkyRays * reach);
  }

  /// How near a point of a face is to the corners that it shares with other voxels.
  VOXSCOPE_HD static float corner_cover(const Octree& tree, const Contact& contact) {
    const Vec3f inside = contact.point - contact.voxel.as<float>() - thrice(0.5F);
    const int first = (contact.axis + 1) % 3;
    const int second = (contact.axis + 2) % 3;
    const Vec3i step_a = on_axis(first, inside[first] < 0 ? -1 : 1);
    const Vec3i step_b = on_axis(second, inside[second] < 0 ? -1 : 1);
    const float a = fabsf(inside[first]);
    const float b = fabsf(inside[second]);
    const auto filled = [&](Vec3i step) {
      return tree.contains(contact.voxel + contact.face + step) ? 1.0F : 0.0F;
    };
    return filled(step_a) * a * (1 - b) + filled(step_b) * b * (1 - a) + filled(step_a + step_b) * a * b;
  }

  /// Edges are light on the sun's side.
  VOXSCOPE_HD float bevel(const Contact& contact) const {
    const Vec3f inside = contact.inside;
    const float per_width = rough_quotient(1, greater(0.14F, contact.footprint));
    float change = 0;
    for (int turn = 1; turn < 3; ++turn) {
      const int axis = (contact.axis + turn) % 3;
      const float edge = greater(0.0F, 1 - (0.5F - fabsf(inside[axis])) * per_width);
      change += edge * (inside[axis] * sun[axis] * per_unit[axis] > 0 ? 0.12F : -0.36F);
    }
    return change;
  }
};

}  // namespace voxscope
