#pragma once

#include "gpu/render/lighting.hpp"
#include "gpu/render/palettes.hpp"

namespace voxscope {

/// What every solid scene is made of, and how that answers the light.
struct Finish {
  Material material;
  ColourScheme palette;

  /// The linear light that a surface sends to the eye.
  VOXSCOPE_HD Vec3f light_from(Surface surface, const Lighting& light, int x, int y) const {
    if (palette != ColourScheme::Full) {
      surface.albedo =
          linear_of(in_palette(palette, srgb_of(surface.albedo + surface.emission), surface.part));
      surface.emission = {};
    }
    // Clay shows no cubes, and neither does the stage under a statue.
    if (surface.part != Surface::Part::Prop &&
        (material == Material::Clay || (material == Material::Metal && Surface::is_stage(surface.part))))
      surface.contact.footprint = greater(surface.contact.footprint, 0.5F);
    const Exposure exposure = light.on(surface, x, y);
    if (material == Material::Hologram) return hologram(surface, exposure, light);
    if (material == Material::Metal && !Surface::is_stage(surface.part))
      return metal(surface, exposure, light);
    const Vec3f matte = surface.albedo * light.diffuse(exposure) + surface.emission;
    return material == Material::Bricks ? brick(matte, surface.contact, exposure, light) : matte;
  }

 private:
  VOXSCOPE_HD static Vec3f mirrored_eye(Vec3f normal, const Lighting& light) {
    return normal * (2 * dot(normal, light.to_eye)) - light.to_eye;
  }

  /// Each face has a stud, whose rim is bright on the sun's side and casts a shadow on the other.
  VOXSCOPE_HD static Vec3f brick(Vec3f matte, const Contact& contact, const Exposure& exposure,
                                 const Lighting& light) {
    constexpr float kStudRadius = 0.29F;
    const Vec3f across = thrice(1.0F) - on_axis(contact.axis).as<float>();
    const Vec3f from_middle = contact.inside * across;
    const float radius = length(from_middle);
    const float sunward = rough_quotient(dot(from_middle, light.sun), radius + 1e-6F);
    const float width = greater(sunward > 0 ? 0.06F : 0.1F, contact.footprint);
    const float rim =
        contact.cubeness() * greater(0.0F, 1 - rough_quotient(fabsf(radius - kStudRadius), width));
    const float glint = rim * greater(sunward, 0.0F) * (0.04F + 0.3F * exposure.sunlight);
    return matte * (1.1F + rim * (1.1F * sunward - 0.2F)) + thrice(glint);
  }

  /// It mirrors a studio: a bright sky, a dark horizon, a warm floor, a lamp by the eye and the sun.
  VOXSCOPE_HD static Vec3f metal(const Surface& surface, const Exposure& exposure, const Lighting& light) {
    const Vec3f away = mirrored_eye(exposure.normal, light);
    const auto lobe = [&](Vec3f towards, float sharpness) {
      return rough_power(greater(dot(away, towards), 1e-6F), sharpness);
    };
    const float studio = 0.09F + 0.9F * lobe(light.sky, 1.5F) + 0.22F * lobe(light.sky * -1, 2) +
                         0.75F * lobe(light.to_eye, 3);
    const float sun = exposure.sunlight * lobe(light.sun, 9);
    const Vec3f colour = surface.albedo + surface.emission;
    return colour * (studio * (0.15F + 0.85F * exposure.openness) + 2.2F * sun) * (1 + exposure.bevel) +
           thrice(0.5F * sun * sun);
  }

  /// It glows most at its rim and along its cubes' edges. The stage is a dark grid, lit by what is near it.
  VOXSCOPE_HD static Vec3f hologram(const Surface& surface, const Exposure& exposure, const Lighting& light) {
    constexpr int kGridCubes = 8;
    const Contact& contact = surface.contact;
    const Vec3f colour = surface.albedo + surface.emission;
    if (Surface::is_stage(surface.part)) {
      float line = 0;
      for (int turn = 1; turn < 3; ++turn) {
        const float at = contact.point[(contact.axis + turn) % 3] * (1.0F / kGridCubes);
        line =
            greater(line, 1 - fabsf(at - floorf(at + 0.5F)) * kGridCubes / greater(0.3F, contact.footprint));
      }
      return colour * (0.025F + 0.3F * line);
    }
    const float aslant = 1 - lesser(fabsf(dot(exposure.normal, light.to_eye)), 1.0F);
    const float height = dot(contact.point, light.sky);
    const float scan_line =
        1 + 0.45F * contact.cubeness() * (1 - 4 * fabsf(height * 0.5F - floorf(height * 0.5F) - 0.5F));
    const float glow = (0.3F + 0.7F * exposure.openness + 0.35F * exposure.sunlight) * scan_line +
                       1.5F * fabsf(exposure.bevel);
    return colour * (0.6F * glow) + (colour * 2 + Vec3f{0.1F, 0.7F, 1.2F}) * (aslant * aslant * aslant);
  }
};

}  // namespace voxscope
