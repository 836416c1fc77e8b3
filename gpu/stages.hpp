#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "gpu/image/channels.hpp"
#include "gpu/oct/oct_stage.hpp"
#include "gpu/pipeline.hpp"
#include "gpu/render/raycaster.hpp"
#include "gpu/segment/segmenter.hpp"
#include "gpu/voxels/scenes.hpp"

namespace voxscope {

/// The stages, and what each last ran with. An empty key means that the stage is out of date.
struct Pipeline::Stages {
  struct SplitKey {
    InputSettings input;
    OctSettings oct;
    bool operator==(const SplitKey&) const = default;
  };
  /// Frames that differ in this share no history.
  struct Layout {
    Size2 size;
    PixelFormat format = PixelFormat::Bgr8;
    bool mirror = false;
    bool oct = false;
    bool operator==(const Layout&) const = default;
  };
  struct SceneKey {
    View view;
    ReliefSettings relief;
    ColoursSettings colours;
    TrailsSettings trails;
    VolumeSettings volume;
    u32 selected_segment;
    bool operator==(const SceneKey&) const = default;
  };

  explicit Stages(Device& backend);

  void split(const Settings& settings);
  void analyse(const Settings& settings);
  void update_scene(const Settings& settings);
  void draw_scene(const Settings& settings, DeviceView<Rgba> target);
  void draw_picture(const Settings& settings, const PictureRequest& request, DeviceView<Rgba> target);
  /// Reads the results. Returns false if a table overflowed and its stage is out of date again.
  bool collect();

  void forget_history();
  void discard_scene();
  /// Does `work`, with an ever coarser scene while memory runs out.
  void within_memory(const std::function<void()>& work);
  SceneInput scene_input() const;
  /// These throw an Error if the stage has not run.
  const Channels& analysed_channels() const;
  const SceneVoxels& built_scene() const;

  /// Calls `action` with the frame's samples as spectra.
  template <class Action>
  auto with_spectra(const Action& action) const {
    const DeviceFrame& frame = input.current();
    if (is_colour(frame.format))
      throw Error(
          "OCT needs one value a sample, but these frames are in colour; give a grey source or --raw "
          "WxH:u16");
    if (frame.format == PixelFormat::Grey8) return action(frame.samples<u8>());
    return frame.format == PixelFormat::Grey16 ? action(frame.samples<u16>())
                                               : action(frame.samples<float>());
  }

  Device& device;
  FrameInput input;
  std::shared_ptr<const Volume> volume;
  OctCurves oct_curves;
  OctStage oct;
  Channels channels;
  Segmenter segmenter;
  Scenes scenes;
  Raycaster raycaster;

  std::optional<SplitKey> split_key;
  Layout layout;
  DeviceView<const float> floats;
  std::optional<SegmentSettings> analysis_key;
  bool analysis_pending = false;
  Buffer<u32> tracks;
  int track_count = 0;
  std::optional<SceneKey> scene_key;
  std::optional<SceneVoxels> voxels;
  bool scene_has_frame = false;
  Highlight highlight;
  Buffer<FirstHit> picked;

  /// What was asked for since the last `finish`, in case it must be done again.
  std::vector<std::function<void()>> requests;
  Analysis analysis;
  SceneReport scene;
};

}  // namespace voxscope
