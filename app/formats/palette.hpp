#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "core/base/view.hpp"

namespace voxscope {

/// A few colours that stand for many: the very same, where there are few enough.
class Palette {
 public:
  Palette(std::span<const Rgba> colours, std::size_t most_colours);

  const std::vector<Rgba>& colours() const { return colours_; }
  /// Where in `colours` the stand-in for one of the many is.
  std::size_t index_of(Rgba colour) const;

 private:
  std::vector<Rgba> colours_;
  std::unordered_map<u32, std::size_t> indices_;
};

}  // namespace voxscope
