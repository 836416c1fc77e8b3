#include "gpu/depth/stereo.hpp"

#include <fmt/core.h>
#include "gpu/depth/disparity_pixels.hpp"
#include "gpu/device/for_each.hpp"

namespace voxscope {

Disparities Stereo::match(Planes<const u8> left, Planes<const u8> right, bool mirrored, int disparities,
                          int least, const std::array<Margins, 2>& margins) {
  constexpr std::size_t kMostCells = std::size_t{1} << 31;
  const Size2 size = left.size();
  if (size.area() * disparities > kMostCells) {
    throw Error(
        fmt::format("{}x{} pixels with {} disparities are past the limit of {} in all; scale the pair down, "
                    "or lower --disparities",
                    size.width, size.height, disparities, kMostCells));
  }
  const Size3 both{size.width, size.height, 2};
  lumas_.resize(both);
  features_.resize(both);
  for_each(device_, kernels::kStereoFeatures, both, FindLumas{left, right, mirrored, lumas_.view()},
           2 * left.bytes());
  for_each(device_, kernels::kStereoFeatures, both,
           FindFeatures{left, right, mirrored, lumas_.view(), features_.view()}, features_.bytes());
  find_winners(disparities, least);
  return clean_up(least, margins[0].unmirrored(), margins[1].unmirrored());
}

void Stereo::find_winners(int disparities, int least) {
  const Size2 size = features_.view().size();
  const Size3 volume{round_up(disparities, 32), size.width, size.height};
  costs_.resize(volume);
  for (Buffer<u8>& sums : sums_) sums.resize(volume);
  found_.resize(size);
  right_keys_.resize(size);
  right_keys_.clear();
  for_each(device_, kernels::kStereoCosts,
           {volume.x / MatchCosts::kSide, divide_up(volume.y, MatchCosts::kSide), volume.z},
           MatchCosts{features_.view(), least, costs_.view()}, volume.count());

  PathJob paths{costs_.view(), lumas_.view(), {}, disparities};
  WinnerJob winners{{}, disparities, least, found_.view(), right_keys_.view()};
  for (int path = 0; path < PathJob::kPaths; ++path)
    winners.sums.at(path) = paths.sums.at(path) = sums_.at(path).view();
  if constexpr (kHasCuda) {
    if (device_.is_cuda()) return match_on_gpu(device_, paths, winners);
  }
  match_on_cpu(device_, paths, winners);
}

Disparities Stereo::clean_up(int least, Margins left, Margins right) {
  constexpr std::size_t kPixelsPerSpeckle = 3000;
  const DeviceView<const u16> found = found_.view();
  const Size2 size = found.size();
  for_each(device_, kernels::kStereoCheck, found.extent,
           CheckSides{right_keys_.view(), least, left, right, found_.view()}, 3 * found_.bytes());

  const auto fewest = static_cast<u32>(size.area() / kPixelsPerSpeckle);
  const DeviceView<const u32> labels =
      patches_.of_regions(Planes<const u16>{{found, found, found}}, kDisparityOne, {whole(size)}, 4).labels;
  sizes_.resize(Size3{static_cast<int>(size.area()) + 1});
  sizes_.clear();
  matched_.resize(in_spans(size, KeepPatches::kSpan));
  filled_.resize(size);
  for_each(device_, kernels::kStereoSpeckles, {size.width, divide_up(size.height, CountPatches::kRows)},
           CountPatches{labels, fewest, sizes_.data()});
  for_each(device_, kernels::kStereoSpeckles, matched_.extent(),
           KeepPatches{found, labels, sizes_.data(), fewest, matched_.view()});
  for_each(device_, kernels::kStereoFill, found.extent,
           FillHoles{found, matched_.view(), left, filled_.view()}, 2 * filled_.bytes());
  return {filled_.view(), matched_.view(), least};
}

}  // namespace voxscope
