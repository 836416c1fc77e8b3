#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/frames/frame.hpp"

namespace voxscope {

enum class SourceKind { Camera, Stream, Video, Image, Folder, Stack, Raw, Demo };

/// "camera", "stream", "video", "image", "folder", "stack" (a multi-page TIFF), "raw" or "demo".
std::string_view name_of(SourceKind kind);

/// One format and size that a camera offers.
struct CameraMode {
  std::string format;  ///< A FourCC.
  Size2 size;
  std::vector<float> rates;  ///< Fastest first. Empty if the driver does not say.
  bool operator==(const CameraMode&) const = default;
};

struct CameraDevice {
  std::string path;  ///< "/dev/video0", which is also its SOURCE.
  int number = 0;    ///< The N of "camera:N" and "/dev/videoN".
  std::string name;
  std::vector<CameraMode> modes;
  std::string problem;  ///< Why it cannot be used, with the remedy. Empty if it can.
};

/// One of a camera's own controls.
struct CameraControl {
  enum class Type { Integer, Switch, Menu };
  struct Choice {
    int value = 0;
    std::string label;
  };

  std::string name;   ///< The key in CameraSettings::controls, as v4l2-ctl spells it.
  std::string label;  ///< As the driver spells it.
  Type type = Type::Integer;
  Range<int> range;
  int step = 1, default_value = 0, value = 0;
  std::vector<Choice> choices;  ///< Of a menu.
  bool active = true;           ///< False while an automatic mode overrides it.
};

struct SourceInfo {
  SourceKind kind = SourceKind::Demo;
  std::string name;  ///< For people: it never holds a password.
  Size2 size;        ///< Of the first frame. Later frames may differ.
  PixelFormat format = PixelFormat::Bgr8;
  double fps = 0;             ///< 0: the source has no rate of its own.
  std::optional<i64> frames;  ///< May be an estimate. Source::count_frames is exact.
  bool seekable = false;
  bool endless = false;  ///< A camera, a live stream or the demo.

  int channels = 1;              ///< Those that `--channel` can choose from.
  std::optional<Vec3f> spacing;  ///< A pixel's sides and the step between slices, if the file says.
  std::string unit;              ///< Of `spacing`, such as "um". Empty: unknown.
  /// Seconds between the frames of a time-lapse, which has no `fps` to be played at. 0: it is none.
  double interval_s = 0;

  bool has_depth = false, has_right = false,
       has_masks = false;  ///< Whether its frames come with those images.

  std::string camera_format;             ///< The FourCC granted; `size` and `fps` are granted too.
  std::vector<CameraMode> camera_modes;  ///< What this camera offers.
};

enum class CaptureState { Opening, Playing, Paused, Ended, Reconnecting, Failed };

/// What the capture thread is doing, as the source and FPS panels show it.
struct CaptureStatus {
  CaptureState state = CaptureState::Opening;
  SourceInfo info;      ///< Only `name` is known while opening.
  std::string message;  ///< The cause, while reconnecting or failed.
  i64 position = -1;    ///< The index of the last frame handed out.
  i64 captured = 0, dropped = 0;
  double rate = 0;  ///< Frames captured a second, lately.
  std::vector<CameraControl> controls;
};

/// Adds to `controls` the values that hold exposure and white balance where they are now, or hands them
/// back to the camera. A camera with neither automatic mode leaves it as it is.
void lock_exposure(const std::vector<CameraControl>& offered, bool lock,
                   std::map<std::string, int>& controls);

/// The automatic control that is overriding the one called `name`, if any, and its value for "manual".
std::optional<std::pair<std::string, int>> manual_mode_for(const std::vector<CameraControl>& offered,
                                                           std::string_view name);

/// Whether the camera has an automatic exposure or white balance, and all that it has are off.
bool exposure_is_locked(const std::vector<CameraControl>& offered);

}  // namespace voxscope
