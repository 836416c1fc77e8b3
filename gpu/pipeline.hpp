#pragma once

#include <memory>
#include <optional>
#include <span>

#include "core/frame.hpp"
#include "core/report.hpp"
#include "core/requests.hpp"
#include "core/view.hpp"
#include "core/volume.hpp"
#include "gpu/device/device.hpp"

namespace voxscope {

/// The order of the stages, the same on both backends.
///
/// The `analyse`, `update_scene` and `draw_` calls only enqueue, and skip whatever is up to date, so
/// a caller asks for all that it needs each time and then calls `finish` once. Each runs the stages
/// before it. Any call may throw DeviceError; after a fatal one, only destruction is safe.
class Pipeline {
 public:
  explicit Pipeline(Device& device);
  ~Pipeline();
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;

  /// Starts copying the next frame while the current one is still being worked on. Its memory must
  /// stay untouched until a later frame has replaced it as the current one and been finished.
  void upload(const FrameView& frame);
  /// Makes the uploaded frame the current one. Work on the one before must have been finished.
  void advance();
  /// Shows a volume in place of frames, whatever the 3D view, until the next `advance`.
  void load(std::shared_ptr<const Volume> volume);
  void set_oct_curves(OctCurves curves);
  /// Forgets earlier frames: motion background, steadied pixels, persistence, trails and stack.
  void forget_history();
  /// Restarts the motion background alone from the current frame.
  void reset_background();
  /// Makes every stage run again on the current frame, for timing.
  void invalidate();

  /// Labels and measures the current frame.
  void analyse(const Settings& settings);
  /// Gives the trails scene the finished analysis's track numbers, one a segment. Call it before
  /// that frame's `update_scene` or `draw_scene`.
  void set_tracks(std::span<const u32> tracks);
  /// Builds the scene of `settings.view`. Trails, persistence and stacks need this for every frame.
  void update_scene(const Settings& settings);
  /// Raycasts the scene. While nothing changes each call adds a ray a pixel, until it is finished.
  void draw_scene(const Settings& settings, const Highlight& highlight, DeviceView<Rgba> target);
  void draw_picture(const Settings& settings, const PictureRequest& picture, DeviceView<Rgba> target);
  /// Waits for the enqueued work. If a table overflowed, grows it and does that work again.
  void finish();

  // Results, valid after `finish`.
  const Analysis& analysis() const;
  const SceneReport& scene() const;

  // Questions about the finished frame. Each waits for its answer.
  HostImage<u32> labels();
  PixelProbe probe(Vec2i pixel);
  /// The displayed colours of the part of `area` that lies in the frame.
  HostImage<Rgba> colours_in(Rect area);
  std::array<Histogram, 3> channel_histograms(ColourSpace space);
  /// Of the values that `threshold` tests, from 0 to the white level.
  Histogram value_histogram();
  /// What the latest 3D picture shows at a position in it.
  std::optional<ScenePick> pick(Vec2f position);
  OctLine oct_line(int line);
  /// The current frame's mean spectrum, to keep as a background.
  std::vector<float> oct_mean_spectrum();
  /// The current frame as a stack keeps it, one slice: float dB after OCT, else grey values or luma.
  /// It needs no analysis.
  Volume frame_values(const Settings& settings);
  /// The scene's solid voxels in their colours.
  VoxelModel scene_model();
  /// The scene's values: a volume's or stack's own; elsewhere 0 for empty and 1 to 255 by brightness.
  Volume scene_values();

 private:
  struct Stages;
  std::unique_ptr<Stages> stages_;
};

}  // namespace voxscope
