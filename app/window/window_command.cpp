#include "app/window/window_command.hpp"

#include "app/engine/platform.hpp"
#include "app/engine/preset.hpp"
#include "app/setup/console.hpp"
#include "app/window/plain_window.hpp"
#include "app/window/session.hpp"

namespace voxscope {
namespace {

/// Keeps the engine's settings for the next window, however this one ends.
class SettingsKeeper {
 public:
  SettingsKeeper(const Engine& engine, const std::unique_ptr<Feed>& feed, const Suggestions& suggestions)
      : engine_(engine), feed_(feed), suggestions_(suggestions) {}
  SettingsKeeper(const SettingsKeeper&) = delete;
  SettingsKeeper& operator=(const SettingsKeeper&) = delete;
  ~SettingsKeeper() { keep_settings(engine_.settings(), *feed_, suggestions_); }

 private:
  const Engine& engine_;
  const std::unique_ptr<Feed>& feed_;
  const Suggestions& suggestions_;
};

}  // namespace

std::string source_key(const std::string& source) {
  std::error_code error;
  const std::filesystem::path file = std::filesystem::absolute(source, error).lexically_normal();
  return std::filesystem::exists(file, error) ? file.string() : display_name(source);
}

void keep_settings(const Settings& settings, const Feed& feed, const Suggestions& suggestions) {
  try {
    std::filesystem::create_directories(state_folder());
    save_preset(last_settings_file(), settings, source_key(feed.options().source));
    suggestions.keep(settings);
  } catch (const std::exception& error) {
    print_message(Severity::Warning, std::string("the settings are not kept for next time: ") + error.what());
  }
}

int run_window(const WindowOptions& options) {
  if (!options.screenshot.empty() && !is_image_output(options.screenshot)) {
    throw UsageError("--screenshot " + options.screenshot.string() +
                     ": name an image file, such as window.png");
  }
  bool started = false;
  EngineOptions abilities = engine_options([&started](const Problem& problem) {
    if (started) print_problem(problem);
  });
  abilities.timing_interval = std::chrono::milliseconds(200);
  Engine engine(options.settings, abilities);
  auto feed = std::make_unique<Feed>(options, engine.device().is_cuda(), ui::Window::wake);
  const bool asks_layout = feed->awaits_layout() && options.frames == 0;
  if (!asks_layout) feed->wait_until_open();
  for (const Problem& problem : options.problems) engine.report(problem);

  std::optional<Session> session;
  std::string no_opengl;
  try {
    session.emplace(options, engine, feed);
  } catch (const ui::NoOpenGl& error) {
    no_opengl = error.what();
    if (asks_layout) feed->wait_until_open();
    if (options.show || options.cycle_s > 0 || !options.virtual_camera.empty() || !options.send.empty())
      throw Error(no_opengl + ", which --show, --cycle, --send and --virtual-camera need");
  }
  // Held back until now, so that a window that cannot start gives one message.
  started = true;
  for (const LoggedProblem& entry : engine.problems().entries()) print_problem(entry.problem);
  const SettingsKeeper keeper(engine, feed, session ? session->suggestions() : options.suggestions);
  return session ? session->run() : run_plain_window(options, engine, *feed, no_opengl);
}

}  // namespace voxscope
