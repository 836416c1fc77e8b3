#pragma once

#include "gpu/render/film.hpp"
#include "gpu/render/marks.hpp"
#include "gpu/render/trace.hpp"

// A scene's `surface_along(scene, sightline)` says what a ray meets. It does no lighting.

namespace voxscope {

/// A ray from the eye, and what a scene may need to know of its sample.
struct Sightline : Ray {
  Vec3f spacing;         ///< A voxel's sides.
  float voxels_a_pixel;  ///< At unit distance.
  float jitter;          ///< 0 to 1, new with each sample.
  Marks marks;
};

/// Where a ray met a voxel.
struct Contact {
  Vec3i voxel;
  Vec3f point;
  Vec3i face;  ///< Outwards.
  int axis = 0;
  float footprint = 0;  ///< Cubes that the pixel spans. A cube is one voxel, unless the scene joins several.
  Vec3f inside;         ///< The point from its cube's middle, in cubes.

  VOXSCOPE_HD static Contact of(const Sightline& ray, const Hit& hit) {
    return {hit.voxel,
            ray.at(hit.t),
            on_axis(hit.axis, ray.direction[hit.axis] < 0 ? 1 : -1),
            hit.axis,
            hit.t * ray.voxels_a_pixel,
            ray.at(hit.t) - hit.voxel.as<float>() - thrice(0.5F)};
  }
  /// As a point of the larger cube that has this first voxel and this side.
  VOXSCOPE_HD Contact on_cube(Vec3i corner, float side) const {
    return {
        voxel, point, face, axis, footprint / side, (point - corner.as<float>()) * (1 / side) - thrice(0.5F)};
  }
  /// 1 where voxels are large enough to show as cubes, falling to 0 where their faces would shimmer.
  VOXSCOPE_HD float cubeness() const { return clamped((0.5F - footprint) * (1 / 0.3F), 0.0F, 1.0F); }
};

struct Surface {
  /// A look treats the stage apart from what it is about, and leaves props their colours.
  enum class Part { Subject, Prop, Wall, Floor };

  const Octree* solid =
      nullptr;  ///< What can shade it. Null: the ray meets nothing, and only the veil counts.
  Contact contact;
  Vec3f albedo;  ///< Linear, as is the emission.
  Vec3f normal;  ///< In voxels and of any length: of the smooth surface that they stand for. Zero: none.
  Vec3f emission;
  float roughness = 0;  ///< In voxels. Bumps below this are steps or noise, and cast no shadows.
  float shadow_reach = kFar;
  float openness = -1;  ///< How much of the sky it sees, 0 to 1, if the scene knows that without rays.
  Layer veil;           ///< What lies between it and the eye.
  Part part = Part::Subject;

  VOXSCOPE_HD static bool is_stage(Part part) { return part >= Part::Wall; }
};

/// The normal from the voxels around a contact, for scenes that know no more of their surface than the tree.
VOXSCOPE_HD Vec3f probed_normal(const Octree& tree, const Contact& contact, float jitter) {
  Vec3f away = contact.face.as<float>() * 0.5F;
  for (int corner = 0; corner < 12; ++corner) {  // Of an icosahedron.
    const float a = (corner & 1) != 0 ? 0.526F : -0.526F;
    const float b = (corner & 2) != 0 ? 0.851F : -0.851F;
    const Vec3f probe = corner < 4 ? Vec3f{0, a, b} : (corner < 8 ? Vec3f{a, b, 0} : Vec3f{b, 0, a});
    if (tree.contains(floored(contact.point + probe * (2 + 2 * jitter)))) away = away - probe;
  }
  return away;
}

/// Of something that a depth camera has seen. Its colour has light and shadows of its own, so only
/// `lit_share` of it is lit again. Shadows are short, since a ceiling would shade the whole room.
VOXSCOPE_HD Surface scanned_surface(const Octree& tree, const Contact& contact, Vec3f srgb, Vec3f normal,
                                    float lit_share) {
  // Black is lifted a little, so that a dark thing in space shows against the backdrop.
  const Vec3f colour = linear_of(mix(srgb, thrice(1.0F), 0.13F));
  return {&tree, contact, colour * lit_share, normal, colour * (1 - lit_share), 3, 24};
}

}  // namespace voxscope
