#include "gpu/world/camera_tracker.hpp"

#include <algorithm>

namespace voxscope {
namespace {

constexpr int kFinestSide = 320;

// From the finest level to the coarsest.
constexpr std::array kStepsFromAfar{4, 6, 12};
constexpr std::array kStepsFromNear{2, 4};
constexpr float kLumaWeight = 2;
// How far the field is searched, as a share of the depth.
constexpr float kUsualDoubt = 0.06F, kLostDoubt = 0.3F;
constexpr i64 kLongAgoFrames = 45;

/// In voxels, at the distance of things on a desk.
float travel_of(const Pose& motion) { return length(motion.position) + 100 * motion.angle(); }

bool are_near(const Pose& one, const Pose& other) {
  constexpr float kKeyframeSpacing = 12;
  return travel_of(one.inverse() * other) < kKeyframeSpacing;
}

bool is_sound(const Alignment& found) {
  constexpr float kLeastClose = 0.25F, kLeastCloseOfMatched = 0.7F, kMostLumaSpread = 0.3F;
  return found.close >= kLeastClose && found.close >= kLeastCloseOfMatched * found.matched &&
         found.luma_variance < kMostLumaSpread * kMostLumaSpread;
}

/// A keyframe may be of another camera, and so of another size.
float unlikeness(const HostImage<Vec2f>& one, const HostImage<Vec2f>& other) {
  if (other.size.empty()) return INFINITY;
  constexpr float kUnlike = 0.3F;
  const auto [width, height] = one.size;
  float sum = 0;
  for (int i = 0; i < width * height; i += 3) {
    const auto [depth, luma] = one.pixels[i];
    if (depth == 0) continue;
    const auto [other_depth, other_luma] =
        other(i % width * other.size.width / width, i / width * other.size.height / height);
    sum += other_depth == 0
               ? kUnlike / 2
               : lesser(std::abs(depth - other_depth) / depth + std::abs(luma - other_luma), kUnlike);
  }
  return sum;
}

}  // namespace

CameraTracker::CameraTracker(Device& device, std::vector<Keyframe>& keyframes, const Pose& latest)
    : device_(device),
      keyframes_(keyframes),
      latest_(latest),
      is_lost_(!keyframes.empty()),
      frames_(is_lost_ ? keyframes.back().frame + kLongAgoFrames + 1 : 0) {}

void CameraTracker::reduce(const SightImage& frame) {
  SightImage finer = frame;
  int step = divide_up(greater(frame.pixels.extent.x, frame.pixels.extent.y), kFinestSide);
  for (Level& level : levels_) {
    const Size2 size{finer.pixels.extent.x / step, finer.pixels.extent.y / step};
    level.frame.resize(size);
    if (level.predicted.resize(size)) level.predicted.clear();
    level.slopes.resize(size);
    level.pinhole = finer.pinhole.reduced(static_cast<float>(step));
    for_each(device_, kernels::kWorldRead, level.frame.extent(),
             ReduceSights{finer, step, level.frame.view()});
    finer = {level.frame.view(), level.pinhole};
    step = 2;
  }
}

void CameraTracker::predict(const Field& field, const Pose& pose, float doubt) {
  Level& finest = levels_.front();
  for_each(device_, kernels::kWorldPredict, finest.predicted.extent(),
           PredictSight{field, pose, {finest.frame.view(), finest.pinhole}, doubt, finest.predicted.view()});
}

Alignment CameraTracker::align(const Pose& guess, std::span<const int> steps, bool has_colours) {
  SightImage finer;
  for (Level& level : std::span(levels_).first(steps.size())) {
    const DeviceView<Sight> predicted = level.predicted.view();
    if (&level != levels_.data())
      for_each(device_, kernels::kWorldRead, predicted.extent, ReduceSights{finer, 2, predicted});
    finer = {predicted, level.pinhole};
    for_each(device_, kernels::kWorldRead, predicted.extent, FindSlopes{finer, level.slopes.view()});
  }
  for_each(device_, kernels::kWorldSolve, {1}, StartAlignment{alignment_.data(), guess});
  for (int index = static_cast<int>(steps.size()) - 1; index >= 0; --index) {
    Level& level = levels_.at(index);
    for (int step = 0; step < steps[index]; ++step) {
      for_each(device_, kernels::kWorldAlign, {32, level.frame.extent().y},
               SumResiduals{{level.frame.view(), level.pinhole},
                            level.slopes.view(),
                            index,
                            has_colours ? kLumaWeight : 0,
                            alignment_.data()});
      for_each(device_, kernels::kWorldSolve, {1}, SolveAlignment{alignment_.data(), index});
    }
  }
  return download_one(device_, alignment_.data());
}

// The frame before is sharper than the field and shares this one's distortions, so it gives the better step.
// Steps add up their errors, though, so the field pulls each pose towards its own answer: gently on new
// ground, where it is little more than the latest frames, and firmly where the camera has been before.
std::optional<Pose> CameraTracker::follow(const Field& field, bool has_colours) {
  const Pose stepped = latest_ * align(velocity_, kStepsFromAfar, has_colours).motion;
  predict(field, stepped, kUsualDoubt);
  const Alignment pull = align({}, kStepsFromNear, has_colours);
  if (!is_sound(pull)) return std::nullopt;
  const bool has_been_here = std::ranges::any_of(keyframes_, [&](const Keyframe& other) {
    return frames_ - other.frame > kLongAgoFrames && are_near(other.pose, stepped);
  });
  return stepped * between({}, pull.motion, has_been_here ? 0.8F : 0.1F);
}

std::optional<Pose> CameraTracker::search_near(const Field& field, Pose guess, bool has_colours) {
  // After a long way the prediction lacks much of what the frame sees, so it is made again.
  constexpr float kLongWay = 4;
  constexpr int kMostRounds = 3;
  for (int round = 0; round < kMostRounds; ++round) {
    predict(field, guess, kLostDoubt);
    const Alignment found = align({}, kStepsFromAfar, has_colours);
    guess = guess * found.motion;
    if (travel_of(found.motion) < kLongWay) return is_sound(found) ? std::optional(guess) : std::nullopt;
  }
  return std::nullopt;
}

HostImage<Vec2f> CameraTracker::thumbnail() {
  HostImage<Vec2f> image(levels_.back().frame.view().size());
  std::ranges::transform(download(device_, levels_.back().frame.view()), image.pixels.begin(),
                         [](const Sight& sight) { return Vec2f{sight.depth, sight.luma}; });
  return image;
}

std::optional<Pose> CameraTracker::likeliest_keyframe() {
  const HostImage<Vec2f> seen = thumbnail();
  std::optional<Pose> best;
  float least = INFINITY;
  for (const Keyframe& keyframe : keyframes_) {
    if (const float own = unlikeness(seen, *keyframe.depth_and_luma); own < least)
      least = own, best = keyframe.pose;
  }
  return best;
}

bool CameraTracker::lacks_keyframe() const {
  return std::ranges::none_of(keyframes_,
                              [&](const Keyframe& other) { return are_near(other.pose, latest_); });
}

void CameraTracker::add_keyframe() {
  constexpr std::size_t kMostKeyframes = 1000;
  if (keyframes_.size() >= kMostKeyframes)
    std::erase_if(keyframes_, [odd = false](const Keyframe&) mutable { return odd = !odd; });
  keyframes_.push_back({latest_, frames_, std::make_shared<const HostImage<Vec2f>>(thumbnail())});
}

void CameraTracker::accept(const SightImage& frame, const Pose& pose) {
  latest_ = pose;
  is_lost_ = true;  // There is no frame before the next.
  if (!lacks_keyframe()) return;
  reduce(frame);
  add_keyframe();
}

std::optional<Pose> CameraTracker::track(const Field& field, const SightImage& frame, bool has_colours) {
  // The frame before is the first prediction.
  std::swap(levels_.front().frame, levels_.front().predicted);
  reduce(frame);
  std::optional<Pose> found;
  if (field.voxels == nullptr) {
    // A camera's first frames may hold next to nothing, and no later one would fit that.
    const std::vector<Vec2f> sights = thumbnail().pixels;
    if (50 * std::ranges::count_if(sights, &Vec2f::x) > std::ssize(sights)) found = latest_;
  } else {
    found = is_lost_ ? std::nullopt : follow(field, has_colours);
    if (!found) found = search_near(field, latest_, has_colours);
    velocity_ = found && !is_lost_ ? latest_.inverse() * *found : Pose{};
    if (const auto known = found ? std::nullopt : likeliest_keyframe())
      found = search_near(field, *known, has_colours);
  }
  is_lost_ = !found;
  ++frames_;
  if (found) {
    latest_ = *found;
    if (lacks_keyframe()) add_keyframe();
  }
  return found;
}

}  // namespace voxscope
