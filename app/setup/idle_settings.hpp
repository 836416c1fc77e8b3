#pragma once

#include <optional>
#include <string>

#include "app/setup/options.hpp"
#include "core/settings/setting_table.hpp"

namespace voxscope {

/// What a headless command makes of its source.
enum class Product { Table, View, Values };

/// Why a setting cannot affect the product, as in "without --oct". Nothing if it can.
std::optional<std::string> why_idle(const Setting& setting, const CommonOptions& options, Product product);

/// The settings with the idle ones at their defaults.
Settings without_idle(const CommonOptions& options, Product product);

}  // namespace voxscope
