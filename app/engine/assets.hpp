#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>

#include "gpu/frame/assets.hpp"

namespace voxscope {

/// For the files that only the program can read. Null: such a file is refused. Each throws an Error that
/// names its file.
struct AssetReaders {
  std::function<HostImage<Rgba>(const std::filesystem::path&)> picture;
  std::function<Calibration(const std::filesystem::path&)> calibration;
};

/// The colour that a name such as "green", "#00b140" or "0,177,64" stands for.
std::optional<Rgba> colour_named(std::string_view name);

/// Reads what `settings` name, or throws an Error. What `earlier` named too is taken from `held`.
Assets read_assets(const Settings& settings, const AssetReaders& readers, const Settings& earlier = {},
                   Assets held = {});

}  // namespace voxscope
