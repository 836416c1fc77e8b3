#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/problem_log.hpp"
#include "core/base/view.hpp"
#include "core/camera/board_guide.hpp"
#include "core/frames/source_info.hpp"
#include "core/results/columns.hpp"
#include "core/results/objects.hpp"
#include "core/results/report.hpp"
#include "core/results/requests.hpp"
#include "core/results/tracks.hpp"
#include "core/results/tuning_report.hpp"
#include "core/settings/descriptors.hpp"
#include "ui/actions.hpp"
#include "ui/logic/picture_framing.hpp"
#include "ui/logic/raw_layouts.hpp"

namespace voxscope::ui {

/// How the window has kept up lately. Times are medians.
struct Rates {
  double display_fps = 0;
  float latency_ms = 0;  ///< From capture until the swap returns.
  float work_ms = 0;     ///< From taking a frame until OpenGL has finished drawing the window.
  float swap_ms = 0;
  std::vector<float> work_history_ms;  ///< Oldest first.
};

/// A recording or a log that is being written.
struct OutputStatus {
  std::string file;
  double seconds = 0;
};

/// A button beside a message.
struct Offer {
  const char* label;
  Action action;
};

/// A message that shows for a few seconds.
struct Notice {
  Severity severity = Severity::Note;
  std::string text;
  std::optional<Offer> offer{};
};

/// What a countdown is for, and the seconds left. At 0 it is being done.
struct CountdownSign {
  std::string_view caption;
  int seconds = 0;
  bool operator==(const CountdownSign&) const = default;
};

/// The colours of a depth view, at even steps of distance.
struct DepthLegend {
  Range<float> metres;
  std::array<Rgba, 33> colours{};
};

/// Everything that the panels show. They only read it.
struct Model {
  CaptureStatus capture;
  Settings found;      ///< With what the input shows in place of each `auto`.
  std::string volume;  ///< The size and type of the volume file on show. Empty: the source gives frames.
  Volume voxels;       ///< Its header.
  std::optional<RawFile> raw;
  bool is_volume_only = false;  ///< The source has no frames under any view.
  bool is_saved_world = false;
  bool has_input = false;
  bool offers_depth = false;  ///< The frames have distances, or would if they were asked for.
  std::string second_source;  ///< Of the depth or the right eye, if it was named apart.
  double time_s = 0;
  std::chrono::system_clock::time_point source_opened;  ///< Earlier problems were those of other sources.
  std::optional<std::vector<CameraDevice>> cameras;     ///< Nothing while they are being listed.
  std::vector<std::string> recent_sources;
  std::vector<std::filesystem::path> presets, kept_scans;
  bool can_restore_scan = false;

  std::span<const SceneInfo> scenes;  ///< In the order of View.
  std::span<const ModeInfo> modes;    ///< In the order of SegmentMode.

  const Analysis* analysis = nullptr;  ///< With `tracks`: null unless a frame has been measured.
  const Tracks* tracks = nullptr;
  FrameId frame;                     ///< That those two are of.
  const Objects* objects = nullptr;  ///< Null unless those of a volume are being counted.
  TableFacts facts;
  std::vector<Crossings> crossings;  ///< For each counting line, so far.
  SceneReport scene;
  Size2 scene_size;        ///< Of the picture that `scene.camera` made, which may be smaller than its view.
  PictureRequest picture;  ///< What the 2D picture on show was drawn for.
  std::string failure;     ///< Why the latest frame could not be processed. Empty if it was.
  float swing = 0;         ///< The degrees of yaw that a sway or a turn has added to the settings' orbit.
  Size2 output_size;  ///< At which a recording or the virtual camera takes the view. Empty: neither does.
  bool is_full_screen = false;
  std::optional<DepthLegend> depth_legend;  ///< While the 2D picture is of distances.
  std::optional<Rgba> backdrop_colour;      ///< If the backdrop is one.

  bool is_show = false;        ///< The figures are on show to visitors.
  bool is_dancing = false;     ///< The scene is then the dancer's, and not the source's.
  bool awaits_camera = false;  ///< The show has not had one yet.
  Orbit framing;               ///< The zoom and the pan that the show lays over the settings' orbit.
  std::string invitation;
  std::optional<CountdownSign> countdown;

  DeviceInfo device;
  std::string renderer;
  std::string cpu_reason;        ///< Why the CPU backend stands in for the GPU, if it does.
  std::string host_copy_reason;  ///< Why interop failed, if it did.
  bool interop = false;
  float render_scale = 1;
  FrameReport report;
  Rates rates;
  const ProblemLog* problems = nullptr;
  std::optional<TuningReport> tuning;
  bool is_tuning = false;

  std::filesystem::path output_folder;
  std::optional<OutputStatus> recording, log;
  Size2 virtual_camera;  ///< Empty: it is off.
  std::optional<Notice> notice;
  std::optional<BoardGuide> board;  ///< While the camera is being calibrated.

  bool is_paused() const {
    return capture.state == CaptureState::Paused || capture.state == CaptureState::Ended;
  }
  bool has_lost_source() const {
    return capture.state == CaptureState::Reconnecting || capture.state == CaptureState::Failed;
  }
  const SceneInfo& info_of(View view) const { return scenes[static_cast<std::size_t>(view)]; }
  const ModeInfo& info_of(SegmentMode mode) const { return modes[static_cast<std::size_t>(mode)]; }
  /// A volume file shows as itself whichever view is chosen.
  View view(const Settings& settings) const { return volume.empty() ? settings.view : View::Volume; }

  /// The 3D views, or the 2D ones, that suit the source.
  std::vector<View> views(bool in_3d, View chosen) const {
    std::vector<View> suited;
    for (int index = 0; index < kViews; ++index) {
      const auto view = static_cast<View>(index);
      const bool suits =
          view == View::Disparity ? capture.info.has_right : offers_depth || !needs_depth(view);
      if (is_3d(view) == in_3d && (suits || view == chosen)) suited.push_back(view);
    }
    return suited;
  }
  /// The next of those, or the first.
  View view_after(View view, bool in_3d) const {
    const std::vector<View> suited = views(in_3d, view);
    const auto next = std::ranges::upper_bound(suited, view);
    return next != suited.end() ? *next : suited.front();
  }
};

struct VoxelProbe {
  double value = 0;  ///< As stored.
  u32 object = 0;
};

/// Questions about the frame on show. Each gives an empty answer where it has none.
class Inspector {
 public:
  virtual ~Inspector() = default;
  virtual std::optional<PixelProbe> probe(Vec2i pixel) = 0;
  virtual std::vector<Rgba> colours_in(Rect area) = 0;
  /// `position` is in the scene's picture.
  virtual std::optional<ScenePick> pick(Vec2f position) = 0;
  virtual VoxelProbe voxel(Vec3i at) = 0;
  virtual const std::array<Histogram, 3>& channel_histograms(ColourSpace space) = 0;
  virtual const Histogram& value_histogram() = 0;
  virtual const OctLine& oct_line(int line) = 0;
  /// The stored grey values or luma along a line, a pixel apart.
  virtual const std::vector<float>& profile(Vec2f from, Vec2f to) = 0;
};

/// What the views want drawn next.
struct ViewRequest {
  Rect scene_area, picture_area;  ///< In the window's pixels. Empty: not on show.
  PictureFraming framing;
  Highlight highlight;  ///< Its segment is left open: that follows from the track, frame by frame.
  Vec3i crosshair;
  bool paths = false;
  bool has_panels = true, is_locked = false;
  bool steered = false;  ///< The user has taken the scene's camera, so it must not move by itself.
  bool operator==(const ViewRequest&) const = default;
};

}  // namespace voxscope::ui
