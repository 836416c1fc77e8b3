#pragma once

#include "core/settings/colour_space.hpp"
#include "gpu/render/trace.hpp"

// Shading is free of noise at one ray a pixel, since live video never gets a second one. Further rays
// move within the pixel and over the sun's disc, which smooths edges and softens shadows.

namespace voxscope {

/// Right to a few last bits, which no colour shows, in a tenth of a GPU's instructions.
VOXSCOPE_HD float rough_quotient(float a, float b) {
#ifdef __CUDA_ARCH__
  return __fdividef(a, b);
#else
  return a / b;
#endif
}
VOXSCOPE_HD float rough_inverse_root(float value) {
#ifdef __CUDA_ARCH__
  return rsqrtf(value);
#else
  return 1 / sqrtf(value);
#endif
}
VOXSCOPE_HD Vec3f rough_unit(Vec3f v) { return v * rough_inverse_root(dot(v, v)); }

/// What is the same for all rays of one pass over the picture.
struct Lighting {
  Vec3f spacing, per_unit;  ///< A voxel's sides, and their inverses.
  Vec3f sun;                ///< Unit directions, in the scene's true proportions.
  Vec3f sky;
  Vec3f to_eye;
  float sun_strength;
  float voxels_a_pixel;  ///< At unit distance.
  bool shadows, occlusion;
  float jitter;  ///< 0 to 1, new each pass.

  /// A normal in the scene's proportions, from a gradient in voxels.
  VOXSCOPE_HD Vec3f normal_of(Vec3f gradient) const { return rough_unit(gradient * per_unit); }
};

/// Where a ray met a voxel.
struct Contact {
  Vec3i voxel;
  Vec3f point;
  Vec3i face;  ///< Outwards.
  int axis;
  float footprint;  ///< Voxels that the pixel spans.

  VOXSCOPE_HD Contact(const Ray& ray, const Hit& hit, const Lighting& light)
      : voxel(hit.voxel),
        point(ray.at(hit.t)),
        face(unit(hit.axis) * (ray.direction[hit.axis] < 0 ? 1 : -1)),
        axis(hit.axis),
        footprint(hit.t * light.voxels_a_pixel) {}

  VOXSCOPE_HD static Vec3i unit(int along) {
    return {along == 0 ? 1 : 0, along == 1 ? 1 : 0, along == 2 ? 1 : 0};
  }
  /// 1 where voxels are large enough to show as cubes, falling to 0 where their faces would shimmer.
  VOXSCOPE_HD float cubeness() const { return clamped((0.4F - footprint) / 0.25F, 0.0F, 1.0F); }
};

struct Surface {
  Vec3f colour;    ///< sRGB.
  Vec3f gradient;  ///< Outwards from the smooth surface that the voxels stand for. Zero if there is none.
  float openness = 1;
};

/// Darkens a face towards the corners that it shares with other voxels.
VOXSCOPE_HD float corner_openness(const Octree& tree, const Contact& contact) {
  const Vec3f inside = contact.point - contact.voxel.as<float>() - Vec3f{0.5F, 0.5F, 0.5F};
  const int first = (contact.axis + 1) % 3;
  const int second = (contact.axis + 2) % 3;
  const Vec3i step_a = Contact::unit(first) * (inside[first] < 0 ? -1 : 1);
  const Vec3i step_b = Contact::unit(second) * (inside[second] < 0 ? -1 : 1);
  const float a = fabsf(inside[first]);
  const float b = fabsf(inside[second]);
  const auto filled = [&](Vec3i step) {
    return tree.contains(contact.voxel + contact.face + step) ? 1.0F : 0.0F;
  };
  const float covered =
      filled(step_a) * a * (1 - b) + filled(step_b) * b * (1 - a) + filled(step_a + step_b) * a * b;
  return (1 - 0.9F * covered) * (greater(a, b) > 0.47F ? 0.88F : 1);
}

/// Probes the voxels around a contact, for scenes that know no more of their surface than the tree.
struct Surroundings {
  static constexpr int kProbes = 12;

  /// The corners of an icosahedron.
  VOXSCOPE_HD static Vec3f probe(int index) {
    const float a = (index & 1) != 0 ? 0.526F : -0.526F;
    const float b = (index & 2) != 0 ? 0.851F : -0.851F;
    return index < 4 ? Vec3f{0, a, b} : (index < 8 ? Vec3f{a, b, 0} : Vec3f{b, 0, a});
  }
  VOXSCOPE_HD static bool filled(const Octree& tree, Vec3f point) { return tree.contains(floored(point)); }

  VOXSCOPE_HD static Vec3f gradient(const Octree& tree, const Contact& contact, const Lighting& light) {
    Vec3f away = contact.face.as<float>() * 0.5F;
    for (int i = 0; i < kProbes; ++i) {
      if (filled(tree, contact.point + probe(i) * (2 + 2 * light.jitter))) away = away - probe(i);
    }
    return away;
  }

  VOXSCOPE_HD static float openness(const Octree& tree, const Contact& contact, Vec3f gradient,
                                    const Lighting& light) {
    if (!light.occlusion) return 1;
    const Vec3f outwards = dot(gradient, gradient) > 0 ? normalised(gradient) : contact.face.as<float>();
    const float reach =
        (2 + 0.025F * static_cast<float>(greater(tree.size.x, tree.size.y))) * (0.5F + light.jitter);
    int covered = 0;
    for (int i = 0; i < kProbes; ++i)
      covered += filled(tree, contact.point + outwards + (outwards + probe(i)) * reach) ? 1 : 0;
    return 1 - static_cast<float>(covered) / kProbes;
  }
};

/// Lifts a camera's black a little, so that a dark thing in space shows against the backdrop.
VOXSCOPE_HD Vec3f lifted(Vec3f colour) { return mix(colour, {1, 1, 1}, 0.13F); }

/// A surface's colour under sun and sky, as sRGB.
VOXSCOPE_HD Vec3f shade(const Octree& tree, const Contact& contact, const Surface& surface,
                        const Lighting& light) {
  const Vec3f face = contact.face.as<float>();
  const float cubeness = contact.cubeness();
  const bool is_smooth = dot(surface.gradient, surface.gradient) > 1e-20F;
  const Vec3f smooth = is_smooth ? light.normal_of(surface.gradient) : light.normal_of(face);
  const Vec3f normal = rough_unit(mix(smooth, light.normal_of(face), 0.6F * cubeness));

  float sun = greater(0.0F, dot(normal, light.sun));
  if (light.shadows && sun > 0) {
    // From clear of the steps of a smooth surface, which would otherwise shade each other in stripes.
    const Vec3f lift = is_smooth ? rough_unit(surface.gradient) * (1.75F * (1 - cubeness)) : Vec3f{};
    if (trace(tree, {contact.point + face * 0.02F + lift, light.sun * light.per_unit}).found()) sun = 0;
  }
  float openness = surface.openness;
  if (light.occlusion && cubeness > 0) openness *= 1 + (corner_openness(tree, contact) - 1) * cubeness;

  const float sky =
      (0.36F + 0.12F * dot(normal, light.sky) + 0.14F * greater(0.0F, dot(normal, light.to_eye))) *
      (0.15F + 0.85F * openness);
  const Vec3f lit = Vec3f{0.92F, 0.98F, 1.10F} * sky +
                    Vec3f{1.06F, 1.0F, 0.90F} * (light.sun_strength * sun * (0.6F + 0.4F * openness));
  // A square root stands for the sRGB curve.
  return surface.colour * lit *
         Vec3f{rough_inverse_root(lit.x), rough_inverse_root(lit.y), rough_inverse_root(lit.z)};
}

}  // namespace voxscope
