#pragma once

#include <optional>

#include "core/base/cached.hpp"
#include "core/camera/depth_input.hpp"
#include "core/results/tracks.hpp"
#include "gpu/depth/rectifier.hpp"
#include "gpu/depth/registration.hpp"
#include "gpu/frame/assets.hpp"
#include "gpu/frame/depth_providers.hpp"
#include "gpu/frame/input.hpp"
#include "gpu/frame/uploads.hpp"
#include "gpu/oct/oct_stage.hpp"
#include "gpu/people/people_stage.hpp"
#include "gpu/segment/segmenter.hpp"

namespace voxscope {

/// The labeled picture: the frame, or with OCT its depth image.
struct FramePlanes {
  Channels* channels;
  DeviceView<const float>
      floats;  ///< Before it was quantised and mirrored, if it was float. Colour has three per pixel.
  FrameLayout layout;
};

/// The input, the settings, and what follows from them. Each value is enqueued when it is first asked for,
/// and again only once it is stale.
class CurrentFrame {
 public:
  explicit CurrentFrame(Device& device) : device_(device) {}

  void configure(Configuration configuration) { configuration_ = std::move(configuration); }
  /// Starts a new input's upload.
  void show(const Input& input);
  void set_tracks(std::shared_ptr<const Tracks> tracks) { tracks_ = std::move(tracks); }
  /// While frugal, histories keep nothing for stepping back.
  void set_frugal(bool frugal);
  /// Makes every value stale.
  void invalidate() { stamp_ = new_stamp(); }
  /// Ends the histories of the segments and the people, which work that failed may have left half written.
  void abandon();

  const Settings& settings() const { return *configuration_.settings; }
  const Assets& assets() const { return *configuration_.assets; }
  const Input& input() const { return input_; }
  Moment moment() const;
  /// Every value made from the input derives from this.
  Stamp stamp() const { return stamp_; }

  bool has_depth() const { return !input_.volume && gives_depth(input_.frames, settings()); }

  // These throw an Error if there is no frame.
  /// Its pinhole is the picture's, so mirrored if that is.
  const Stamped<CameraModel>& camera();
  /// Undistorted and rectified, with the depth registered to the picture.
  const Stamped<DeviceFrameSet>& images();
  /// Of the picture, or of the right eye's. They are mirrored if it is.
  Margins margins(int eye = 0);
  const Stamped<FramePlanes>& planes();
  /// The planes of the depth image or the right one, whichever there is.
  const Stamped<FramePlanes>& partner_planes();
  /// The values of the frame set's depth image, or `planes()` where it has none.
  const Stamped<FramePlanes>& depth_planes();
  /// Throws an Error unless it `has_depth`.
  const Stamped<DepthMap>& depth();
  /// Waits for its answer.
  const Stamped<DepthSurvey>& depth_survey();
  /// Whether the segment mode has a use for people, and a way to find them.
  bool seeks_people() const;
  /// Whatever the segment mode. Waits for their landmarks, and throws an Error if there are no models.
  const Stamped<People>& people(Landmarks wanted = Landmarks::Pose);
  const Stamped<Segmentation>& segments(Lane lane = Lane::Both);
  /// One number per segment, as far as they have been set.
  const Stamped<DeviceView<const u32>>& tracks();
  /// Enqueues a row with the mean of the frame's spectra.
  DeviceView<const float> mean_spectrum();

  /// For a reader of a later frame's segments: shows this frame to a mode that has a history.
  void keep_up_segments();
  /// Of this frame or an earlier one.
  const std::optional<Stamped<Segmentation>>& latest_segments() const { return segments_.latest(); }

  /// Calls `action` with the frame's samples as spectra.
  template <class Action>
  auto with_spectra(const Action& action) const {
    const DeviceFrame& frame = spectra();
    if (frame.format == PixelFormat::Grey8) return action(frame.samples<u8>());
    return frame.format == PixelFormat::Grey16 ? action(frame.samples<u16>())
                                               : action(frame.samples<float>());
  }

 private:
  const DeviceFrame& colour() const;
  const DeviceFrame& spectra() const;
  /// Null unless the mode compares frames with a reference.
  const Channels* reference();
  PeopleStage& people_stage();

  Device& device_;
  Configuration configuration_;
  Input input_;
  DeviceFrameSet uploaded_;
  std::shared_ptr<const Tracks> tracks_;
  Stamp stamp_ = new_stamp();
  bool frugal_ = false;

  Uploads uploads_{device_};
  OctStage oct_{device_};
  Channels channels_{device_};
  std::array<Rectifier, 3> rectifiers_{Rectifier(device_), Rectifier(device_), Rectifier(device_)};
  Registration registration_{device_};
  std::optional<Channels> partner_channels_, reference_channels_;
  Buffer<std::byte> reference_bytes_{device_};
  Alternatives<MakeDepthProvider, DepthProvider> depth_providers_;
  DepthStage depth_stage_{device_};
  std::optional<PeopleStage> people_stage_;
  Buffer<u8> known_keys_{device_};
  Segmenter segmenter_{device_};
  Buffer<u32> track_numbers_{device_};

  Cached<FramePlanes, Stamp, InputSettings, OctSettings, OctCurves> planes_;
  Cached<CameraModel, CameraUse, DepthSettings, bool, std::shared_ptr<const Calibration>,
         std::shared_ptr<const CameraModel>>
      camera_;
  Cached<DeviceFrameSet, Stamp, std::array<std::shared_ptr<const Remap>, 2>, bool,
         std::shared_ptr<const DepthSensor>, float>
      images_;
  Cached<FramePlanes, Stamp, InputSettings> partner_planes_;
  Cached<DepthMap, Stamp, Stamp> depth_;
  Cached<DepthSurvey, Stamp> survey_;
  Cached<FramePlanes, std::shared_ptr<const void>, InputSettings, Stamp> reference_;
  Cached<People, Stamp, std::shared_ptr<const Models>> poses_;
  Cached<People, Stamp> hands_, faces_, known_people_;
  Cached<Segmentation, Stamp, Stamp, Stamp, bool, SegmentSettings, DetailSettings, Stamp> segments_;
  Cached<DeviceView<const u32>, std::shared_ptr<const Tracks>> device_tracks_;
};

}  // namespace voxscope
