#include "app/engine/assets.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/formats/curve.hpp"
#include "app/formats/input_file.hpp"
#include "app/formats/tum.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "gpu/segment/modes.hpp"

namespace voxscope {
namespace {

void read_curves(OctCurves& held, const OctSettings& oct, const OctSettings& earlier) {
  for (const auto& [name, values] : {std::pair{&OctSettings::background_file, &held.background},
                                     {&OctSettings::resample_file, &held.resample},
                                     {&OctSettings::dispersion_file, &held.dispersion}}) {
    if (oct.enabled != earlier.enabled || oct.*name != earlier.*name)
      *values = oct.enabled && !(oct.*name).empty() ? read_curve(oct.*name) : std::vector<float>();
  }
}

Backdrop read_backdrop(const std::string& name, const AssetReaders& readers) {
  if (name.empty()) return nullptr;
  if (const std::optional<Rgba> colour = colour_named(name))
    return std::make_shared<const HostImage<Rgba>>(Size2{1, 1}, *colour);
  if (std::error_code ignored; !std::filesystem::exists(name, ignored)) {
    throw Error(fmt::format(
        "backdrop {}: there is no such file or colour; give a picture, a name such as green, or #RRGGBB",
        name));
  }
  if (!readers.picture)
    throw Error(fmt::format("backdrop {}: the library reads no pictures; give a colour", name));
  return std::make_shared<const HostImage<Rgba>>(readers.picture(name));
}

}  // namespace

std::optional<Rgba> colour_named(std::string_view name) {
  constexpr auto kNames = std::to_array<std::pair<std::string_view, u32>>({{"black", 0},
                                                                           {"white", 0xFFFFFF},
                                                                           {"grey", 0x808080},
                                                                           {"gray", 0x808080},
                                                                           {"red", 0xFF0000},
                                                                           {"green", 0x00FF00},
                                                                           {"blue", 0x0000FF},
                                                                           {"cyan", 0x00FFFF},
                                                                           {"magenta", 0xFF00FF},
                                                                           {"yellow", 0xFFFF00}});
  if (lower_case(name) == "transparent") return Rgba{};
  const auto of = [](u32 hex) {
    return Rgba{static_cast<u8>(hex >> 16), static_cast<u8>(hex >> 8), static_cast<u8>(hex), 255};
  };
  for (const auto& [known, hex] : kNames)
    if (lower_case(name) == known) return of(hex);

  if (const std::vector<std::string_view> parts = words_of(name, ", "); parts.size() == 3) {
    const std::array channels{number_in<u8>(parts[0]), number_in<u8>(parts[1]), number_in<u8>(parts[2])};
    if (channels[0] && channels[1] && channels[2]) return Rgba{*channels[0], *channels[1], *channels[2], 255};
  }
  if (name.starts_with('#')) name.remove_prefix(1);
  u32 hex = 0;
  if (name.size() == 6 && std::from_chars(name.begin(), name.end(), hex, 16).ptr == name.end())
    return of(hex);
  return std::nullopt;
}

Assets read_assets(const Settings& settings, const AssetReaders& readers, const Settings& earlier,
                   Assets held) {
  read_curves(held.curves, settings.oct, earlier.oct);
  if (settings.backdrop != earlier.backdrop) held.backdrop = read_backdrop(settings.backdrop, readers);
  if (const std::string& file = settings.depth.calibration_file; file != earlier.depth.calibration_file) {
    if (!file.empty() && !readers.calibration)
      throw Error(file + ": the library reads no calibrations; give the intrinsics");
    held.calibration =
        file.empty() ? nullptr : std::make_shared<const Calibration>(readers.calibration(file));
  }
  if (const std::string& file = settings.world.poses_file; file != earlier.world.poses_file)
    held.poses = file.empty() ? nullptr : std::make_shared<const std::vector<TimedPose>>(read_poses(file));
  if (settings.segments.reference != earlier.segments.reference) {
    if (settings.segments.reference_is_file()) check_input(settings.segments.reference);
    held.reference = {};
  }
  if (settings.models != earlier.models)
    held.models = settings.models.empty() ? nullptr : load_models(settings.models);
  if (!held.models && info_of(settings.segments.mode).seeks_people && installed_models_folder())
    held.models = load_models();
  return held;
}

}  // namespace voxscope
