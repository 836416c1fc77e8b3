#pragma once

#include <optional>

#include "core/settings/settings.hpp"

// What a window asks of the pipeline beyond the settings, and the answers.

namespace voxscope {

/// What the user has selected or points at. Every view marks it.
struct Highlight {
  u32 segment = 0;              ///< A label. 0: none.
  u32 track = 0;                ///< Or an object of a volume.
  std::optional<Vec3i> colour;  ///< In the colours scene's space: its bin, and that bin's pixels.
  bool operator==(const Highlight&) const = default;
};

/// A 2D view. The default shows the frame pixel for pixel, with no marks.
struct PictureRequest {
  View view = View::Frame;
  Vec2f origin;     ///< The frame position of the picture's top left corner; pixel edges are whole numbers.
  float scale = 1;  ///< Frame pixels a picture pixel. Outside the frame the picture is transparent.
  bool outlines = false;
  Highlight highlight;
  float stretch = 1;  ///< How many times taller than wide a frame's pixel is drawn.
  Vec3i crosshair;  ///< For a volume, whose frame is its SliceLayout: the voxel that the slices pass through.
  bool landmarks = false;
  bool operator==(const PictureRequest&) const = default;

  /// The same part of `shown`, with the marks that the settings ask for.
  PictureRequest of(View shown, const Settings& settings) const {
    return {shown, origin, scale, settings.outlines, highlight, stretch, crosshair, settings.draws_landmarks};
  }
};

/// One pixel of the labeled picture.
struct PixelProbe {
  Vec3i value;  ///< Red, green and blue as stored.
  Rgba shown{};
  u32 segment = 0;
  std::optional<Vec3f> position;  ///< In metres, if it has a distance.
  std::optional<float> decibels;  ///< After OCT.
};

/// What a ray through the 3D view meets. Each scene fills what it knows.
struct ScenePick {
  Vec3i voxel;
  std::optional<Vec2i> pixel;            ///< The frame's pixel.
  std::optional<Vec3i> colour;           ///< A bin's centre, in the colours scene's space.
  u32 track = 0;                         ///< Or a volume's object. 0: none.
  std::optional<float> value;            ///< As stored.
  std::optional<Vec3<double>> position;  ///< In metres, or in a volume's own space and unit.
};

/// Curves that OCT settings name by file, one value a sample. Empty: not in use.
struct OctCurves {
  std::vector<float> background, resample, dispersion;
  bool operator==(const OctCurves&) const = default;
};

/// One line of an OCT frame, before and after reconstruction.
struct OctLine {
  std::vector<float> spectrum, depth_db;
};

/// The world takes frames from when it is first shown or started, whatever the view, until it is ended. `End`
/// and `Reset` set its scan aside, and `Restore` exchanges that for the present one.
enum class ScanOrder { Start, Pause, Resume, End, Reset, Restore };

}  // namespace voxscope
