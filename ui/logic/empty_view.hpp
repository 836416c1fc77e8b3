#pragma once

#include <optional>
#include <string>

#include "ui/model.hpp"

namespace voxscope::ui {

/// Why a view has nothing to show, and what to do about it.
struct Emptiness {
  std::string cause, remedy;
};

/// Nothing if `view` has something to show.
std::optional<Emptiness> why_empty(const Model& model, const Settings& settings, View view);

}  // namespace voxscope::ui
