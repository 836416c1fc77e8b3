#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "core/settings/settings.hpp"

namespace voxscope {

/// A named choice of three settings. It is not stored: presets hold the settings themselves.
struct Look {
  std::string_view name;   ///< As `--look` takes it.
  std::string_view title;  ///< On its button.
  Material material;
  ColourScheme palette;
  std::optional<int> cubes;
};

inline constexpr std::array<Look, 5> kLooks{
    {{"natural", "Natural", Material::Matte, ColourScheme::Full, {}},
     {"bricks", "Bricks", Material::Bricks, ColourScheme::Toy, 88},
     {"clay", "Clay", Material::Clay, ColourScheme::Terracotta, {}},
     {"hologram", "Hologram", Material::Hologram, ColourScheme::Cyan, 144},
     {"gold", "Gold", Material::Metal, ColourScheme::Gold, {}}}};

inline void apply_look(Settings& settings, const Look& look) {
  settings.light.material = look.material;
  settings.light.palette = look.palette;
  settings.cubes = look.cubes;
}

/// The look with these settings' material and palette. Null if there is none.
inline const Look* look_of(const Settings& settings) {
  for (const Look& look : kLooks)
    if (look.material == settings.light.material && look.palette == settings.light.palette) return &look;
  return nullptr;
}

/// The look that lies `steps` on from that of the settings, or the first if they have none.
inline const Look& look_after(const Settings& settings, int steps) {
  constexpr auto kCount = static_cast<int>(kLooks.size());
  const Look* present = look_of(settings);
  return kLooks.at(present != nullptr ? (present - kLooks.data() + kCount + steps % kCount) % kCount : 0);
}

}  // namespace voxscope
