#include "gpu/frame/current_frame.hpp"

#include <fmt/format.h>
#include <bit>

#include "core/results/known_people.hpp"
#include "gpu/segment/modes.hpp"

namespace voxscope {

void CurrentFrame::show(const Input& input) {
  if (input.moment.stamp == input_.moment.stamp) return;
  check_images(input.frames);
  uploaded_ = input.volume ? DeviceFrameSet{} : uploads_.on_device(input.frames, input.moment);
  input_ = input;
  tracks_.reset();
  segmenter_.modes().next_frame();
  depth_providers_.next_frame();
  if (!mode_of(settings(), input_.frames).seeks_people && !settings().draws_landmarks) people_stage_.reset();
  invalidate();
}

void CurrentFrame::set_frugal(bool frugal) {
  if (std::exchange(frugal_, frugal) != frugal) invalidate();
}

void CurrentFrame::abandon() {
  segmenter_.modes().clear();
  people_stage_.reset();
  invalidate();
}

Moment CurrentFrame::moment() const {
  Moment moment = input_.moment;
  moment.time_s = input_.frames.time_s;
  if (frugal_) moment.reach = 0;
  return moment;
}

const DeviceFrame& CurrentFrame::colour() const {
  if (input_.volume) throw Error("this needs a frame; a volume has only the 3D view, --view volume");
  if (uploaded_.colour.size.empty()) throw Error("there is no frame to work on yet");
  return uploaded_.colour;
}

const DeviceFrame& CurrentFrame::spectra() const {
  if (!is_colour(colour().format)) return colour();
  throw Error(
      "OCT needs one value a sample, but these frames are in colour; give a grey source or --raw WxH:u16");
}

const Stamped<CameraModel>& CurrentFrame::camera() {
  const FrameSet& frames = input_.frames;
  const Size2 size = colour().size;
  const bool mirror = settings().input.mirror;
  return camera_.get(camera_use(frames, settings()), settings().depth, mirror, assets().calibration,
                     frames.camera, [&] {
                       CameraModel model = camera_of(frames, settings(), assets().calibration.get());
                       if (mirror) model.pinhole = model.pinhole.mirrored(size.width);
                       return model;
                     });
}

const Stamped<DeviceFrameSet>& CurrentFrame::images() {
  const CameraModel& model = camera();
  const FrameSet& frames = input_.frames;
  const auto& remaps = model.remaps;
  const bool blends = frames.depth || frames.right || !has_depth();
  const float units = model.depth_sensor ? units_per_metre(frames, settings().depth, model) : 0;
  return images_.get(stamp_, remaps, blends, model.depth_sensor, units, [&] {
    DeviceFrameSet corrected{rectifiers_[0].run(colour(), remaps[0], blends)};
    if (model.depth_sensor) {
      const Size2 size = colour().size;
      const Pinhole pinhole = settings().input.mirror ? model.pinhole.mirrored(size.width) : model.pinhole;
      corrected.depth = registration_.run(rectifiers_[1].run(uploaded_.depth, remaps[1], false), units,
                                          *model.depth_sensor, {size, pinhole, margins().unmirrored()});
    } else if (frames.depth) {
      corrected.depth = rectifiers_[1].run(uploaded_.depth, remaps[0], false);
    } else {
      corrected.right = rectifiers_[1].run(uploaded_.right, remaps[1], true);
    }
    return corrected;
  });
}

Margins CurrentFrame::margins(int eye) {
  if (settings().oct.enabled) return {};
  return {rectifiers_.at(eye).places(camera().remaps.at(eye)), settings().input.mirror};
}

const Stamped<FramePlanes>& CurrentFrame::planes() {
  const InputSettings& input = settings().input;
  const OctSettings& oct = settings().oct;
  return planes_.get(images().stamp, input, oct, assets().curves, [&] {
    const DeviceFrame& frame = images().colour;
    FramePlanes made{&channels_, {}, layout_of(input_.frames.colour.view, input.mirror, oct.enabled)};
    if (oct.enabled) {
      made.floats =
          with_spectra([&](auto samples) { return oct_.reconstruct(samples, oct, assets().curves); });
      channels_.split_decibels(made.floats, oct.db_range, input.mirror);
    } else {
      if (is_float(frame.format)) made.floats = frame.samples<float>();
      channels_.split(frame, input);
    }
    return made;
  });
}

const Stamped<FramePlanes>& CurrentFrame::partner_planes() {
  const InputSettings& input = settings().input;
  return partner_planes_.get(images().stamp, input, [&] {
    const DeviceFrame& image = input_.frames.depth ? images().depth : images().right;
    if (!partner_channels_) partner_channels_.emplace(device_);
    partner_channels_->split(image, input);
    return FramePlanes{&*partner_channels_, {}, {image.size, image.format, input.mirror}};
  });
}

const Channels* CurrentFrame::reference() {
  if (!assets().reference || !mode_of(settings(), input_.frames).reads("reference")) return nullptr;
  const FrameView& view = assets().reference.view;
  const DeviceFrame& frame = colour();
  if (settings().oct.enabled) throw Error("--reference is for pictures; for spectra, give --background");
  if (view.size != frame.size || is_eight_bit(view.format) != is_eight_bit(frame.format) ||
      is_float(view.format) != is_float(frame.format)) {
    throw Error(
        fmt::format("the reference is {}x{} {} and the frame {}x{} {}; they must be of one size and depth",
                    view.size.width, view.size.height, name_of(view.format), frame.size.width,
                    frame.size.height, name_of(frame.format)));
  }
  const auto split = [&] {
    const DeviceView<std::byte> rows = resize_for_frame(device_, reference_bytes_, view.size, view.format);
    copy(device_, rows, HostView<const std::byte>{view.data, rows.extent, view.pitch});
    device_.synchronise();
    if (!reference_channels_) reference_channels_.emplace(device_);
    reference_channels_->split(
        rectifiers_[2].run({reference_bytes_.view(), view.size, view.format}, camera().remaps[0], true),
        settings().input);
    return FramePlanes{&*reference_channels_};
  };
  return reference_.get(assets().reference.owner, settings().input, camera().stamp, split).channels;
}

const Stamped<FramePlanes>& CurrentFrame::depth_planes() {
  return input_.frames.depth && has_depth() ? partner_planes() : planes();
}

const Stamped<DepthMap>& CurrentFrame::depth() {
  const Stamped<FramePlanes>& picture = planes();
  if (!has_depth()) {
    throw Error(
        "this view needs distances, and the source has none; add --depth SOURCE, --stereo or --right SOURCE, "
        "or try demo:room");
  }
  return depth_.get(picture.stamp, camera().stamp, [&] {
    const MakeDepthProvider make = depth_provider_for(input_.frames);
    return depth_providers_.use(make, [&] { return make(device_); })
        .find(*this, {camera(), settings().depth.range, settings().input.mirror});
  });
}

const Stamped<DepthSurvey>& CurrentFrame::depth_survey() {
  return survey_.get(depth().stamp, [&] { return depth_stage_.survey(depth()); });
}

PeopleStage& CurrentFrame::people_stage() {
  const std::shared_ptr<const Models> models = assets().models ? assets().models : load_models();
  if (!people_stage_ || !people_stage_->uses(*models)) people_stage_.emplace(device_, models);
  return *people_stage_;
}

bool CurrentFrame::seeks_people() const {
  const ModeInfo& mode = mode_of(settings(), input_.frames);
  return mode.is_of_people || (mode.seeks_people && (assets().models || input_.frames.people));
}

const Stamped<People>& CurrentFrame::people(Landmarks wanted) {
  const Stamped<FramePlanes>& picture = planes();
  if (const KnownPeople* known = input_.frames.people.get(); known != nullptr && !camera().remaps[0]) {
    return known_people_.get(picture.stamp, [&] {
      const KnownPeople shown = picture.layout.mirror ? known->mirrored() : *known;
      upload(device_, known_keys_, shown.keys.view());
      return People{shown.slots, known_keys_.view()};
    });
  }
  const PeopleStage::Picture shown{picture.channels->shown(), picture.layout, moment()};
  const auto& poses = poses_.get(picture.stamp, assets().models, [&] {
    device_.launches().use_lane(Lane::Both);
    return people_stage().find(shown);
  });
  if (wanted == Landmarks::Pose) return poses;
  const auto& hands = hands_.get(poses.stamp, [&] { return people_stage().add_hands(shown, poses); });
  if (wanted == Landmarks::PoseAndHands) return hands;
  return faces_.get(hands.stamp, [&] { return people_stage().add_faces(shown, hands); });
}

const Stamped<Segmentation>& CurrentFrame::segments(Lane lane) {
  const Stamped<FramePlanes>& picture = planes();
  const Stamped<DepthMap> distances = has_depth() ? depth() : Stamped<DepthMap>{};
  const Channels* const ground = reference();
  const ModeInfo& mode = mode_of(settings(), input_.frames);
  const bool has_depth_range = has_depth() && settings().depth.range;
  const Stamped<People>* const persons =
      seeks_people() && (mode.is_of_people || !has_depth_range) ? &people() : nullptr;
  device_.launches().use_lane(lane);
  const auto segment = [&] {
    Segmentation found = segmenter_.run({.channels = *picture.channels,
                                         .settings = settings().segments,
                                         .layout = picture.layout,
                                         .moment = moment(),
                                         .background = assets().background,
                                         .people = persons,
                                         .depth = distances,
                                         .has_depth_range = has_depth_range,
                                         .margins = margins(),
                                         .reference = ground,
                                         .masks = uploaded_.masks.samples<u32>(),
                                         .details = settings().measure.details});
    found.camera = camera();
    return found;
  };
  return segments_.get(picture.stamp, camera().stamp, persons != nullptr ? persons->stamp : 0, has_depth(),
                       settings().segments, settings().measure.details, assets().background, segment);
}

void CurrentFrame::keep_up_segments() {
  if (mode_of(settings(), input_.frames).has_history) segments();
}

const Stamped<DeviceView<const u32>>& CurrentFrame::tracks() {
  return device_tracks_.get(tracks_, [&]() -> DeviceView<const u32> {
    const int count = tracks_ ? static_cast<int>(tracks_->numbers.size()) : 0;
    if (count == 0) return {};
    if (count > track_numbers_.extent().x)
      track_numbers_.resize(Size3{static_cast<int>(std::bit_ceil(tracks_->numbers.size()))});
    const DeviceView<u32> numbers = track_numbers_.view().crop({0, 0, count, 1});
    copy(device_, numbers, packed(tracks_->numbers.data(), {count}));
    device_.synchronise();
    return numbers;
  });
}

DeviceView<const float> CurrentFrame::mean_spectrum() {
  return with_spectra([&](auto samples) { return oct_.mean_spectrum(samples); });
}

}  // namespace voxscope
