#pragma once

#include "core/frames/frame_set.hpp"
#include "core/frames/history.hpp"
#include "gpu/device/buffer.hpp"
#include "gpu/people/detector.hpp"
#include "gpu/people/outline_pixels.hpp"
#include "gpu/people/people.hpp"
#include "gpu/people/pose_estimator.hpp"
#include "gpu/people/thumbnail.hpp"

namespace voxscope::people {

/// Follows each person from their last pose, and now and then looks for others. The host takes the decisions,
/// so it waits for the device once in most frames.
class PersonFinder {
 public:
  PersonFinder(Device& device, const Models& models);

  /// Their poses are ready, and their keys enqueued.
  People find(Planes<const u8> frame, const FrameLayout& layout, const Moment& moment);

 private:
  struct Followed {
    Person person;
    Crop crop, next;  ///< In this frame and the next.
    Core core;
  };
  struct State {
    explicit State(Device& device) : keys(device), green(device) {}
    std::size_t bytes() const { return keys.bytes() + green.bytes(); }
    Owners owners() const;

    std::array<Followed, kMostPeople> slots;
    Buffer<u8> keys, green;
    Thumbnail thumbnail{};
    u32 last_id = 0;
    double time_s = 0;
    float since_search_s = 0;
    std::size_t searches = 0;
  };
  /// One frame's work.
  struct Step {
    Planes<const u8> frame;
    bool mirrored;
    const State* before;  ///< Null at a start or after a cut.
    State& now;
  };

  /// Whether somebody has about that head and those shoulders already.
  static bool is_known(const State& state, const PoseEstimate& pose, const Crop& crop);
  /// Returns where people were lost.
  std::vector<Crop> follow(Step& step, float seconds);
  void look_for_others(const Step& step, float seconds);
  /// Admits those in a tile whom the networks believe in at least so firmly.
  void search(const Step& step, const Crop& tile, float least_belief, Hiding hiding = Hiding::Bodies);
  bool admit(const Step& step, const Detection& detection, float least_belief);
  /// In a photograph, the first to be found were seen before the others could be painted out.
  void look_again(const Step& step);
  /// The pose in a crop, and then in its mirror image. A photograph has no later frame to mend a mask, and
  /// the network seldom errs alike on both.
  std::vector<PoseEstimate> look_twice(const Step& step, int slot, const Crop& crop, const Core& core);
  /// Takes what `look_twice` found.
  void adopt(const Step& step, int slot, u32 id, const Crop& crop, PoseEstimate pose);
  void keep_mask(std::size_t shot, int slot, const float* mirrored_logits = nullptr);
  void outline(const Step& step);

  Device& device_;
  Detector detector_;
  PoseEstimator poses_;
  Buffer<Matte> mattes_{device_, {kMaskSide, kMaskSide, kMostPeople}};
  Readback<Thumbnail> thumbnail_{device_};
  History<State, FrameLayout> states_;
};

}  // namespace voxscope::people
