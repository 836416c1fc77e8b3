#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/settings/settings.hpp"

namespace voxscope {

/// The values of the settings' flags, by setting, in the order typed.
using GivenSettings = std::map<std::string, std::vector<std::string>, std::less<>>;

/// `base` with the flags applied, and with what they and the source imply. Throws UsageError.
Settings with_flags(Settings base, const GivenSettings& given, std::string_view source);

/// Throws a UsageError for settings under which a headless command could never find a segment.
void check_usable(const Settings& settings);

}  // namespace voxscope
