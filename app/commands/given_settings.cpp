#include "app/commands/given_settings.hpp"

#include <fmt/core.h>

#include "core/base/error.hpp"
#include "core/settings/setting_table.hpp"

namespace voxscope {

Settings with_flags(Settings base, const GivenSettings& given, std::string_view source) {
  const bool classes = given.contains("class");
  const bool range = given.contains("range");
  if (classes && range && !given.contains("segment"))
    throw UsageError(
        "--class and --range belong to different modes; add --segment classes or --segment threshold");
  for (const auto& [name, texts] : given) {
    const bool is_off =
        texts.back() == "false" || texts.back() == "0" || texts.back() == "none" || texts.back().empty();
    if (base.segments.mode == SegmentMode::Regions && !is_off)
      base.segments.mode = mode_chosen_by(name).value_or(SegmentMode::Regions);
  }
  if (classes) base.segments.mode = SegmentMode::Classes;
  if (range) base.segments.mode = SegmentMode::Threshold;
  if (source == "demo:oct") base.oct.enabled = true;

  for (const auto& [name, texts] : given) {
    try {
      setting_named(name).assign(base, texts);
    } catch (const Error& error) {
      throw UsageError(fmt::format("--{} {}", name, error.what()));
    }
  }
  return base;
}

void check_usable(const Settings& settings) {
  const SegmentSettings& segments = settings.segments;
  if (segments.mode == SegmentMode::Classes && segments.classes.empty())
    throw UsageError("--segment classes needs a class, such as --class red=hsv:170-10,100-255,50-255");
  if (segments.max_area > 0 && segments.min_area > segments.max_area) {
    throw UsageError(fmt::format("--min-area {} is above --max-area {}, so no segment would be kept",
                                 segments.min_area, segments.max_area));
  }
}

}  // namespace voxscope
