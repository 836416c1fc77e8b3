#include "gpu/adapt/empty_scene.hpp"

#include "gpu/adapt/median.hpp"
#include "gpu/adapt/still_blobs.hpp"

#include <cmath>
#include <cstring>

namespace voxscope {
namespace {

constexpr std::size_t kTrialFrames = 24;
/// What is seen in less than the rest of the frames is a visitor.
constexpr double kResidentShare = 0.8;

Rect grown(Rect box, int margin) {
  return {box.left - margin, box.top - margin, box.width + 2 * margin, box.height + 2 * margin};
}

/// Sketches of some frames, at the exposure of their median.
class Clip {
 public:
  Clip(Sketchpad& pad, const std::vector<Image>& images, const Settings& settings)
      : picture(median_of(images)), pad_(pad), range_(settings.input.floats()) {
    constexpr double kMostElements = 600'000;
    side_ = static_cast<float>(
        std::ceil(std::sqrt(static_cast<double>(picture.view.size.area()) / kMostElements)));
    if (is_colour(picture.view.format)) choose_channel(spread_sample(images, 4));
    median = sketch(picture);
    for (const Image& image : images) frames.push_back(exposed(sketch(image)));
    std::vector<int> steps;
    for (const Sketch& frame : spread_sample(frames, 4))
      for (std::size_t at = 0; at < frame.values.size(); at += 37)
        steps.push_back(std::abs(frame.values[at] - median.values[at]));
    const Sketch sharp = in_full(images.front()).shrunk(side_);
    sharp_noise = sharp.noise();
    noise = greater(1.5F * quantile_of(std::move(steps)), sharp_noise * sharp.noise_left_by(blur()));
    noise = greater(noise, median.level / 2);
    allow(settings);
  }

  Sketch in_full(const Image& image) const {
    const Sketch full = sketch_of(image.view, range_, channel_);
    return is_inverted ? full.inverted() : full;
  }
  Sketch sketch(const Image& image) const {
    return pad_.filtered(in_full(image).shrunk(side_), {.blur = blur()});
  }
  bool is_luma() const { return !channel_; }
  void invert() {
    is_inverted = !is_inverted;
    median = median.inverted();
    for (Sketch& frame : frames) frame = frame.inverted();
  }
  Sketch highest() const {
    Sketch most = median;
    for (const Sketch& frame : frames) most = joined(std::move(most), frame, greater<int>);
    return most;
  }
  /// Each element's second least value, since one frame may be damaged.
  Sketch lowest() const {
    Sketch least = frames.front(), second = joined(least, least, [](int, int) { return 65535; });
    for (const Sketch& frame : std::span(frames).subspan(1)) {
      second = joined(joined(least, frame, greater<int>), second, lesser<int>);
      least = joined(std::move(least), frame, lesser<int>);
    }
    return frames.size() < 8 ? least : second;
  }
  /// How far some frames are from a background. An edge that trembles by an element is no change.
  std::vector<Sketch> changes_from(const Sketch& ground) const {
    const Sketch above = pad_.dilated(ground, side_), below = pad_.eroded(ground, side_);
    std::vector<Sketch> changes = spread_sample(frames, kTrialFrames);
    for (Sketch& change : changes)
      change = within(
          joined(joined(change, above, std::minus()), joined(below, change, std::minus()), greater<int>));
    return changes;
  }
  Sketch within(Sketch sketch) const { return joined(std::move(sketch), allowed, std::multiplies()); }

  Image picture;
  Sketch median, allowed;
  std::vector<Sketch> frames;
  float noise = 0, sharp_noise = 0;
  bool is_inverted = false;

 private:
  float blur() const { return 0.7F * side_; }

  /// Luma, unless the changes are mostly in colour.
  void choose_channel(const std::vector<Image>& images) {
    double most = 0;
    for (const std::optional<int> channel : {std::optional<int>(), {0}, {1}, {2}}) {
      const Sketch ground = sketch_of(picture.view, range_, channel);
      double energy = 0;
      for (const Image& image : images) {
        const Sketch change =
            joined(sketch_of(image.view, range_, channel), ground, distance<int>).shrunk(2 * side_);
        for (const double value : change.values) energy += value * value * value * value;
      }
      if (energy <= most) continue;
      most = channel ? energy : 8 * energy;
      channel_ = channel;
    }
  }

  Sketch exposed(Sketch frame) const {
    std::vector<float> gains;
    for (std::size_t at = 0; at < frame.values.size(); at += 37)
      gains.push_back((median.values[at] + 4 * frame.level) / (frame.values[at] + 4 * frame.level));
    const float gain = quantile_of(std::move(gains));
    for (u16& value : frame.values) value = static_cast<u16>(lesser(value * gain, 65535.0F));
    return frame;
  }

  void allow(const Settings& settings) {
    const Size2 size = picture.view.size;
    const Rect area = settings.segments.area_in(size);
    const Place& arena = settings.segments.arena;
    allowed = median;
    for (int y = 0; y < allowed.size.y; ++y) {
      for (int x = 0; x < allowed.size.x; ++x) {
        const Vec3i at = floored(Vec3f{x + 0.5F, y + 0.5F, 0} * allowed.sides);
        const int column = settings.input.mirror ? size.width - 1 - at.x : at.x;
        allowed.values[allowed.size.index_of({x, y, 0})] =
            area.contains(column, at.y) && (arena.empty() || arena.contains(column, at.y)) ? 1 : 0;
      }
    }
  }

  Sketchpad& pad_;
  Range<float> range_;
  float side_ = 1;
  std::optional<int> channel_;
};

float usual_peak(const std::vector<Sketch>& changes) {
  std::vector<u16> peaks(changes.size());
  std::ranges::transform(changes, peaks.begin(),
                         [](const Sketch& change) { return std::ranges::max(change.values); });
  return quantile_of(std::move(peaks), kResidentShare);
}

/// How much bright things move. The place that a dark one has left brightens too, but not above the floor.
double bright_motion(Sketchpad& pad, const Clip& clip, float least) {
  const float radius = lesser(clip.median.size.x, clip.median.size.y) * clip.median.unit() / 6;
  const Sketch filled = pad.eroded(pad.dilated(clip.median, radius), radius);
  std::vector<double> energies;
  for (const Sketch& frame : spread_sample(clip.frames, kTrialFrames)) {
    double& energy = energies.emplace_back();
    for (std::size_t at = 0; at < frame.values.size(); ++at) {
      const double rise = frame.values[at] - clip.median.values[at],
                   clear = greater(frame.values[at] - filled.values[at], 0);
      if (rise > least && clip.allowed.values[at] != 0) energy += clear * clear + 0.2 * rise * rise;
    }
  }
  return quantile_of(std::move(energies), kResidentShare);
}

/// Whether dark things move as well as bright ones. After a single frame, either may yet come.
bool has_both_kinds(const Clip& clip, const Sketch& ground, float least) {
  std::vector<double> bright, dark;
  const std::vector<Sketch> changes = clip.changes_from(ground),
                            frames = spread_sample(clip.frames, kTrialFrames);
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    bright.push_back(0), dark.push_back(0);
    for (std::size_t at = 0; at < ground.values.size(); ++at)
      if (const double change = changes[frame].values[at]; change > least)
        (frames[frame].values[at] > ground.values[at] ? bright : dark).back() += change * change;
  }
  return frames.size() == 1 || 3 * quantile_of(dark) > quantile_of(bright);
}

/// How many things move about, other than the legs of those that stay.
int wanderers_in(Sketchpad& pad, const std::vector<Sketch>& changes, float least,
                 const std::vector<StillBlob>& blobs) {
  std::vector<int> counts;
  for (const Sketch& change : changes) {
    std::vector<ObjectSums> movers = pad.objects(change, least, {.min_area = 4});
    std::erase_if(movers, [&](const ObjectSums& mover) {
      return std::ranges::any_of(blobs, [&](const StillBlob& blob) {
        return !blob.has_left() && 2 * blob.elements.size() > mover.voxels &&
               2 * blob.peak > peak_of(mover) && !intersection(flat_box(mover), grown(blob.box, 2)).empty();
      });
    });
    const u64 largest = movers.empty() ? 0 : std::ranges::max(movers, {}, &ObjectSums::voxels).voxels;
    counts.push_back(static_cast<int>(
        std::ranges::count_if(movers, [&](const ObjectSums& mover) { return 7 * mover.voxels > largest; })));
  }
  return quantile_of(std::move(counts), kResidentShare);
}

/// Changes the median picture, an element's block of pixels at a time.
class Retoucher {
 public:
  Retoucher(Sketchpad& pad, const Clip& clip)
      : pad_(pad), clip_(clip), picture_(copy_of(clip.picture.view)) {}
  const Image& picture() const { return picture_; }

  /// Where something has left, takes the frame that is most like the empty scene.
  void uncover(const std::vector<Image>& images, const StillScene& scene, float least) {
    const Sketch& empty = scene.empty;
    const float thin = 2 * empty.unit();
    // A long edge is uncovered when it sways or the camera is knocked, whole or in slivers.
    Sketch gone = pieces_of(joined(clip_.median, empty, std::minus()), least, false);
    const Sketch slivers = joined(pieces_of(joined(clip_.median, scene.floor, std::minus()), least, true),
                                  pad_.dilated(pad_.eroded(gone, thin), 2 * thin), std::minus());
    gone = joined(std::move(gone), slivers, std::minus());
    each_marked(pad_.dilated(gone, 2 * gone.unit()), [&](Vec3i at) {
      const auto best = std::ranges::min_element(clip_.frames, {}, [&](const Sketch& frame) {
        return std::abs(frame(at.x, at.y) - empty(at.x, at.y));
      });
      copy_block(images[best - clip_.frames.begin()].view, at, at);
    });
  }

  /// Widens the wires, rims and walls that were seen to sway, and gives the elements that this covers.
  Sketch widen_restless(const Sketch& ground, const Sketch& floor, float least) {
    const float reach = greater(lesser(floor.size.x, floor.size.y) / 80.0F, 2.0F) * floor.unit();
    Sketch marks = pieces_of(joined(ground, floor, std::minus()), least, true);
    // What sways also leaves its place, which a wall that animals pass does not.
    marks = joined(marks, joined(ground, clip_.lowest(), std::minus()),
                   [&](int is_long, int fall) { return fall > least ? is_long : 0; });
    const Sketch stirred = pad_.dilated(joined(clip_.highest(), ground, std::minus()), 2 * floor.unit());
    marks = joined(pad_.dilated(marks, reach), stirred,
                   [&](int is_near, int rise) { return rise > least ? is_near : 0; });
    const Sketch full = clip_.in_full(clip_.picture);
    const Vec3i block = floor.sides.as<int>();
    each_marked(marks, [&](Vec3i at) {
      Vec3i best = at * block;
      for (int step = -static_cast<int>(reach); step <= static_cast<int>(reach); ++step)
        for (const Vec3i other : {at * block + Vec3i{step, 0, 0}, at * block + Vec3i{0, step, 0}})
          if (full.size.contains(other) && full(other.x, other.y) > full(best.x, best.y)) best = other;
      for (int pixel = 0; pixel < block.x * block.y; ++pixel)
        copy_pixel(clip_.picture.view, best, at * block + Vec3i{pixel % block.x, pixel / block.x, 0});
    });
    return marks;
  }

  /// Covers blobs with whatever beside them is most like their floor.
  void paint_out(const std::vector<const StillBlob*>& blobs, const Sketch& floor) {
    Sketch marks = joined(floor, floor, std::minus());
    for (const StillBlob* blob : blobs)
      for (const u32 at : blob->elements) marks.values[at] = 1;
    marks = pad_.dilated(
        marks, (2 + std::sqrt(static_cast<float>(blobs.front()->elements.size())) / 10) * marks.unit());
    each_marked(marks, [&](Vec3i at) {
      std::pair<int, Vec3i> best{INT32_MAX, at};
      for (const Vec3i step : {Vec3i{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}}) {
        Vec3i end = at;
        while (marks.size.contains(end) && marks(end.x, end.y) != 0) end = end + step;
        if (!marks.size.contains(end)) continue;
        if (const int error = std::abs(clip_.median(end.x, end.y) - floor(at.x, at.y)); error < best.first)
          best = {error, end};
      }
      copy_block(picture_.view, best.second, at);
    });
  }

 private:
  template <class Visit>
  static void each_marked(const Sketch& marks, const Visit& visit) {
    for (int y = 0; y < marks.size.y; ++y)
      for (int x = 0; x < marks.size.x; ++x)
        if (marks(x, y) != 0) visit(Vec3i{x, y, 0});
  }

  /// Marks the pieces that reach over half of the picture, or those that do not.
  Sketch pieces_of(Sketch heights, float least, bool are_long) {
    const std::vector<ObjectSums> pieces = pad_.objects(heights, least);
    std::ranges::transform(pad_.labels(), heights.values.begin(), [&](u32 label) {
      const Rect box = label != 0 ? flat_box(pieces[label - 1]) : Rect{};
      return label != 0 &&
                     (2 * greater(box.width, box.height) > lesser(heights.size.x, heights.size.y)) == are_long
                 ? 1
                 : 0;
    });
    return heights;
  }

  void copy_pixel(const FrameView& source, Vec3i from, Vec3i to) {
    const std::size_t bytes = bytes_per_pixel(source.format);
    auto* const pixels = const_cast<std::byte*>(picture_.view.data);  // The copy is this one's own.
    std::memmove(pixels + to.y * picture_.view.pitch + to.x * bytes,
                 source.data + from.y * source.pitch + from.x * bytes, bytes);
  }

  void copy_block(const FrameView& source, Vec3i from, Vec3i to) {
    const Vec3i block = clip_.median.sides.as<int>();
    for (int pixel = 0; pixel < block.x * block.y; ++pixel) {
      const Vec3i offset{pixel % block.x, pixel / block.x, 0};
      copy_pixel(source, from * block + offset, to * block + offset);
    }
  }

  Sketchpad& pad_;
  const Clip& clip_;
  Image picture_;
};

/// Into how many like parts a blob splits, as a huddle does.
int parts_of(Sketchpad& pad, const StillBlob& blob, const Sketch& like) {
  Sketch mask{{blob.box.width + 2, blob.box.height + 2}};
  mask.values.resize(mask.size.count());
  for (const u32 at : blob.elements)
    mask.values[mask.size.index_of({static_cast<int>(at % like.size.x) - blob.box.left + 1,
                                    static_cast<int>(at / like.size.x) - blob.box.top + 1, 0})] = 1;
  const double dip = greater(std::sqrt(static_cast<double>(blob.elements.size())) / 20, 0.7);
  const std::vector<ObjectSums> parts = pad.objects(mask, 1, {.split = Watershed::readiness_for(dip)});
  const u64 largest = std::ranges::max(parts, {}, &ObjectSums::voxels).voxels;
  return static_cast<int>(
      std::ranges::count_if(parts, [&](const ObjectSums& part) { return 2 * part.voxels > largest; }));
}

/// Those that make up the number of animals. Without a number, and with nothing else, all that are alike.
std::vector<const StillBlob*> resting_animals(Sketchpad& pad, const StillScene& scene, int animals,
                                              int wanderers, float least_peak) {
  std::vector<const StillBlob*> resting;
  int huddled = wanderers;
  for (const StillBlob& blob : scene.blobs) {
    // Beside a much larger one it is a leg. Animals that touch are one blob, which dirt must not make up for.
    const bool is_minor = std::ranges::any_of(resting, [&](const StillBlob* other) {
      const bool is_near =
          !intersection(blob.box, grown(other->box, greater(other->box.width, other->box.height) / 2))
               .empty();
      return (is_near || huddled >= animals ? 4 : 30) * blob.elements.size() < other->elements.size() ||
             2 * blob.peak < other->peak;
    });
    if (blob.has_left() || blob.peak < least_peak || is_minor) continue;
    if (animals > 0 ? wanderers + std::ssize(resting) >= animals
                    : wanderers > 0 || 4 * blob.likeness < scene.blobs.front().likeness)
      break;
    resting.push_back(&blob);
    huddled += parts_of(pad, blob, scene.floor);
  }
  return resting;
}

}  // namespace

EmptyScene empty_scene(Sketchpad& pad, const std::vector<Image>& frames, const Settings& settings) {
  Clip clip(pad, frames, settings);
  const float above_noise = 8 * clip.noise;
  const auto best_of = [](const StillScene& scene) {
    return scene.blobs.empty() ? StillBlob{} : scene.blobs.front();
  };

  // Whether the animals are dark: by what moves, or else by what looks most like one.
  StillScene scene = still_scene(pad, clip.median, clip.lowest(), clip.allowed, above_noise);
  const float change = usual_peak(clip.changes_from(clip.median));
  const double bright = bright_motion(pad, clip, change / 3);
  clip.invert();
  StillScene dark = still_scene(pad, clip.median, clip.lowest(), clip.allowed, above_noise);
  // Compression makes strong edges flicker.
  const float least = greater(above_noise, 0.15F * greater(best_of(scene).peak, best_of(dark).peak));
  const bool is_dark = change > least ? bright_motion(pad, clip, change / 3) > bright
                                      : best_of(dark).likeness > best_of(scene).likeness;
  is_dark ? void(scene = std::move(dark)) : clip.invert();

  Retoucher retoucher(pad, clip);
  retoucher.uncover(frames, scene, greater(least, change / 5));
  const Sketch ground = clip.sketch(retoucher.picture());
  const bool is_one_sided = settings.segments.mode == SegmentMode::Threshold && clip.is_luma() &&
                            !has_both_kinds(clip, ground, least);
  if (is_one_sided)
    clip.allowed = joined(clip.allowed, retoucher.widen_restless(ground, scene.floor, least), std::minus());
  const std::vector<Sketch> changes = clip.changes_from(ground);
  const float contrast = usual_peak(changes);
  const int wanderers = wanderers_in(pad, changes, greater(least, contrast / 3), scene.blobs);
  const auto resting =
      resting_animals(pad, scene, settings.segments.animals, wanderers, wanderers > 0 ? 0.4F * contrast : 0);
  if (!resting.empty()) retoucher.paint_out(resting, scene.floor);

  EmptyScene found{
      .picture = retoucher.picture(),
      .are_dark = is_one_sided && is_dark,
      .are_bright = is_one_sided && !is_dark,
      .differences = spread_sample(clip.frames, kTrialFrames),
      .noise = clip.sharp_noise,
      .least_contrast = least,
      .brightness = 1.0F * quantile_of((is_dark ? clip.median.inverted() : clip.median).values, 0.9)};
  const Sketch empty = clip.sketch(found.picture);
  for (Sketch& frame : found.differences)
    frame = clip.within(joined(
        frame, empty, [&](int value, int own) { return is_one_sided ? value - own : distance(value, own); }));
  for (const StillBlob* blob : resting) {
    const Rect box = blob->box;
    const Vec3i at =
        floored(Vec3f{box.left + box.width / 2.0F, box.top + box.height / 2.0F, 0} * empty.sides);
    found.still.push_back({settings.input.mirror ? found.picture.view.size.width - 1 - at.x : at.x, at.y});
  }
  return found;
}

}  // namespace voxscope
