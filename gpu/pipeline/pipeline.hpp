#pragma once

#include <memory>
#include <optional>

#include "core/results/scan.hpp"
#include "core/results/tracks.hpp"
#include "gpu/device/device.hpp"
#include "gpu/frame/assets.hpp"
#include "gpu/frame/input.hpp"
#include "gpu/pipeline/work.hpp"

namespace voxscope {

/// One backend's stages. Any call may throw DeviceError; after a fatal one, only destruction is safe.
class Pipeline {
 public:
  /// Work under way, with its own fence and results. It must not outlive the device.
  struct Pending;

  explicit Pipeline(Device& device);
  ~Pipeline();
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;

  void configure(Configuration configuration);
  /// Makes this the current input, and starts its upload beside the work under way. A volume shows whatever
  /// the 3D view.
  void show(const Input& input);
  /// The current frame's, for a scene that needs them.
  void set_tracks(std::shared_ptr<const Tracks> tracks);
  /// Drops a scan that ends or is reset. It is the engine that sets one aside and restores it.
  void scan(ScanOrder order);
  /// Goes on from an earlier scan, in place of the present one.
  void resume(Scan earlier);
  /// As World::back_up.
  void back_up_scan(bool all);
  /// Null if there is none. This and the next are safe after a fatal error.
  const Scan* current_scan() const;
  void take_over_scan(Pipeline& other);
  /// Makes every stage run again, for timing.
  void invalidate();
  /// Call this before a GL buffer given in a DrawTarget is resized or deleted.
  void release_gl_buffers();

  /// Starts work on the current input. This and `wait` throw what the work lacks as a DeviceError.
  std::shared_ptr<Pending> submit(const Work& work);
  Results wait(const Pending& pending);
  /// Provides for a lack of capacity, or makes do with less memory, and returns whether it could. All work
  /// under way must then be submitted again.
  bool supply(const DeviceError& lack);
  /// Stops making do once there is more memory, or something else to show. Call it before new work.
  void end_shortage_if_over();
  /// All of those, for one piece of work.
  Results run(const Work& work);

  // Questions about the current input. Each computes what it needs, and waits for its answer.
  HostImage<u32> labels();
  /// The frame's or the volume's, until the next work. A volume's have no data unless it has objects.
  DeviceView<const u32> device_labels();
  /// With the volume's place in space.
  Volume volume_labels();
  PixelProbe probe(Vec2i pixel);
  /// The displayed colours of the part of `area` that lies in the frame.
  HostImage<Rgba> colours_in(Rect area);
  /// A 2D view, pixel for pixel.
  HostImage<Rgba> full_picture(const PictureRequest& request);
  std::array<Histogram, 3> channel_histograms(ColourSpace space);
  /// Of the values that `threshold` tests, from 0 to the white level.
  Histogram value_histogram();
  /// The stored grey values or luma of the pixels nearest to a line, a pixel apart.
  std::vector<float> profile(Vec2f from, Vec2f to);
  /// What the latest 3D picture shows at a position in it.
  std::optional<ScenePick> pick(Vec2f position);
  OctLine oct_line(int line);
  /// The current frame's mean spectrum, to keep as a background.
  std::vector<float> oct_mean_spectrum();
  /// The current frame as a stack keeps it, one slice: float dB after OCT, else grey values or luma.
  Volume frame_values();
  /// The scene's solid voxels in their colours.
  VoxelModel scene_model();
  /// The scene's points or surface. Throws an Error unless it is in metres.
  Mesh scene_mesh();
  /// The poses of the frames that the world has taken, where they were found.
  std::vector<TimedPose> camera_path();
  /// Each pixel's distance in metres, 0 where it has none; or its disparity, infinite where it has none.
  HostImage<float> depth_values(View view);
  /// The scene's values: a volume's or stack's own; elsewhere 0 for empty and 1 to 255 by brightness.
  Volume scene_values();

 private:
  struct Stages;
  const class BuiltScene& finished_scene(bool is_export = false);

  std::unique_ptr<Stages> stages_;
};

}  // namespace voxscope
