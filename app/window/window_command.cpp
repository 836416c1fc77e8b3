#include "app/window/window_command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/engine/platform.hpp"
#include "app/engine/preset.hpp"
#include "app/setup/console.hpp"
#include "app/setup/scan_start.hpp"
#include "app/window/plain_window.hpp"
#include "app/window/recent.hpp"
#include "app/window/session.hpp"

namespace voxscope {
namespace {

constexpr const char* kUnchosenList = "suggested";

std::string entry_of(const Setting& setting, const Settings& settings) {
  return fmt::format("{}={}", setting.name, fmt::join(setting.texts(settings), " "));
}

}  // namespace

std::string source_key(const std::string& source) {
  std::error_code error;
  const std::filesystem::path file = std::filesystem::absolute(source, error).lexically_normal();
  return std::filesystem::exists(file, error) ? file.string() : display_name(source);
}

Preset last_settings(const std::string& source, std::vector<Problem>& problems) {
  Preset last = restore_settings(last_settings_file(), source_key(source), problems);
  std::vector<std::string> unchosen;
  // The window reports any damage when it lists the recent sources.
  succeeds([&] { unchosen = read_recent(recent_file(), kUnchosenList); });
  for (const Setting& setting : all_settings())
    if (std::ranges::count(unchosen, entry_of(setting, last)) > 0) last.drop(setting);
  return last;
}

void keep_settings(const Settings& settings, const SettingLayers& layers, const std::string& source) {
  std::vector<std::string> unchosen;
  for (const Setting& setting : all_settings())
    if (!layers.is_chosen(settings, setting)) unchosen.push_back(entry_of(setting, settings));
  try {
    write_recent(recent_file(), kUnchosenList, unchosen);
    save_preset(last_settings_file(), settings, source_key(source));
  } catch (const std::exception& error) {
    print_message(Severity::Warning, std::string("the settings are not kept for next time: ") + error.what());
  }
}

int run_window(const WindowOptions& options) {
  if (!options.screenshot.empty() && !is_image_output(options.screenshot)) {
    throw UsageError("--screenshot " + options.screenshot.string() +
                     ": name an image file, such as window.png");
  }
  EngineOptions abilities = engine_options();
  abilities.timing_interval = std::chrono::milliseconds(200);
  abilities.looks_in_background = true;
  Engine engine(options.settings, abilities);
  start_scan(engine, options);
  auto feed = std::make_unique<Feed>(options, engine, ui::Window::wake);
  const bool asks_layout = feed->awaits_layout() && options.frames == 0;
  if (!asks_layout) feed->wait_until_open();
  engine.report_all(options.problems);

  std::optional<Session> session;
  std::string no_opengl;
  try {
    session.emplace(options, engine, feed);
  } catch (const ui::NoOpenGl& error) {
    no_opengl = error.what();
    if (asks_layout) feed->wait_until_open();
    if (options.show || options.lock || options.cycle_s > 0 || !options.virtual_camera.empty() ||
        !options.send.empty() || !options.trajectory.empty())
      throw Error(no_opengl +
                  ", which --show, --lock, --cycle, --send, --trajectory and --virtual-camera need");
  }
  // Held back until now, so that a window that cannot start gives one message.
  engine.tell(print_problem);
  const auto keep = [&](const Engine* ended) {
    keep_settings(ended->settings(), session ? session->layers() : options.layers, feed->options().source);
  };
  const std::unique_ptr<const Engine, decltype(keep)> however_it_ends(&engine, keep);
  return session ? session->run() : run_plain_window(options, engine, *feed, no_opengl);
}

}  // namespace voxscope
