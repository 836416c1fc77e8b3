#pragma once

#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/geometry.hpp"
#include "core/base/units.hpp"
#include "core/camera/camera_model.hpp"
#include "core/settings/colour_class.hpp"
#include "core/settings/launch_shape.hpp"
#include "core/settings/place.hpp"
#include "core/settings/viewpoint.hpp"

// Everything that the user can change, with its default. The setting table gives each field its
// name, range and help.

namespace voxscope {

enum class BackendChoice { Auto, Cuda, Cpu };
// clang-format off
enum class View {
  Relief, Colours, Trails, Volume, Figures, Points, World,
  Frame, Red, Green, Blue, Segments, Mask, Depth, Disparity
};
// clang-format on
constexpr bool is_3d(View view) { return view < View::Frame; }
constexpr bool needs_depth(View view) {
  return view == View::Points || view == View::World || view >= View::Depth;
}
constexpr int kScenes = static_cast<int>(View::Frame);
constexpr int kViews = static_cast<int>(View::Disparity) + 1;

struct CameraSettings {
  Size2 size;                           ///< Empty: the camera's default.
  float rate = 0;                       ///< 0: the camera's default.
  std::string format;                   ///< A FourCC. Empty: the one that reaches the rate.
  std::map<std::string, int> controls;  ///< The camera's own controls, by name.
  bool operator==(const CameraSettings&) const = default;
};

enum class StereoLayout { Off, SideBySide, TopBottom };

enum class Decoding { Auto, Gpu, Cpu };

/// How a source is read. A change takes effect when it is opened again.
struct FileSettings {
  std::optional<float> fps;    ///< Empty: the file's own times.
  std::optional<int> channel;  ///< From 1. Empty: colour as colour, and the first of any other channels.
  StereoLayout stereo = StereoLayout::Off;
  bool swap_eyes = false;
  Decoding decoding = Decoding::Auto;
  bool operator==(const FileSettings&) const = default;
};

constexpr Range<float> kUnitRange{0, 1};
/// Filters leave values a little outside that range, which is no mistake.
constexpr float kFloatOvershoot = 0.1F;

struct InputSettings {
  bool mirror = false;
  std::optional<Range<float>>
      float_range;      ///< Float frames are quantised to 16 bits over this. Empty: found.
  int white_level = 0;  ///< The 16-bit value shown as white. 0: each frame's maximum.
  bool operator==(const InputSettings&) const = default;

  Range<float> floats() const { return float_range.value_or(kUnitRange); }
  /// Beyond these, a value counts as clipped.
  Range<float> unclipped_floats() const {
    const auto [low, high] = floats();
    const float slack = floats() == kUnitRange ? kFloatOvershoot : (high - low) / 1000;
    return {low - slack, high + slack};
  }
};

constexpr int kMaxDisparities = 1024;

/// Whatever is empty comes from the calibration or the source, or else takes a usual value.
struct DepthSettings {
  std::optional<float> scale;         ///< Units per metre.
  std::optional<Range<float>> range;  ///< In metres. Empty: no limit.
  std::string calibration_file;
  std::optional<Pinhole> intrinsics;
  std::optional<float> baseline;  ///< In metres.
  std::optional<int> disparities;
  bool cropped = false;  ///< So the principal point may lie anywhere.
  bool operator==(const DepthSettings&) const = default;
};

enum class DcRemoval { Mean, Rolling, None };
enum class Interpolation { Linear, Cubic };
enum class OctWindow { Hann, Hamming, Blackman, Gauss, Tukey, Rectangle };
enum class Sign { Plus, Minus };
using Cubic = std::array<float, 4>;

struct OctSettings {
  bool enabled = false;
  DcRemoval dc = DcRemoval::Mean;
  int rolling_width = 64;
  std::string background_file;  ///< A recorded spectrum, which replaces `dc`.
  std::string resample_file;
  std::optional<Cubic> resample_cubic;
  Interpolation interpolation = Interpolation::Linear;
  std::string dispersion_file;
  std::optional<Cubic> dispersion_cubic;
  Sign dispersion_sign = Sign::Plus;
  OctWindow window = OctWindow::Hann;
  std::optional<Range<float>> db_range;  ///< Quantised to 16 bits over this. Empty: the frame's own.
  bool operator==(const OctSettings&) const = default;
};

enum class SegmentMode { Regions, Threshold, Classes, Motion, Foreground, People };

constexpr int kMaxSmooth = 8;
constexpr int kMaxMorphologyRadius = 64;
constexpr int kMaxSigma = 32;

/// In place of a size: the engine finds it in the input, and no stage ever sees this value.
constexpr int kAuto = -1;

/// What is done to the values before the threshold. Sizes are in pixels, and 0 leaves a step out.
struct ContrastSettings {
  bool dark = false;
  float blur = 0;
  int flatten = 0;
  std::optional<Range<float>> band_pass;
  int half_height = 0;
  bool only_brighter = false;  ///< Than the reference. It has no flag: `--reference auto` finds it.
  bool operator==(const ContrastSettings&) const = default;
};

struct SegmentSettings {
  SegmentMode mode = SegmentMode::Regions;
  int connectivity = 8;  ///< 4, 8, 6, 18 or 26.
  int tolerance = 0;
  int smooth = 2;  ///< Passes of the edge-keeping filter.
  int steady = 8;  ///< While smoothing, pixels keep their values until they change by more.
  int merge = 28;  ///< 0 to 100.
  std::optional<Range<double>> range;  ///< Empty: Otsu's.
  std::vector<ColourClass> classes;
  ContrastSettings contrast;
  std::string reference;  ///< "first", "median", "auto" or a file. Empty: none.
  int motion_threshold = 25;
  float learning_rate = 0.02F;
  Rect roi;  ///< Empty: the whole frame.
  Place arena;
  int open = 0;
  int close = 0;
  bool fill_holes = false;
  int split = 0;  ///< 0 to 100.
  int min_area = 0;
  int max_area = 0;                    ///< 0: no limit.
  std::optional<Range<float>> aspect;  ///< The box's width over its height.
  std::optional<Range<float>> fill;    ///< The share of the box that the segment covers.
  bool drop_border = false;
  int animals = 0;  ///< So many of the largest segments are kept, and so many tracks. 0: any number.
  bool operator==(const SegmentSettings&) const = default;
  /// 4 or 8: what the connectivity means within a frame or a slice.
  int flat_connectivity() const { return connectivity > 6 ? 8 : 4; }
  /// The part of the range that a frame's values can have. Its ends cross if there is none.
  std::optional<Range<int>> whole_range() const {
    if (!range) return std::nullopt;
    return Range<double>{clamped(std::ceil(range->low), 0.0, 65536.0),
                         clamped(std::floor(range->high), -1.0, 65535.0)}
        .as<int>();
  }

  /// The box to label in a frame.
  Rect area_in(Size2 frame) const {
    const Rect box = roi.empty() ? whole(frame) : intersection(roi, whole(frame));
    return arena.empty() ? box : intersection(box, arena.box());
  }
  bool reference_is_file() const {
    return !reference.empty() && reference != "first" && reference != "median" && reference != "auto";
  }
};

struct TrackSettings {
  /// Pixels between a track's predicted position and a segment that may continue it. Empty: by their steps.
  std::optional<float> gate;
  int gap = 10;          ///< Missing frames that a track outlives.
  int memory = 1;        ///< The frames over which a track averages its colour and its velocity.
  int least_length = 1;  ///< The frames that a track needs to be reported.
  bool operator==(const TrackSettings&) const = default;
};

/// Measurements that cost another pass over the frame.
struct DetailSettings {
  bool shape = false;
  bool intensity = false;
  bool operator==(const DetailSettings&) const = default;
};

struct MeasureSettings {
  std::optional<PixelSize> pixel_size;  ///< Empty: the file's own, if it has one.
  DetailSettings details;
  bool speed = false;
  std::vector<NamedPlace> zones, lines;
  bool operator==(const MeasureSettings&) const = default;
};

enum class HeightSource { Luma, Red, Green, Blue, Segment, Depth };
enum class ReliefColour { Frame, Segment };

struct ReliefSettings {
  HeightSource height = HeightSource::Luma;
  ReliefColour colour = ReliefColour::Frame;
  float depth = 8;  ///< The height of white, in percent of the frame's longer side: 0 to 50.
  int soften = 2;   ///< Blurs heights, in 640ths of the frame's longer side: 0 to 8.
  bool invert = false;
  bool operator==(const ReliefSettings&) const = default;
};

struct ColoursSettings {
  ColourSpace space = ColourSpace::Rgb;
  int bins = 128;       ///< A side: 16, 32, 64, 128 or 256.
  int min_count = 1;    ///< Pixels that a bin needs to be drawn.
  int persistence = 0;  ///< Frames that a bin stays after its pixels have gone: 0 to 250.
  bool operator==(const ColoursSettings&) const = default;
};

enum class TrailColour { Track, Segment };

struct TrailsSettings {
  int length = 256;  ///< Frames: 2 to 2048.
  TrailColour colour = TrailColour::Track;
  bool operator==(const TrailsSettings&) const = default;
};

enum class VolumeMode { Surface, Mip, Translucent };
enum class ColourMap { Grey, Bone, Hot, Ocean, Spectrum };

struct VolumeSettings {
  VolumeMode mode = VolumeMode::Surface;
  std::optional<float> threshold;  ///< In the data's own units. Empty: Otsu's.
  std::optional<Range<float>>
      levels;  ///< The values at the ends of the colour map. Empty: from the histogram.
  ColourMap colour_map = ColourMap::Bone;
  float opacity = 0.3F;                                        ///< 0 to 1.
  std::array<Range<float>, 3> clip{{{0, 1}, {0, 1}, {0, 1}}};  ///< The part of each axis that is kept.
  int stack = 256;                                             ///< The most frames stacked: 1 to 4096.
  bool has_objects = false;  ///< Whether they are labeled and measured in 3D.
  bool operator==(const VolumeSettings&) const = default;
};

/// What surrounds the figures.
enum class Surroundings { Auto, Room, Floor, None };

struct FiguresSettings {
  std::optional<float> thickness;  ///< In percent. At 100 a disc becomes a sphere. Empty: by the mode.
  Surroundings stage = Surroundings::Auto;
  bool rain = false;
  bool operator==(const FiguresSettings&) const = default;
};

struct WorldSettings {
  std::string poses_file;  ///< Empty: the camera is tracked.
  int memory_mb = 1024;
  bool operator==(const WorldSettings&) const = default;
};

enum class Material { Matte, Bricks, Clay, Hologram, Metal };
enum class ColourScheme { Full, Toy, Terracotta, Cyan, Gold };

struct LightSettings {
  Material material = Material::Matte;
  ColourScheme palette = ColourScheme::Full;
  bool shadows = true;
  bool occlusion = true;
  float sun_azimuth = -50;  ///< Degrees, measured as the camera's yaw and pitch are.
  float sun_elevation = 40;
  bool operator==(const LightSettings&) const = default;
};

struct WindowSettings {
  float scale = 0;                ///< Of the interface. 0: the desktop's.
  Size2 record_size{1920, 1080};  ///< Empty: the view's size on screen.
  bool drawer = true;
  bool operator==(const WindowSettings&) const = default;
};

struct Settings {
  BackendChoice backend = BackendChoice::Auto;
  View view = View::Relief;
  View side_view = View::Segments;  ///< The 2D view that the window shows beside a 3D one.
  bool outlines = false;
  bool draws_landmarks = false;
  bool loop = true;
  std::string models;  ///< The folder of the person models. Empty: the installed ones.
  CameraSettings camera;
  FileSettings file;
  InputSettings input;
  DepthSettings depth;
  OctSettings oct;
  SegmentSettings segments;
  TrackSettings tracks;
  MeasureSettings measure;
  ReliefSettings relief;
  ColoursSettings colours;
  TrailsSettings trails;
  VolumeSettings volume;
  FiguresSettings figures;
  WorldSettings world;
  std::optional<float> voxel_size;  ///< In metres, of the points and the world. Empty: the scene's own.
  std::optional<int> cubes;  ///< Across the frame, in the relief and the figures. Empty: the scene's own.
  std::string backdrop;      ///< A colour or a picture's file. Empty: none.
  LightSettings light;
  Orbit orbit;
  Swing swing = Swing::Off;
  BlockShapes blocks;
  WindowSettings window;
  bool operator==(const Settings&) const = default;
};

}  // namespace voxscope
