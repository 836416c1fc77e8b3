#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "core/base/view.hpp"
#include "core/settings/settings.hpp"
#include "tests/support/process.hpp"

namespace voxscope::test {

/// A test with an X display: an Xvfb of its own, or $DISPLAY if VOXSCOPE_TEST_DISPLAY is 1.
class DesktopTest : public ::testing::Test {
 protected:
  static constexpr Size2 kWindow{960, 540};

  void SetUp() override;
  void TearDown() override;

  /// The display, and state that lasts for the whole test.
  Words environment() const;
  /// Runs the program in `folder_` until it ends by itself.
  Outcome run_to_end(const Words& arguments, const Words& more_environment = {});
  /// Starts the program in `folder_` and waits until its window shows the source.
  void open(const Words& arguments, Words more_environment = {});
  /// Quits by key, which the window takes after all that came before, and returns what --stats printed.
  nlohmann::json quit();
  /// Ends the program with SIGTERM.
  Outcome terminate();
  Settings last_settings() const;

  std::string xdotool(const Words& arguments) const;
  void press(const Words& keys) const;
  /// Whether `area` crosses the outline that a text field has while it takes keys.
  bool takes_keys(Rect area) const;
  /// Presses a shortcut that opens the file dialog, and enters a name there.
  void choose_file(const std::string& shortcut, const std::string& name) const;
  /// `modifier` is held meanwhile.
  void drag(Vec2i from, Vec2i to, int button = 1, const std::string& modifier = {}) const;
  void click(Vec2i at, const std::string& modifier = {}) const { drag(at, at, 1, modifier); }
  bool title_comes_to_have(const std::string& text) const;
  /// What the window shows now.
  HostImage<Rgba> look() const;
  /// Waits until the window shows something like `colour` there.
  bool comes_to_show(Vec2i at, Rgba colour) const;
  /// Marks the window as a window manager does when it minimises or restores it.
  void set_minimised(bool minimised) const;
  /// Drops these percent-encoded names in `folder_` on the window, as a file manager does.
  void drop(const Words& names) const;
  /// The files in `folder_` that the window named itself.
  std::vector<std::filesystem::path> outputs(std::string_view extension) const;

  ScratchFolder folder_;
  std::string display_, window_;

 private:
  Words command(const Words& arguments) const;

  std::optional<Process> server_, program_;
};

constexpr Rgba kTable{110, 110, 112, 255}, kRed{210, 30, 36, 255}, kBlue{30, 60, 200, 255},
    kOrange{235, 120, 20, 255};
/// Where `write_discs` puts its discs, in a picture half the window's size.
constexpr std::array<Vec2i, 3> kRedDiscs{{{60, 100}, {200, 190}, {400, 80}}};
constexpr std::array<Vec2i, 2> kBlueDiscs{{{140, 90}, {330, 200}}};
constexpr Vec2i kOrangeDisc{270, 100};
/// Writes a picture of shaded discs on a noisy table, and returns its name.
std::string write_discs(const ScratchFolder& folder);

HostImage<Rgba> read_picture(const std::filesystem::path& file);
bool is_like(Rgba a, Rgba b, int tolerance = 30);

}  // namespace voxscope::test
