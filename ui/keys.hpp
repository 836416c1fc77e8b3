#pragma once

#include "ui/context.hpp"
#include "ui/platform/window.hpp"

// One table holds the shortcuts, so the overlay cannot differ from what the keys do.

namespace voxscope::ui {

void handle_key(Context& context, const Press& key);
/// Lists the keys and the mouse's uses, while the state asks for it.
void key_overlay(Context& context);

}  // namespace voxscope::ui
