#include "app/engine/adapter.hpp"

#include "core/base/text.hpp"
#include "gpu/image/host_copy.hpp"
#include "gpu/image/planes.hpp"
#include "gpu/segment/modes.hpp"

#include <fmt/core.h>

namespace voxscope {
namespace {

/// Those of the settings that a look depends on, so that moving any other costs nothing.
Settings basis_of(const Settings& settings) {
  const SegmentSettings& segments = settings.segments;
  Settings basis{.input = {.float_range = settings.input.float_range},
                 .measure = {.pixel_size = settings.measure.pixel_size}};
  basis.segments.reference = segments.reference;
  if (seeks_empty_scene(settings)) {
    basis.segments.mode = segments.mode;
    basis.input.mirror = settings.input.mirror;
    basis.segments.roi = segments.roi;
    basis.segments.arena = segments.arena;
    basis.segments.animals = segments.animals;
  }
  basis.segments.contrast.dark = segments.contrast.dark;
  if (segments.contrast.band_pass) basis.segments.contrast.band_pass.emplace();
  return basis;
}

Sketch objects_in(const Image& frame, const Settings& settings, const Image& reference) {
  const Range<float> floats = settings.input.floats();
  Sketch sketch = sketch_of(frame.view, floats);
  const bool is_dark = settings.segments.contrast.dark;
  if (!reference || reference.view.size != frame.view.size) return is_dark ? sketch.inverted() : sketch;
  return joined(std::move(sketch), sketch_of(reference.view, floats),
                [&](int value, int ground) { return is_dark ? ground - value : distance(value, ground); });
}

/// The first, as without a preview, unless the others gainsay it.
ObjectScale usual_scale(std::vector<ObjectScale> scales) {
  const ObjectScale first = scales.front();
  std::erase_if(scales, [](const ObjectScale& scale) { return !scale.is_seen; });
  if (scales.empty()) return first;
  std::ranges::sort(scales, {}, &ObjectScale::diameter);
  const ObjectScale& middle = scales[scales.size() / 2];
  return first.is_seen && std::abs(first.diameter / middle.diameter - 1) < 0.2F ? first : middle;
}

}  // namespace

bool seeks_empty_scene(const Settings& settings) {
  return settings.segments.reference == "auto" && !settings.oct.enabled && !settings.volume.has_objects &&
         info_of(settings.segments.mode).reads("reference");
}

bool seeks_sizes(const Settings& settings) {
  return (settings.segments.mode == SegmentMode::Threshold || settings.volume.has_objects) &&
         std::ranges::any_of(all_settings(),
                             [&](const Setting& setting) { return setting.is_auto(settings); });
}

std::string found_flags(const Settings& asked, const Settings& found) {
  std::string flags;
  for (const Setting& setting : all_settings()) {
    if (!setting.differs(asked, found) || setting.name == "dark" ||
        (setting.name == "float-range" && found.input.float_range == kUnitRange))
      continue;
    for (const std::string& word : setting.flags(found)) flags += (flags.empty() ? "" : " ") + word;
  }
  return flags;
}

void Adapter::start(Footage footage) {
  footage_ = std::move(footage);
  floats_ = footage_.floats;
  seen_.clear();
  volume_.reset();
  layout_ = {};
  has_told_sizes_ = false;
  sight_ = new_stamp();
}

void Adapter::see(std::shared_ptr<const Volume> volume) {
  if (footage_.is_series && volume_ && choice_.diameter > 0) return;
  volume_ = std::move(volume);
  layout_ = {};
  sight_ = new_stamp();
}

bool Adapter::see(const FrameSet& frames, const Settings& asked, bool is_next) {
  constexpr i64 kLiveRest = 32;  // Frames between looks, where one may be wanted for each.
  const FrameView& view = frames.colour.view;
  const bool is_new_run = std::exchange(epoch_, frames.id.epoch) != frames.id.epoch;
  const bool is_new = is_new_run || view.size != layout_.size || view.format != layout_.format;
  layout_ = {.size = view.size, .format = view.format};
  if (std::exchange(volume_, nullptr)) sight_ = new_stamp();
  if (is_new_run) floats_ = footage_.floats;
  const bool takes_floats =
      is_float(view.format) && !asked.input.float_range && !asked.oct.enabled && floats_ == FloatValues{};
  if (takes_floats) floats_.add(on_host(frames.colour).view);
  if (!footage_.frames.empty() || asked.oct.enabled || !(seeks_sizes(asked) || seeks_empty_scene(asked))) {
    seen_.clear();
    return is_new || takes_floats;
  }

  if (!is_next && !is_new && !seen_.empty()) return takes_floats;
  const bool is_blind = !seeks_empty_scene(asked) && choice_.stamp != 0 && choice_.diameter == 0;
  ++frames_since_;
  Image plain;
  if (asked.segments.reference.empty()) {
    plain = on_host(frames.colour);
    const std::vector<double> earlier = std::exchange(signature_, signature_of(plain.view));
    has_new_scene_ = has_new_scene_ || !show_one_scene(earlier, signature_);
  }
  const bool is_due =
      (has_new_scene_ || is_blind) && (frames_since_ >= kLiveRest || (has_new_scene_ && !footage_.is_live));
  if (!is_new && !is_due && !seen_.empty()) return takes_floats;
  seen_ = {copy_of((plain ? plain : on_host(frames.colour)).view)};
  file_ = frames.provenance ? frames.provenance->file + ": " : "";
  has_new_scene_ = false;
  frames_since_ = 0;
  sight_ = new_stamp();
  return true;
}

void Adapter::suit_floats(Settings& settings) {
  InputSettings& input = settings.input;
  if (input.float_range) return;
  // A stack keeps the frames' own values.
  const bool applies = is_float(layout_.format) && !settings.oct.enabled && settings.view != View::Volume;
  const InputSettings suited = (applies ? floats_ : FloatValues{}).suited_input();
  const Settings asked = settings;
  input.float_range = suited.float_range;
  if (input.white_level == 0) input.white_level = suited.white_level;
  if (suited.float_range == kUnitRange ||
      std::exchange(told_floats_, suited.float_range) == suited.float_range)
    return;
  const auto [low, high] = suited.float_range->as<double>();
  news_.push_back(remark("auto",
                         fmt::format("chose {} for values from {} to {}", found_flags(asked, settings),
                                     floats_.range.low, floats_.range.high),
                         low == 0 && high == 65535
                             ? "--range and the means keep their units"
                             : fmt::format("--range and the means count from {:.6g} in steps of {:.3g}", low,
                                           (high - low) / 65535)));
}

Adapter::Choice Adapter::look(const std::vector<Image>& frames, const Volume* volume,
                              const Settings& settings, const Image& reference) {
  const SegmentSettings& segments = settings.segments;
  ObjectKind kind{.are_spots = segments.contrast.band_pass.has_value()};
  std::vector<ObjectScale> scales;
  float slice_step = 0;
  if (volume != nullptr) {
    kind.size = volume->size;
    const Volume header = volume->header(settings.measure.pixel_size);
    Sketch sketch = sketch_of(*volume, proportions_of(header.spacing, kind.size));
    if (header.unit.empty() && !header.space && header.spacing == thrice(1.0F) && kind.size.z > 1) {
      constexpr float kClearlyThick = 1.4F;
      if (const float step = slice_step_of(sketch); step >= kClearlyThick) slice_step = sketch.sides.z = step;
    }
    kind.sides = sketch.sides;
    scales = {scale_of(segments.contrast.dark ? sketch.inverted() : sketch, kind.are_spots)};
  } else if (seeks_empty_scene(settings) && !reference) {
    Sketchpad pad;
    const EmptyScene scene = empty_scene(pad, frames, settings);
    const AnimalSizes animals = animal_sizes(pad, scene, segments.animals);
    return {animals.sizes, animals.diameter, scene.picture, scene.still};
  } else {
    kind.size = extent_of(frames.front().view.size);
    kind.are_movers = !segments.reference.empty();
    for (const Image& frame : spread_sample(frames, 5))
      scales.push_back(
          scale_of(objects_in(frame, settings, reference || !kind.are_movers ? reference : frames.front()),
                   kind.are_spots));
  }
  const ObjectScale scale = usual_scale(std::move(scales));
  Choice choice{sizes_for(scale, kind), scale.is_seen ? scale.diameter : 0, {}, {}, slice_step};
  // A difference has lost half of its noise, and may be of a frame from itself.
  if (kind.are_movers) choice.sizes.range.reset();
  return choice;
}

void Adapter::renew_choice(const Settings& settings, const Image& reference) {
  wanted_ = inputs_.of(sight_, basis_of(settings), reference.owner);
  if (is_ready(looking_))
    if (Stamped<Choice> late = looking_.get(); late.stamp == wanted_) choice_ = std::move(late);
  if (!is_looking()) return;
  const auto choose = [frames = samples(), volume = volume_, settings, reference, stamp = wanted_] {
    return Stamped<Choice>{look(frames, volume.get(), settings, reference), stamp};
  };
  if (!looks_in_background_ || volume_ || reference || !seeks_empty_scene(settings)) {
    choice_ = choose();
  } else if (!looking_.valid()) {  // One at a time, however fast the settings change.
    looking_ = std::async(std::launch::async, choose);
  }
}

Adapter::Adapted Adapter::adapt(const Settings& asked, const Image& reference) {
  Adapted adapted{asked};
  Settings& found = adapted.settings;
  suit_floats(found);
  const Settings before = found;
  const bool has_input = volume_ ? asked.volume.has_objects
                                 : !samples().empty() && !layout_.size.empty() && !asked.oct.enabled &&
                                       !asked.volume.has_objects;
  wanted_ = 0;
  if (has_input && (seeks_sizes(asked) || seeks_empty_scene(asked))) renew_choice(found, reference);
  const bool looks = wanted_ != 0 && !is_looking();
  const Stamped<Choice> choice = looks ? choice_ : Stamped<Choice>{{sizes_for({}, {})}};
  adapted.reference = choice.reference;
  // Only the threshold and the empty scene tell what an object is. Elsewhere the steps are left out.
  const Settings sizes{.segments = seeks_sizes(asked) || choice.reference ? choice.sizes : SegmentSettings{}};
  for (const Setting& setting : all_settings())
    if (setting.is_auto(asked)) setting.copy(sizes, found);
  ContrastSettings& contrast = found.segments.contrast;
  contrast.dark = contrast.dark || choice.sizes.contrast.dark;
  contrast.only_brighter = choice.sizes.contrast.only_brighter;
  if (choice.slice_step > 0) found.measure.pixel_size = {{1, 1, as_written(choice.slice_step)}, "px"};
  const bool is_from_ground = choice.reference || contrast.flatten > 0 || contrast.band_pass;
  if (!asked.segments.range && is_from_ground && asked.segments.mode == SegmentMode::Threshold)
    found.segments.range = sizes.segments.range;
  if (looks && std::exchange(told_, choice.stamp) != choice.stamp) tell(choice, before, found);
  return adapted;
}

void Adapter::tell(const Choice& choice, const Settings& asked, const Settings& found) {
  constexpr std::size_t kMostKept = 100'000;
  const std::string flags = found_flags(asked, found);
  if (choice.diameter == 0) {
    const bool awaits_objects = footage_.frames.empty() && !asked.segments.reference.empty() && file_.empty();
    if (!awaits_objects)
      news_.push_back(warning("auto",
                              (volume_ || !footage_.frames.empty() ? "" : file_) +
                                  "nothing stands out from the noise, so no sizes could be found",
                              "if there are objects, check --dark, or give numbers in place of auto"));
  } else if (footage_.is_batch && !volume_) {
    if (batch_.size() < kMostKept) batch_.emplace_back(choice.diameter, flags);
  } else if (!flags.empty() && !std::exchange(has_told_sizes_, true)) {
    news_.push_back(
        remark("auto", fmt::format("chose {} for objects about {:.0f} pixels across", flags, choice.diameter),
               "give these flags to pin them"));
  }
  if (choice.still.empty()) return;
  std::string places;
  for (const Vec2i place : choice.still)
    places += fmt::format("{}{},{}", places.empty() ? "" : " and ", place.x, place.y);
  const bool is_guess = samples().size() == 1;
  news_.push_back((is_guess ? warning : remark)(
      "auto",
      fmt::format("what {} at {} is taken for an animal by its contrast",
                  is_guess ? "the first frame shows" : "never moves", places),
      is_guess ? "if the scene is empty, give --reference first or press B in the window"
               : "if it is none, give --arena or --reference median"));
}

std::optional<Problem> Adapter::summary() const {
  if (batch_.empty()) return std::nullopt;
  const auto [diameter, flags] = quantile_of(batch_);
  const auto [least, most] = std::ranges::minmax(batch_);
  if (flags.empty()) return std::nullopt;
  const std::string chosen = fmt::format("chose {} for objects about {:.0f} pixels across", flags, diameter);
  if (least.second == most.second) return remark("auto", chosen, "give these flags to pin them");
  return remark("auto",
                fmt::format("{}, and other sizes for pictures whose objects measure {:.0f} to {:.0f}", chosen,
                            least.first, most.first),
                "give these flags to treat all pictures alike");
}

}  // namespace voxscope
