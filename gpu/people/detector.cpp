#include "gpu/people/detector.hpp"

#include <algorithm>

namespace voxscope::people {
namespace {

constexpr int kBoxesOutput = 0, kScoresOutput = 1;

/// One anchor's answer, or the sum of several, in pixels of the input.
struct Proposal {
  float score = 0;
  Vec2f face, size, hips, top;
};

float overlap_of(const Proposal& a, const Proposal& b) {
  const auto shared_along = [&](float Vec2f::* axis) {
    const float apart = std::abs(a.face.*axis - b.face.*axis);
    return clamped((a.size.*axis + b.size.*axis) / 2 - apart, 0.0F, lesser(a.size.*axis, b.size.*axis));
  };
  const float shared = shared_along(&Vec2f::x) * shared_along(&Vec2f::y);
  return shared / (a.size.x * a.size.y + b.size.x * b.size.y - shared);
}

/// Weighted non-maximum suppression: takes out the first proposal and those that overlap it, and gives their
/// mean.
Proposal take_best(std::vector<Proposal>& proposals) {
  constexpr float kSameOverlap = 0.3F;
  const Proposal best = proposals.front();
  proposals.erase(proposals.begin());
  Proposal mean = best;
  float weight = best.score;
  const auto is_same = [&](const Proposal& other) { return overlap_of(best, other) > kSameOverlap; };
  for (const Proposal& other : proposals) {
    if (!is_same(other)) continue;
    weight += other.score;
    for (const auto point : {&Proposal::face, &Proposal::hips, &Proposal::top})
      mean.*point = mean.*point + (other.*point - mean.*point) * (other.score / weight);
  }
  std::erase_if(proposals, is_same);
  return mean;
}

}  // namespace

std::vector<Crop> tiles_of(Size2 frame, float share, bool mirrored) {
  constexpr float kLongestStep = 0.85F;
  constexpr int kMostAlong = 8;
  const float side = share * static_cast<float>(lesser(frame.width, frame.height));
  const auto centres = [&](int length) {
    const float room = static_cast<float>(length) - side;
    const int steps = clamped(static_cast<int>(std::ceil(room / (side * kLongestStep))), 0, kMostAlong - 1);
    std::vector<float> places;
    for (int step = 0; step <= steps; ++step)
      places.push_back((side - 1) / 2 + room * (steps == 0 ? 0.5F : static_cast<float>(step) / steps));
    return places;
  };
  std::vector<float> across = centres(frame.width);
  if (mirrored) std::ranges::reverse(across);
  std::vector<Crop> tiles;
  for (const float y : centres(frame.height))
    for (const float x : across) tiles.push_back({{x, y}, {0, -side / 2}, mirrored});
  return tiles;
}

Detector::Detector(Device& device, const Models& models)
    : device_(device), network_(device, models, ModelName::PoseDetection, 1, {kBoxesOutput, kScoresOutput}) {
  const int side = static_cast<int>(network_.side());
  for (const auto& [stride, each] : {std::pair{8, 2}, {16, 2}, {32, 6}}) {
    for (int y = stride / 2; y < side; y += stride)
      for (int x = stride / 2; x < side; x += stride)
        anchors_.insert(anchors_.end(), each, Vec2f{static_cast<float>(x), static_cast<float>(y)});
  }
}

std::vector<Detection> Detector::detect(Planes<const u8> frame, const Shot& shot, const Owners& owners) {
  const Crop& tile = shot.crop;
  network_.run(frame, std::array{shot}, owners);
  device_.synchronise();
  const std::span<const float> logits = network_.result(kScoresOutput, 0);
  const std::span<const float> boxes = network_.result(kBoxesOutput, 0);
  std::vector<Proposal> proposals;
  for (std::size_t anchor = 0; anchor < anchors_.size(); ++anchor) {
    if (!(logits[anchor] > 0)) continue;
    const std::span<const float> box = boxes.subspan(anchor * (boxes.size() / logits.size()));
    const auto point = [&](int first) { return anchors_[anchor] + Vec2f{box[first], box[first + 1]}; };
    proposals.push_back({sigmoid(logits[anchor]), point(0), {box[2], box[3]}, point(4), point(6)});
  }
  std::ranges::sort(proposals, std::greater{}, &Proposal::score);

  const auto pixel = [&](Vec2f at) { return network_.pixel_of(tile, at.x, at.y); };
  std::vector<Detection> detections;
  while (!proposals.empty() && detections.size() < kMostPeople) {
    const Proposal found = take_best(proposals);
    const Crop body = body_crop(pixel(found.hips), pixel(found.top), tile.mirrored);
    if (body.is_usable()) detections.push_back({found.score, pixel(found.face), body});
  }
  return detections;
}

}  // namespace voxscope::people
