#include "ui/platform/screen_keeper.hpp"

#include <dbus/dbus.h>

#include <cstdlib>

#include "core/base/clock.hpp"

// Last, since its macros take common words.
#include <X11/Xlib.h>

namespace voxscope::ui {

/// A desktop listens on the session bus, and a bare X server counts the idle time itself.
struct ScreenKeeper::Connections {
  static void hang_up(DBusConnection* connection) {
    dbus_connection_close(connection);
    dbus_connection_unref(connection);
  }

  std::unique_ptr<DBusConnection, void (*)(DBusConnection*)> bus{nullptr, hang_up};
  std::unique_ptr<Display, int (*)(Display*)> display{XOpenDisplay(nullptr), XCloseDisplay};
  Clock::time_point reminded;
};

ScreenKeeper::ScreenKeeper() : connections_(std::make_unique<Connections>()) {
  // Without an address, the library would start a bus of its own.
  if (std::getenv("DBUS_SESSION_BUS_ADDRESS") == nullptr) return;
  connections_->bus.reset(dbus_bus_get_private(DBUS_BUS_SESSION, nullptr));
  DBusConnection* const bus = connections_->bus.get();
  if (bus == nullptr) return;
  dbus_connection_set_exit_on_disconnect(bus, FALSE);
  const std::unique_ptr<DBusMessage, void (*)(DBusMessage*)> call(
      dbus_message_new_method_call("org.freedesktop.ScreenSaver", "/org/freedesktop/ScreenSaver",
                                   "org.freedesktop.ScreenSaver", "Inhibit"),
      dbus_message_unref);
  const char *program = "voxscope", *reason = "A show is running";
  // It holds until the connection closes, so the answer is not needed.
  if (call &&
      dbus_message_append_args(call.get(), DBUS_TYPE_STRING, &program, DBUS_TYPE_STRING, &reason,
                               DBUS_TYPE_INVALID) != FALSE &&
      dbus_connection_send(bus, call.get(), nullptr) != FALSE)
    dbus_connection_flush(bus);
}

ScreenKeeper::~ScreenKeeper() = default;

void ScreenKeeper::remind() {
  constexpr double kPauseSeconds = 10;
  Display* const display = connections_->display.get();
  if (display == nullptr || seconds_since(connections_->reminded) < kPauseSeconds) return;
  connections_->reminded = Clock::now();
  XResetScreenSaver(display);
  XFlush(display);
}

}  // namespace voxscope::ui
