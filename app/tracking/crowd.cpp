#include "app/tracking/crowd.hpp"

#include <algorithm>
#include <cmath>

namespace voxscope {
namespace {

constexpr std::size_t kWitnesses = 32;

float squared_length(Vec2f step) { return step.x * step.x + step.y * step.y; }

/// For some of the places, the steps to the segments within `reach`: the nearest first, and at most `most`.
std::vector<std::vector<Vec2f>> steps_from(std::span<const Vec2f> places, std::span<const Blob> segments,
                                           float reach, std::size_t most) {
  std::vector<std::vector<Vec2f>> all(lesser(kWitnesses, places.size()));
  for (std::size_t witness = 0; witness < all.size(); ++witness) {
    const Vec2f from = places[witness * places.size() / all.size()];
    std::vector<Vec2f>& steps = all[witness];
    for (const Blob& segment : segments)
      if (const Vec2f step{segment.centre.x - from.x, segment.centre.y - from.y};
          squared_length(step) <= reach * reach)
        steps.push_back(step);
    std::ranges::stable_sort(steps, {}, squared_length);
    steps.resize(lesser(most, steps.size()));
  }
  return all;
}

}  // namespace

Vec2f common_shift(std::span<const Vec2f> due, std::span<const Blob> segments, float spacing) {
  constexpr std::size_t kNeighbours = 24, kProposers = 6;
  const float tolerance = spacing / 4;
  const std::vector<std::vector<Vec2f>> all = steps_from(due, segments, 3 * spacing, kNeighbours);
  // The share of the witnesses that a shift brings to a segment. On a lattice the shortest of equals wins.
  const auto support = [&](Vec2f shift) {
    float sum = 0;
    for (const std::vector<Vec2f>& steps : all) {
      float best = 0;
      for (const Vec2f step : steps)
        best =
            greater(best, 1 - squared_length({step.x - shift.x, step.y - shift.y}) / (tolerance * tolerance));
      sum += best;
    }
    return sum / static_cast<float>(all.size()) - 0.03F * std::sqrt(squared_length(shift)) / spacing;
  };
  const float at_rest = support({});
  float most = greater(0.5F, 1.5F * at_rest);
  Vec2f found;
  for (std::size_t proposer = 0; proposer < kProposers && most < 1; ++proposer)
    for (const Vec2f shift : all[(2 * proposer + 1) * all.size() / (2 * kProposers)])
      if (const float share = support(shift); share > most) most = share, found = shift;
  return found;
}

float crowd_gate(std::span<const Vec2f> due, std::span<const Blob> segments, float spacing) {
  constexpr float kUsualSteps = 4;  // A random walk goes further once in 65,536 steps.
  std::vector<float> lengths;
  for (const std::vector<Vec2f>& steps : steps_from(due, segments, kWideGate / kUsualSteps, 1))
    lengths.push_back(steps.empty() ? kWideGate : kUsualSteps * std::sqrt(squared_length(steps.front())));
  std::ranges::sort(lengths);
  return greater(greater(spacing / 3, 2.0F), lengths[lengths.size() / 2]);
}

}  // namespace voxscope
