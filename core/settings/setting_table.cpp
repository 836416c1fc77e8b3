#include "core/settings/setting_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/base/error.hpp"
#include "core/frames/frame.hpp"
#include "core/settings/viewpoint.hpp"

// Names and choices are stored in presets and scripts: add to them, but never change or remove one.
// Choices are listed in the order of their enumeration.

namespace voxscope {
namespace {

// clang-format off
#define FIELD(member) [](Settings& s) -> SettingField { return &s.member; }
#define CHOICE(...) [](Settings& s) -> SettingField { return Choice(s.__VA_ARGS__); }

using Table = std::vector<Setting>;
using enum Role;

constexpr Range<double> kAnyFloat{-3e38, 3e38};
constexpr Range<double> kAnyPlace{-1e5, 1e5};
constexpr std::array kConnectivities{4, 8, 6, 18, 26};
constexpr std::array kBins{16, 32, 64, 128, 256};
constexpr auto kFlatViews = [] {
  std::array<int, kViews - kScenes> views{};
  std::iota(views.begin(), views.end(), kScenes);
  return views;
}();

Setting in_form(std::string_view form, Setting setting) {
  setting.form = form;
  return setting;
}

Setting as(Role roles, Setting setting) {
  setting.roles = roles;
  return setting;
}

Setting of_input(const Setting& setting) { return as(setting.roles | kOfInput, setting); }

Setting sized(const Setting& setting) { return as(setting.roles | kTakesAuto, setting); }
Setting solid(const Setting& setting) { return as(setting.roles | kObjects, setting); }

Setting for_mode(SegmentMode mode, Setting setting) {
  setting.mode = mode;
  return setting;
}

Setting for_threshold(Setting setting) { return for_mode(SegmentMode::Threshold, std::move(setting)); }

constexpr auto kGroupRoles = std::to_array<std::pair<std::string_view, Role>>({
  {"Camera", kOfRig | kCamera}, {"File", kOfRig}, {"Input", kOfRig | kFrames}, {"Depth", kOfRig | kOfInput},
  {"Segments", kSegments}, {"Clean-up", kSegments}, {"Tracks", kSegments}, {"Measure", kSegments | kTables},
  {"Points and world", kScan}, {"Light", kAnyScene}, {"Viewpoint", kAnyScene},
  {"OCT", kOfRig | kOfInput | kFrames}, {"Window", kOfRig | kWindow}});

Table general() {
  return {
    as(kOfRig, {"General", "backend", "Backend", "Where the work runs. auto takes the GPU if there is one.",
     CHOICE(backend), {}, {"auto", "cuda", "cpu"}}),
    as(kPictures, {"General", "view", "View", "What is shown. The first seven are 3D; a volume file always shows as a volume.",
     CHOICE(view), {}, {"relief", "colours", "trails", "volume", "figures", "points", "world",
                        "frame", "red", "green", "blue", "segments", "mask", "depth", "disparity"}}),
    as(kWindow, {"General", "side-view", "2D view", "The 2D view that the window shows beside a 3D one.",
     CHOICE(side_view, kFlatViews), {}, {"frame", "red", "green", "blue", "segments", "mask", "depth", "disparity"}}),
    as(kFlatPictures, {"General", "outlines", "Outlines", "Outline the segments in 2D views.", FIELD(outlines)}),
    as(kFlatPictures, {"General", "draw-landmarks", "Landmarks", "Draw people's poses, faces and hands in 2D views.", FIELD(draws_landmarks)}),
    in_form("FOLDER", as(kOfRig, {"General", "models", "Models", "The folder with the person models, in place of the installed ones.",
     FIELD(models)})),
    as(kWindow, {"General", "loop", "Loop", "Start a file again when it ends, in the window.", FIELD(loop)}),
    as(kOfRig, {"General", "block", "Block shapes", "A kernel's block shape, in place of the tuned or default one.",
     FIELD(blocks)}),
  };
}

Table input() {
  return {
    {"Camera", "camera-size", "Size", "The frame size to ask the camera for.",
     FIELD(camera.size), {1, kMaxFrameSide}},
    {"Camera", "camera-rate", "Rate", "The frames a second to ask the camera for. 0 aims for 30.",
     FIELD(camera.rate), {0, 10000}},
    in_form("FOURCC", {"Camera", "camera-format", "Format", "A FourCC such as MJPG or YUYV. Empty takes one that reaches the rate.",
     FIELD(camera.format)}),
    {"Camera", "camera-control", "Controls", "One of the camera's own controls, named as v4l2-ctl names it.",
     FIELD(camera.controls), {-2147483648.0, 2147483647}},
    of_input(as(kFiles | kFrames, {"File", "fps", "Frame rate", "The frames per second of a file, a folder or a pipe. auto takes the file's own times.",
     FIELD(file.fps), {1e-6, 1e9}})),
    of_input({"File", "channel", "Channel", "The channel to read, from 1. auto keeps colour, and otherwise takes the first.",
     FIELD(file.channel), {1, 65535}}),
    as(kFiles, {"File", "decode", "Decode", "Where video files are decoded. auto takes the GPU's NVDEC wherever that can do it.",
     CHOICE(file.decoding), {}, {"auto", "gpu", "cpu"}}),
    {"Input", "mirror", "Mirror", "Flip frames left to right, before everything else.", FIELD(input.mirror)},
    of_input({"Input", "float-range", "Float range", "Float frames are quantised to 16 bits over this range. auto is 0:1 if the values fit that, and otherwise suits them.",
     FIELD(input.float_range), kAnyFloat}),
    of_input({"Input", "white-level", "White level", "The 16-bit value shown as white. 0 takes each frame's maximum.",
     FIELD(input.white_level), {0, 65535}}),
  };
}

Table depth() {
  return {
    {"Depth", "stereo", "Stereo", "Take both eyes from each frame: the left one from its left or upper half.",
     CHOICE(file.stereo), {}, {"off", "side-by-side", "top-bottom"}},
    {"Depth", "swap-eyes", "Swap eyes", "Exchange the left and the right image.", FIELD(file.swap_eyes)},
    {"Depth", "calibration", "Calibration", "A calibration of OpenCV, ROS, Kalibr, Open3D, RealSense, MATLAB or Middlebury.",
     FIELD(depth.calibration_file)},
    {"Depth", "intrinsics", "Intrinsics", "The focal lengths and the centre of a pinhole camera, in pixels.",
     FIELD(depth.intrinsics), {-1e6, 1e6}},
    {"Depth", "cropped", "Cropped", "The frames are a crop, so the principal point may lie far from their middle.", FIELD(depth.cropped)},
    in_form("METRES|auto", {"Depth", "baseline", "Baseline", "The distance between the eyes. auto takes the calibration's, else 0.06.",
     FIELD(depth.baseline), {1e-5, 1000}}),
    {"Depth", "disparities", "Disparities", "How many disparities are searched, from 0. auto takes the calibration's, else 128 or a tenth of the width.",
     FIELD(depth.disparities), {1, kMaxDisparities}},
    {"Depth", "depth-scale", "Units per metre", "A depth image's units per metre. auto is 1 for floats, else the calibration's or the data set's, else 1000.",
     FIELD(depth.scale), {1e-3, 1e9}},
    in_form("LO:HI|none", {"Depth", "depth-range", "Depth range", "Segment and show only what lies between these distances, in metres.",
     FIELD(depth.range), {0, 1000}}),
  };
}

Table oct() {
  Table table{
    {"OCT", "oct", "Reconstruct OCT", "Treat each row as a spectrum and turn the frame into a depth image.",
     FIELD(oct.enabled)},
    {"OCT", "dc", "DC removal", "Subtract the frame's mean spectrum, a rolling mean along each one, or nothing.",
     CHOICE(oct.dc), {}, {"mean", "rolling", "none"}},
    {"OCT", "rolling-width", "Rolling width", "The width of the rolling mean, in samples.",
     FIELD(oct.rolling_width), {2, 1024}},
    {"OCT", "background", "Background", "A file with a recorded spectrum, subtracted in place of the DC removal.",
     FIELD(oct.background_file)},
    {"OCT", "resample", "Resampling file", "A file with one fractional sample position a line.",
     FIELD(oct.resample_file)},
    {"OCT", "resample-cubic", "Resampling cubic", "Sample positions as a cubic in t, 0 to 1 along the line. A file wins.",
     FIELD(oct.resample_cubic), kAnyFloat},
    {"OCT", "interpolation", "Interpolation", "How resampling reads between samples.",
     CHOICE(oct.interpolation), {}, {"linear", "cubic"}},
    {"OCT", "dispersion", "Dispersion file", "A file with one phase a line, in radians.",
     FIELD(oct.dispersion_file)},
    {"OCT", "dispersion-cubic", "Dispersion cubic", "The phase in radians as a cubic in t, 0 to 1 along the line. A file wins.",
     FIELD(oct.dispersion_cubic), kAnyFloat},
    {"OCT", "dispersion-sign", "Dispersion sign", "Whether the phase is added or subtracted.",
     CHOICE(oct.dispersion_sign), {}, {"plus", "minus"}},
    {"OCT", "window", "Window", "The window applied to each spectrum before the transform.",
     CHOICE(oct.window), {}, {"hann", "hamming", "blackman", "gauss", "tukey", "rectangle"}},
    {"OCT", "db-range", "dB range", "The decibels shown as black and white. auto takes each frame's own.",
     FIELD(oct.db_range), {-1000, 1000}},
  };
  for (Setting& setting : std::span(table).subspan(1)) setting.roles = kSpectra;
  return table;
}

Table segments() {
  return {
    {"Segments", "segment", "Mode", "What makes neighbouring pixels share a segment.",
     CHOICE(segments.mode), {}, {"regions", "threshold", "classes", "motion", "foreground", "people"}},
    as(kObjects, {"Segments", "connectivity", "Connectivity", "With 8, pixels that touch at a corner are neighbours too. A volume takes 6, 18 or 26, and reads 4 as 6 and 8 as 26.",
     CHOICE(segments.connectivity, kConnectivities), {}, {"4", "8", "6", "18", "26"}}),
    {"Segments", "tolerance", "Tolerance", "Regions: the most that a channel may differ between neighbours.",
     FIELD(segments.tolerance), {0, 255}},
    {"Segments", "smooth", "Smooth", "Regions: passes of a filter that removes noise and keeps edges.",
     FIELD(segments.smooth), {0, kMaxSmooth}},
    {"Segments", "steady", "Steady", "Regions: while smoothing, pixels keep their values until they change by more.",
     FIELD(segments.steady), {0, 64}},
    {"Segments", "merge", "Merge", "Regions: how readily adjacent segments join, by size and mean colour.",
     FIELD(segments.merge), {0, 100}},
    for_threshold(as(kSetsMode | kObjects, {"Segments", "range", "Range", "Threshold: the grey values, luma or voxel values kept, ends included. auto is Otsu's method.",
     FIELD(segments.range), kAnyFloat})),
    for_threshold(as(kObjects, {"Segments", "dark", "Dark objects", "Threshold: the objects are darker than their ground.",
     FIELD(segments.contrast.dark)})),
    sized(solid(for_threshold({"Segments", "blur", "Blur", "Threshold: first blur with a Gaussian of this sigma, in pixels.",
     FIELD(segments.contrast.blur), {0, kMaxSigma}}))),
    sized(solid(for_threshold({"Segments", "flatten", "Flatten", "Threshold: subtract uneven light. Give a radius above the largest object's.",
     FIELD(segments.contrast.flatten), {0, 1000}}))),
    in_form("LO:HI|none", sized(solid(for_threshold({"Segments", "band-pass", "Band-pass", "Threshold: for spots, take a Gaussian of sigma LO less one of sigma HI.",
     FIELD(segments.contrast.band_pass), {0, kMaxSigma}})))),
    sized(solid(for_threshold({"Segments", "half-height", "Half height", "Threshold: outline each object at half of the highest value within this radius.",
     FIELD(segments.contrast.half_height), {0, 64}}))),
    in_form("auto|median|first|FILE", for_threshold({"Segments", "reference", "Reference", "Compare each frame with a fixed background: the source without its animals, its median, its first frame, or a file.",
     FIELD(segments.reference)})),
    for_mode(SegmentMode::Classes, as(kSetsMode, {"Segments", "class", "Classes", "Classes: a named box in hsv, rgb or lab, in OpenCV's 8-bit scales.",
     FIELD(segments.classes)})),
    {"Segments", "motion-threshold", "Motion threshold", "Motion: how far a pixel must differ from the background.",
     FIELD(segments.motion_threshold), {1, 255}},
    {"Segments", "learning-rate", "Learning rate", "Motion: the share of each frame that enters the background.",
     FIELD(segments.learning_rate), {0, 1}},
    of_input({"Clean-up", "roi", "Region of interest", "Label only this rectangle of the frame.",
     FIELD(segments.roi), {0, kMaxFrameSide}}),
    of_input({"Clean-up", "arena", "Arena", "Label only inside this shape.", FIELD(segments.arena), kAnyPlace}),
    sized({"Clean-up", "open", "Open", "Remove specks and threads with a square of side 2R+1.",
     FIELD(segments.open), {0, kMaxMorphologyRadius}}),
    sized({"Clean-up", "close", "Close", "Fill holes and gaps with a square of side 2R+1, after opening.",
     FIELD(segments.close), {0, kMaxMorphologyRadius}}),
    solid(for_threshold({"Clean-up", "fill-holes", "Fill holes", "Fill whatever an object encloses.", FIELD(segments.fill_holes)})),
    sized(solid(for_threshold({"Clean-up", "split", "Split", "How readily touching objects are split. 0 is never, and the flag alone is 50.",
     FIELD(segments.split), {0, 100}}))),
    as(kObjects | kTakesAuto, {"Clean-up", "min-area", "Min area", "Drop segments of fewer pixels or voxels.",
     FIELD(segments.min_area), {0, 2147483647}}),
    as(kObjects | kTakesAuto, {"Clean-up", "max-area", "Max area", "Drop segments of more pixels or voxels. 0 sets no limit.",
     FIELD(segments.max_area), {0, 2147483647}}),
    in_form("LO:HI|none", {"Clean-up", "aspect", "Aspect", "Keep segments whose box has such a width over its height.",
     FIELD(segments.aspect), {0, kMaxFrameSide}}),
    in_form("LO:HI|none", {"Clean-up", "fill", "Fill", "Keep segments that cover such a share of their box. A disc covers 0.79.",
     FIELD(segments.fill), {0, 1}}),
    as(kObjects, {"Clean-up", "drop-border", "Drop border", "Drop segments that touch the edge of the frame, the region or the arena.",
     FIELD(segments.drop_border)}),
    {"Tracks", "track-gate", "Gate", "The most pixels between a track's predicted position and its next segment. auto is 50, but suits the steps and the spacing of a crowd.",
     FIELD(tracks.gate), {1, 4096}},
    {"Tracks", "track-gap", "Gap", "The missing frames that a track outlives.", FIELD(tracks.gap), {0, 250}},
    {"Tracks", "track-memory", "Memory", "The frames over which a track averages its colour and velocity, to be found again in a crowd.",
     FIELD(tracks.memory), {1, 100}},
    as(kTables, {"Tracks", "min-track-length", "Min length", "Leave out tracks that are seen in fewer frames.",
     FIELD(tracks.least_length), {1, 1000}}),
    {"Tracks", "animals", "Animals", "Keep this many of the largest segments, in as many tracks that never end. 0 sets no number.",
     FIELD(segments.animals), {0, 256}},
    of_input(as(kOfRig | kProportions, {"Measure", "pixel-size", "Pixel size", "A pixel's side with its unit, as in 0.65um, or a voxel's three, as in 0.2x0.2x1.5um. auto takes the file's own.",
     FIELD(measure.pixel_size), {1e-9, 1e6}})),
    {"Measure", "measure-shape", "Shape", "Add the perimeter and the circularity.", FIELD(measure.details.shape)},
    {"Measure", "measure-intensity", "Intensity", "Add the least, greatest and total intensity, and the centre that it weights.",
     FIELD(measure.details.intensity)},
    {"Measure", "measure-speed", "Speed", "Add each track's speed.", FIELD(measure.speed)},
    of_input(as(kOfRig, {"Measure", "zone", "Zones", "A named place, in which objects are counted and timed.",
     FIELD(measure.zones), kAnyPlace})),
    of_input(in_form("NAME=X0,Y0,X1,Y1", as(kOfRig, {"Measure", "line", "Lines", "A named line, whose crossings are counted in each direction.",
     FIELD(measure.lines), kAnyPlace}))),
  };
}

Table scenes() {
  return {
    {"Relief", "height", "Height", "What sets a column's height. depth reads 16-bit values as distances.",
     CHOICE(relief.height), {}, {"luma", "red", "green", "blue", "segment", "depth"}},
    {"Relief", "relief-colour", "Colour", "A column takes its pixel's colour or its segment's mean.",
     CHOICE(relief.colour), {}, {"frame", "segment"}},
    {"Relief", "relief-depth", "Depth", "The height of white, in percent of the frame's longer side.",
     FIELD(relief.depth), {0, 50}},
    {"Relief", "soften", "Soften", "Blur the heights, in 640ths of the frame's longer side.",
     FIELD(relief.soften), {0, 8}},
    {"Relief", "invert-height", "Invert", "Raise what is dark, and lower what is light.", FIELD(relief.invert)},
    {"Figures", "cubes", "Cubes", "Cubes across the frame, at most one per pixel. auto is 256 for figures of people, 160 for other figures and one per pixel for the relief.",
     FIELD(cubes), {8, 1024}},
    {"Figures", "thickness", "Thickness", "How far outlines are inflated, in percent. At 100 a disc becomes a sphere. auto is 60 for people and the foreground, else 100.",
     FIELD(figures.thickness), {5, 100}},
    {"Figures", "stage", "Stage", "What surrounds the figures. auto is the room, the floor before a backdrop, and none in an exported model.",
     CHOICE(figures.stage), {}, {"auto", "room", "floor", "none"}},
    {"Figures", "rain", "Rain", "Drop cubes that bounce off the figures, pile up and can be swept away.", FIELD(figures.rain)},
    of_input(in_form("METRES|auto", {"Points and world", "voxel-size", "Voxel size", "A voxel's side. auto is 0.01 for the world, and suits the distance for points.",
     FIELD(voxel_size), {1e-4, 10}})),
    of_input({"Points and world", "poses", "Poses", "A file of known camera poses in TUM's format, in place of tracking.",
     FIELD(world.poses_file)}),
    {"Points and world", "world-memory", "Memory (MB)", "The megabytes at which the world stops growing.",
     FIELD(world.memory_mb), {1, 16000}},
    {"Colours", "space", "Space", "The colour space of the 3D histogram.",
     CHOICE(colours.space), {}, {"rgb", "hsv", "lab"}},
    {"Colours", "bins", "Bins", "The histogram's bins along each axis.",
     CHOICE(colours.bins, kBins), {}, {"16", "32", "64", "128", "256"}},
    {"Colours", "min-count", "Min count", "The pixels that a bin needs to be drawn.",
     FIELD(colours.min_count), {1, 1000000}},
    {"Colours", "persistence", "Persistence", "The frames that a bin stays after its pixels have gone.",
     FIELD(colours.persistence), {0, 250}},
    {"Trails", "trail-length", "Length", "The frames stacked along the time axis.",
     FIELD(trails.length), {2, 2048}},
    {"Trails", "trail-colour", "Colour", "A trail takes its track's colour or its segment's own.",
     CHOICE(trails.colour), {}, {"track", "segment"}},
    {"Volume", "volume-mode", "Mode", "A threshold surface, a maximum-intensity projection, or translucent.",
     CHOICE(volume.mode), {}, {"surface", "mip", "translucent"}},
    of_input(as(kObjects, {"Volume", "volume-threshold", "Threshold", "Lower values are empty. In the data's units; auto is Otsu's method.",
     FIELD(volume.threshold), kAnyFloat})),
    of_input({"Volume", "levels", "Levels", "The values at the ends of the colour map. auto takes them from the histogram.",
     FIELD(volume.levels), kAnyFloat}),
    {"Volume", "colour-map", "Colour map", "The colours that values are shown in.",
     CHOICE(volume.colour_map), {}, {"grey", "bone", "hot", "ocean", "spectrum"}},
    {"Volume", "opacity", "Opacity", "How dense a translucent volume is.", FIELD(volume.opacity), {0, 1}},
    of_input({"Volume", "clip-x", "Clip x", "The part of the x axis that is kept.", FIELD(volume.clip[0]), {0, 1}}),
    of_input({"Volume", "clip-y", "Clip y", "The part of the y axis that is kept.", FIELD(volume.clip[1]), {0, 1}}),
    of_input({"Volume", "clip-z", "Clip z", "The part of the z axis that is kept.", FIELD(volume.clip[2]), {0, 1}}),
    of_input(as(kCounting | kObjects, {"Volume", "3d", "Count objects", "Take the source as one volume, and label and measure its objects in 3D.",
     FIELD(volume.has_objects)})),
    as(kFrames, {"Volume", "stack", "Stack", "The most frames stacked into a volume.", FIELD(volume.stack), {1, 4096}}),
  };
}

Table light_and_viewpoint() {
  return {
    in_form("COLOUR|FILE", {"Light", "backdrop", "Backdrop", "What lies behind a scene: a colour such as green or #00b140, transparent, or a picture's file.",
     FIELD(backdrop)}),
    {"Light", "material", "Material", "What a solid scene is made of.",
     CHOICE(light.material), {}, {"matte", "bricks", "clay", "hologram", "metal"}},
    {"Light", "palette", "Palette", "The colours that a solid scene is reduced to.",
     CHOICE(light.palette), {}, {"full", "toy", "terracotta", "cyan", "gold"}},
    {"Light", "shadows", "Shadows", "Cast shadows from the sun.", FIELD(light.shadows)},
    {"Light", "occlusion", "Occlusion", "Darken creases and corners.", FIELD(light.occlusion)},
    {"Light", "sun-azimuth", "Sun azimuth", "The sun's direction in degrees, measured as yaw is.",
     FIELD(light.sun_azimuth), {-180, 180}},
    {"Light", "sun-elevation", "Sun elevation", "The sun's height in degrees, measured as pitch is.",
     FIELD(light.sun_elevation), {-90, 90}},
    of_input({"Viewpoint", "yaw", "Yaw", "Degrees to the right of the scene's own framing.",
     FIELD(orbit.yaw), kAnyFloat}),
    of_input({"Viewpoint", "pitch", "Pitch", "Degrees above the scene's own framing.",
     FIELD(orbit.pitch), {-180, 180}}),
    of_input({"Viewpoint", "zoom", "Zoom", "Larger is nearer. At 1 the whole scene fits.",
     FIELD(orbit.zoom), kZoomLimits}),
    of_input({"Viewpoint", "pan", "Pan", "The point looked at, from the scene's centre, in units of its radius.",
     FIELD(orbit.pan), kAnyFloat}),
    as(kVideos, {"Viewpoint", "orbit", "Orbit", "Sway or turn the view. auto, or the flag alone, does what suits the scene.",
     CHOICE(swing), {}, {"off", "auto", "sway", "turn"}}),
  };
}

Table window() {
  return {
    {"Window", "ui-scale", "Interface scale", "The size of the panels and their text. 0 follows the desktop.",
     FIELD(window.scale), {0, 4}},
    {"Window", "record-size", "Size", "The size of a recording of the view. auto is its size on screen.",
     FIELD(window.record_size), {16, 8192}},
    {"Window", "drawer", "Lower panels", "Open the drawer with the table and the other lower panels.",
     FIELD(window.drawer)},
  };
}
// clang-format on

}  // namespace

std::span<const Setting> all_settings() {
  static const Table table = [] {
    Table all;
    for (const Table& part :
         {general(), input(), depth(), segments(), scenes(), light_and_viewpoint(), oct(), window()})
      all.insert(all.end(), part.begin(), part.end());
    for (Setting& setting : all)
      for (const auto& [group, roles] : kGroupRoles)
        if (setting.group == group) setting.roles = setting.roles | roles;
    return all;
  }();
  return table;
}

const Setting& setting_named(std::string_view name) {
  const auto found = std::ranges::find(all_settings(), name, &Setting::name);
  if (found == all_settings().end())
    throw Error(fmt::format("there is no setting \"{}\"; voxscope --help-all lists them", name));
  return *found;
}

std::vector<const Setting*> settings_of_input(const Settings& settings) {
  std::vector<const Setting*> found;
  for (const Setting& setting : all_settings())
    if (setting.has(Role::kOfInput)) found.push_back(&setting);
  if (settings.segments.reference_is_file()) found.push_back(&setting_named("reference"));
  if (needs_depth(settings.view)) found.push_back(&setting_named("view"));
  if (needs_depth(settings.side_view)) found.push_back(&setting_named("side-view"));
  return found;
}

int Choice::index() const {
  const int value = read_(field_);
  if (values_.empty()) return value;
  const auto found = std::ranges::find(values_, value);
  return found == values_.end() ? 0 : static_cast<int>(found - values_.begin());
}

void Choice::select(int index) const { write_(field_, values_.empty() ? index : values_[index]); }

void Setting::copy(const Settings& from, Settings& to) const {
  std::visit(
      [&]<class Field>(Field target) {
        const Field source = std::get<Field>(field(const_cast<Settings&>(from)));
        if constexpr (std::is_pointer_v<Field>) {
          *target = *source;
        } else {
          target.select(source.index());
        }
      },
      field(to));
}

bool Setting::differs(const Settings& a, const Settings& b) const {
  return std::visit(
      [&]<class Field>(Field one) {
        const Field other = std::get<Field>(field(const_cast<Settings&>(b)));
        if constexpr (std::is_pointer_v<Field>) {
          return *one != *other;
        } else {
          return one.index() != other.index();
        }
      },
      field(const_cast<Settings&>(a)));
}

}  // namespace voxscope
