#include "gpu/depth/matching.hpp"

#include <algorithm>
#include <vector>
#include "gpu/device/parallel.hpp"

namespace voxscope {
namespace {

/// Bytes throughout, so that the compiler can take sixteen disparities at once.
void sum_line(const PathJob& job, const PathJob::Line& line, std::vector<u8>& before) {
  const int count = job.disparities;
  before.assign(count + 2, 0);
  before.front() = before.back() = 255;
  u8 least = 0;
  for (int position = 0; position < line.length; ++position) {
    const Vec2i at{line.start.x + position * line.step.x, line.start.y + position * line.step.y};
    const u8* __restrict costs = job.costs.row(at.x, at.y);
    const u8* __restrict earlier = before.data();
    u8* __restrict sums = job.sums.at(line.path).row(at.x, at.y);
    const auto jump = static_cast<u8>(job.jump_penalty(line, position));
    u8 next_least = 255;
    for (int d = 0; d < count; ++d) {
      const u8 beside = lesser<u8>(lesser(earlier[d], earlier[d + 2]) - least, jump) + PathJob::kStepPenalty;
      sums[d] = costs[d] + lesser(lesser<u8>(earlier[d + 1] - least, jump), beside);
      next_least = lesser(next_least, sums[d]);
    }
    std::copy_n(sums, count, before.begin() + 1);
    least = next_least;
  }
}

void choose_in_row(const WinnerJob& job, int y, std::vector<u16>& totals) {
  const auto least = [&] {
    u16 value = 0xFFFF;
    for (const u16 total : totals) value = lesser(value, total);
    return value;
  };
  for (int x = 0; x < job.found.extent.x; ++x) {
    const std::array rows{job.sums[0].row(x, y), job.sums[1].row(x, y), job.sums[2].row(x, y),
                          job.sums[3].row(x, y)};
    for (std::size_t d = 0; d < totals.size(); ++d)
      totals[d] = rows[0][d] + rows[1][d] + rows[2][d] + rows[3][d];
    const u32 best = least();
    const auto winner = static_cast<int>(std::ranges::find(totals, best) - totals.begin());
    std::fill(totals.begin() + greater(winner - 1, 0), totals.begin() + lesser(winner + 2, job.disparities),
              0xFFFF);
    job.finish(x, y, best << WinnerJob::kKeyShift | winner, least());
  }
}

}  // namespace

void match_on_cpu(Device& device, const PathJob& paths, const WinnerJob& winners) {
  {
    const CpuTimer timer(device, kernels::kStereoPaths);
    parallel_ranges(paths.lines(), 16, [&](int begin, int end) {
      std::vector<u8> before;
      for (int number = begin; number < end; ++number) sum_line(paths, paths.line(number), before);
    });
  }
  const CpuTimer timer(device, kernels::kStereoWinners);
  parallel_ranges(winners.found.extent.y, 4, [&](int begin, int end) {
    std::vector<u16> totals(winners.disparities);
    for (int y = begin; y < end; ++y) choose_in_row(winners, y, totals);
  });
}

}  // namespace voxscope
