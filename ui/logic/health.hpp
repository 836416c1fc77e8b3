#pragma once

#include <string>

#include "ui/model.hpp"

namespace voxscope::ui {

/// What the status light and the Errors tab show.
struct Health {
  Severity severity = Severity::Note;  ///< A note means that all is well.
  std::string reason;                  ///< Empty if all is well.
  int problems = 0;                    ///< The warnings and errors in the log. Notes are no problems.
};

/// A failure is a source or a frame that cannot be shown now, a device's fault or a lost output. Anything
/// else that has gone wrong is a warning, until another source is opened.
Health health_of(const Model& model);

}  // namespace voxscope::ui
