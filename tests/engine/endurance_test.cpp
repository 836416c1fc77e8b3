#include <malloc.h>

#include "tests/engine/engine_fixture.hpp"
#include "tests/engine/random_settings.hpp"

namespace voxscope::test {
namespace {

/// A user who changes something at random before every frame.
class RestlessUser {
 public:
  explicit RestlessUser(Engine& engine) : engine_(engine), settings_{.backend = engine.settings().backend} {}

  void act() {
    const int pick = between(random_, 0, 99);
    if (pick < 10) {
      change_source();
    } else if (pick < 12) {
      engine_.load(ball_volume({between(random_, 1, 20), between(random_, 1, 20), between(random_, 1, 20)}));
    } else if (pick < 14) {
      epoch_ = new_stamp();
    } else if (pick < 16) {
      engine_.reset_background();
    } else if (pick < 18) {
      settings_ = {.backend = settings_.backend};
    } else {
      change_setting(pick < 40 ? setting_named(pick < 32 ? "view" : "segment")
                               : all_settings()[random_() % all_settings().size()]);
    }
    // Only wide frames are spectra.
    Settings settings = settings_;
    settings.oct.enabled = settings.oct.enabled && size_.width >= 256;
    // Only some frames are pairs.
    for (View* view : {&settings.view, &settings.side_view})
      if (needs_depth(*view) && (settings.oct.enabled || !is_pair())) *view = View::Frame;
    engine_.set_settings(settings);
    if (pick < 10 || (pick >= 12 && between(random_, 0, 3) > 0)) engine_.push(next_frame(), 2);
    look();
  }

 private:
  bool coin() { return between(random_, 0, 1) == 1; }
  bool is_pair() const { return size_.width % 2 == 0; }

  void change_setting(const Setting& setting) {
    if (setting.name != "backend") randomise(setting, settings_, random_);
    if (settings_.depth.intrinsics) settings_.depth.cropped = true;  // Their centre lies anywhere.
  }

  void change_source() {
    size_ = between(random_, 0, 5) == 0 ? Size2{between(random_, 256, 300), between(random_, 1, 9)}
                                        : Size2{between(random_, 1, 70), between(random_, 1, 50)};
    format_ = static_cast<PixelFormat>(between(random_, 0, size_.width >= 256 ? 2 : 4));
    if (coin()) index_ = 0;
  }

  /// Blocks that drift, with some noise. Float frames get every kind of value, NaN included.
  FrameSet next_frame() {
    FrameView view{.size = size_, .format = format_};
    view.pitch = view.row_bytes() + 4 * between(random_, 0, 3);
    const auto bytes = std::make_shared<std::vector<std::byte>>(view.pitch * size_.height);
    for (std::size_t at = 0; at < bytes->size(); ++at) {
      const std::size_t block = (at % view.pitch + index_) / 17 + at / view.pitch / 5 * 3;
      (*bytes)[at] = static_cast<std::byte>(random_() % 32 == 0 ? random_() : block * 77);
    }
    view.data = bytes->data();
    return {
        .colour = {view, bytes}, .id = {epoch_, index_++}, .right = is_pair() ? Image{view, bytes} : Image{}};
  }

  void look() {
    const auto target = [&] {
      return coin() ? DrawTarget{} : DrawTarget{{between(random_, 1, 24), between(random_, 1, 18)}};
    };
    const Work work{
        .tracks = coin(),
        .paths = coin(),
        .scene = coin(),
        .scene_target = target(),
        .highlight = {.segment = static_cast<u32>(random_() % 3), .track = static_cast<u32>(random_() % 3)},
        .picture_target = target(),
        .picture = {.view = engine_.settings().side_view, .scale = 2, .outlines = settings_.outlines}};
    const FrameResult result = engine_.run(work);
    if (engine_.frames() == nullptr || !work.tracks) return;
    ASSERT_EQ(result.tracks->numbers.size(), result.analysis->segments.size());
    std::vector<u32> areas(result.analysis->segments.size() + 1);
    for (const u32 label : engine_.ask([](Pipeline& pipeline) { return pipeline.labels(); }).pixels)
      ++areas.at(label);
    for (std::size_t label = 1; label < areas.size(); ++label)
      ASSERT_EQ(areas[label], result.analysis->segments[label - 1].area);
  }

  Engine& engine_;
  Settings settings_;
  Random random_{6};
  Size2 size_{40, 30};
  PixelFormat format_ = PixelFormat::Bgr8;
  Stamp epoch_ = 0;
  i64 index_ = 0;
};

std::size_t heap_bytes() { return mallinfo2().uordblks + mallinfo2().hblkhd; }

class Endurance : public OnBackend {};
ON_BOTH_BACKENDS(Endurance);

// The same changes three times over: the first fills every cache, and the last must add nothing.
TEST_P(Endurance, ThousandsOfRandomChangesNeitherCrashNorGrow) {
  Engine engine(threshold_on(GetParam()), {.timing_interval = std::chrono::milliseconds(20)});
  engine.device().poison_allocations();
  std::array<std::size_t, 3> device{};
  std::array<std::size_t, 3> host{};
  for (int round = 0; round < 3; ++round) {
    play_squares(engine, 0, 0, {});
    RestlessUser user(engine);
    for (int change = 0; change < 1500; ++change) {
      ASSERT_NO_THROW(user.act()) << "change " << change << ": " << command_line({}, engine.settings());
      ASSERT_FALSE(HasFailure()) << "change " << change << ": " << command_line({}, engine.settings());
    }
    engine.set_settings(threshold_on(GetParam()));
    engine.scan(ScanOrder::End);
    device.at(round) = engine.device().bytes_held();
    host.at(round) = heap_bytes();
  }
  EXPECT_EQ(engine.device().info().backend, GetParam()) << problems_of(engine);
  EXPECT_LE(device[2], device[1]);
  EXPECT_LE(host[2], host[1] + (GetParam() == Backend::Cuda ? 8 << 20 : 256 << 10));
}

}  // namespace
}  // namespace voxscope::test
