#include "gpu/reference/depth_patterns.hpp"
#include "tests/engine/engine_fixture.hpp"
#include "tests/engine/random_settings.hpp"

// An engine that has been through anything must agree with a fresh one that has played, once and in order,
// only the frames that no step back has discarded. The world keeps every frame that has arrived.

namespace voxscope::test {
namespace {

constexpr int kReach = 5;
const Work kLook{.tracks = true,
                 .paths = true,
                 .scene_target = {{24, 18}},
                 .picture_target = {{20, 15}},
                 .picture = {.view = View::Segments, .scale = 2}};

enum class Footage { Blocks, Sensor, Stereo };

constexpr Size2 kSize{40, 30};

/// Blocks that drift over a noisy ground, a corner seen by a wandering depth camera, or a square that nears.
FrameSet frames_at(FrameId id, Footage footage) {
  using patterns::Bgr;
  const auto owned = [&](const auto& pattern) {
    const FrameSet seen = pattern.frames();
    FrameSet frames{copy_of(seen.colour.view), id, static_cast<double>(id.index) / 30};
    if (seen.depth) frames.depth = copy_of(seen.depth.view);
    if (seen.right) frames.right = copy_of(seen.right.view);
    return frames;
  };
  if (footage == Footage::Sensor) return owned(patterns::Corner(kSize, patterns::Corner::pose_of(id.index)));
  if (footage == Footage::Stereo) return owned(patterns::DottedPair(kSize, 2, 4 + id.index % 4));
  const auto shift = static_cast<int>(id.index);
  const auto pixel = [&](int x, int y) {
    const u32 block = patterns::hash((x + shift) / 7, (y + shift / 2) / 6, 1);
    const auto level = [&](int channel) {
      return static_cast<u8>((block % 3 == 0 ? block >> 8 * channel & 0xE0 : 40) +
                             patterns::hash(x, y, shift) % 12);
    };
    return Bgr{level(1), level(2), level(3)};
  };
  FrameSet frames = frames_of(std::make_shared<HostImage<Bgr>>(patterns::draw<Bgr>(kSize, pixel)), id.index);
  frames.id = id;
  return frames;
}

/// All that a user can get of the current frame.
struct Outcome {
  std::vector<Segment> segments;
  std::vector<u32> tracks;
  std::vector<int> path_lengths;
  HostImage<u32> labels;
  HostImage<float> depth;
  u32 leaves;
  HostImage<Rgba> scene, picture;

  explicit Outcome(Engine& engine) {
    engine.invalidate();  // So that the picture is of one ray per pixel.
    const FrameResult result = engine.run(kLook);
    segments = result.analysis->segments;
    tracks = result.tracks->numbers;
    for (const TrackPath& path : result.tracks->paths) path_lengths.push_back(path.count);
    labels = labels_of(engine);
    if (result.analysis->has_depth)
      depth = engine.ask([](Pipeline& pipeline) { return pipeline.depth_values(View::Depth); });
    leaves = result.scene.leaves;
    if (result.scene_picture.pixels) scene = *result.scene_picture.pixels;
    picture = *result.picture.pixels;
  }
};

void expect_alike(const Outcome& found, const Outcome& expected) {
  EXPECT_TRUE(found.labels == expected.labels);
  EXPECT_TRUE(found.segments == expected.segments);
  EXPECT_EQ(found.tracks, expected.tracks);
  EXPECT_EQ(found.path_lengths, expected.path_lengths);
  EXPECT_TRUE(found.depth == expected.depth);
  EXPECT_EQ(found.leaves, expected.leaves);
  EXPECT_TRUE(found.scene == expected.scene);
  EXPECT_TRUE(found.picture == expected.picture);
}

int modes() { return static_cast<int>(setting_named("segment").choices.size()); }
int flat_seeds() { return static_cast<int>(View::Points) * modes(); }
int seeds() { return flat_seeds() + 6; }

class Wanderer {
 public:
  Wanderer(Backend backend, int seed)
      : random_(seed), footage_(footage_for(seed)), settings_(start(backend, seed)), engine_(settings_) {
    engine_.device().poison_allocations();
    if (seed % 2 == 1) engine_.device().starve_octrees();
    go_to({new_stamp(), 0});
  }

  void act() {
    const FrameId now = standing_.back().id;
    const int pick = between(random_, 0, 99);
    if (pick < 40) return go_to({now.epoch, now.index + 1});
    if (pick < 48) return go_to({now.epoch, now.index + between(random_, 2, 12)});
    if (pick < 62) return step_back(now);
    if (pick < 64) return go_to({new_stamp(), 0});
    if (pick < 66) return go_to({new_stamp(), now.index + 1});
    if (pick < 70) return engine_.invalidate();
    if (pick < 90) return try_and_take_back(any_setting());
    if (scans()) return;  // A frame is fused under the settings that it arrives with.
    settings_ = changed(any_setting());
    engine_.set_settings(settings_);
    engine_.run(kLook);
    standing_.back().settings = settings_;
    earliest_ = now.index + 1;
  }

  void try_and_take_back(const Setting& setting) {
    engine_.set_settings(changed(setting));
    engine_.run(kLook);
    engine_.set_settings(settings_);
  }

  void check() {
    Engine fresh(settings_);
    for (const auto& [id, settings] : scans() ? arrived_ : standing_) {
      fresh.set_settings(settings);
      fresh.push(frames_at(id, footage_), scans() ? kReach : 0);
      fresh.run({.tracks = true, .paths = true});
    }
    fresh.set_settings(settings_);
    SCOPED_TRACE(command_line({}, settings_));
    // What was left in the caches first, then all made again from the histories.
    const FrameResult cached = engine_.run(kLook);
    const Outcome expected(fresh);
    EXPECT_TRUE(cached.analysis->segments == expected.segments && cached.tracks->numbers == expected.tracks &&
                cached.scene.leaves == expected.leaves && *cached.picture.pixels == expected.picture);
    EXPECT_TRUE(cached.scene.samples != 1 || *cached.scene_picture.pixels == expected.scene);
    expect_alike(Outcome(engine_), expected);
  }

 private:
  struct Played {
    FrameId id;
    Settings settings;
  };

  bool scans() const { return settings_.view == View::World; }

  static View view_for(int seed) {
    constexpr std::array kDeep{View::Points, View::Points, View::World,
                               View::World,  View::Depth,  View::Disparity};
    return seed < flat_seeds() ? static_cast<View>(seed / modes()) : kDeep.at(seed - flat_seeds());
  }
  static Footage footage_for(int seed) {
    if (seed < flat_seeds()) return Footage::Blocks;
    return seed == flat_seeds() || view_for(seed) == View::Disparity ? Footage::Stereo : Footage::Sensor;
  }

  /// Between them the seeds pair every scene of a flat picture with every mode. The views of depth follow.
  static Settings start(Backend backend, int seed) {
    Settings settings = threshold_on(backend);
    settings.segments.mode = static_cast<SegmentMode>(seed % modes());
    settings.view = view_for(seed);
    if (settings.view == View::World) settings.voxel_size = 0.04F;
    settings.segments.classes = {{"light", {ColourSpace::Rgb, {90, 0, 0}, {255, 255, 255}}}};
    settings.colours = {.bins = 16, .min_count = 9, .persistence = 4};
    settings.trails.length = settings.volume.stack = 7;
    return settings;
  }

  const Setting& any_setting() {
    constexpr std::array kWeighty{"view",   "segment",     "mirror",       "smooth",
                                  "steady", "persistence", "trail-length", "stack"};
    if (between(random_, 0, 1) == 0) return setting_named(kWeighty.at(random_() % kWeighty.size()));
    return all_settings()[random_() % all_settings().size()];
  }

  Settings changed(const Setting& setting) {
    Settings settings = settings_;
    // Colour frames are no spectra, and another test changes the backend.
    if (setting.name != "oct" && setting.name != "backend") randomise(setting, settings, random_);
    if (settings.view == View::World || (needs_depth(settings.view) && footage_ == Footage::Blocks))
      settings.view = settings_.view;
    if (footage_ != Footage::Blocks) settings.voxel_size = settings_.voxel_size;  // The least are slow.
    if (settings.depth.intrinsics) settings.depth.cropped = true;  // Their centre lies anywhere.
    settings.colours.bins = lesser(settings.colours.bins, 64);
    return settings;
  }

  /// No further than the latest lasting change of settings, before which a history may have ended.
  void step_back(FrameId now) {
    const i64 index = now.index - between(random_, 0, 4);
    if (index >= earliest_) go_to({now.epoch, index});
  }

  void go_to(FrameId id) {
    const bool new_epoch = standing_.empty() || standing_.back().id.epoch != id.epoch;
    if (!new_epoch && furthest_ - id.index > kReach) standing_.clear();
    std::erase_if(standing_, [&](const Played& played) { return played.id.index >= id.index; });
    if (new_epoch || standing_.empty()) furthest_ = earliest_ = id.index;
    furthest_ = greater(furthest_, id.index);
    standing_.push_back({id, settings_});
    arrived_.push_back(standing_.back());
    engine_.push(frames_at(id, footage_), kReach);
    // Left in flight.
    engine_.submit(between(random_, 0, 1) == 0 ? kLook : Work{.tracks = true, .paths = true});
  }

  Random random_;
  Footage footage_;
  Settings settings_;
  Engine engine_;
  std::vector<Played> standing_, arrived_;
  i64 furthest_ = 0, earliest_ = 0;
};

class Replays : public OnBackend {};
ON_BOTH_BACKENDS(Replays);

TEST_P(Replays, AnyWalkThroughFramesAndSettingsEndsAsAFreshEngineDoes) {
  for (int seed = 0; seed < seeds(); ++seed) {
    Wanderer wanderer(GetParam(), seed);
    for (int step = 1; step <= 80 && !HasFailure(); ++step) {
      SCOPED_TRACE(::testing::Message() << "seed " << seed << ", step " << step);
      wanderer.act();
      if (step % 5 == 0) wanderer.check();
    }
  }
}

TEST_P(Replays, EverySettingCanBeChangedAndChangedBack) {
  for (int seed = 0; seed < seeds() && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Wanderer wanderer(GetParam(), seed);
    for (int step = 0; step < 8; ++step) wanderer.act();
    for (const Setting& setting : all_settings()) wanderer.try_and_take_back(setting);
    wanderer.check();
    for (int step = 0; step < 3; ++step) wanderer.act();
    wanderer.check();
  }
}

}  // namespace
}  // namespace voxscope::test
