#include "gpu/people/crop_network.hpp"

#include <algorithm>

#include "gpu/device/for_each.hpp"
#include "gpu/people/crop_pixels.hpp"

namespace voxscope::people {

CropNetwork::CropNetwork(Device& device, const Models& models, ModelName name, int most,
                         std::initializer_list<int> fetched)
    : device_(device),
      network_(device, models, name, most),
      room_(device, {RoomTexel::kSide, RoomTexel::kSide, most}),
      side_(static_cast<float>(network_.input().extent.x)),
      is_detector_(name == ModelName::PoseDetection) {
  for (const int output : fetched)
    fetched_.try_emplace(output, device, network_.output(output).extent.count());
}

void CropNetwork::run(Planes<const u8> frame, std::span<const Shot> shots, const Owners& owners) {
  if (shots.empty()) return;
  const int count = static_cast<int>(shots.size());
  CropPixel body{frame, owners, {}, room_.view(), is_detector_, network_.input()};
  std::ranges::copy(shots, body.shots.begin());
  if (std::ranges::any_of(shots, &Shot::hidden))
    for_each(device_, kRoom, {RoomTexel::kSide, RoomTexel::kSide, count},
             RoomTexel{frame, owners, body.shots, room_.view()});
  for_each(device_, kCrop, {body.input.extent.x, body.input.extent.y, count}, body);
  network_.run(count);
  for (auto& [output, host] : fetched_) {
    const DeviceView<const float> values = network_.output(output);
    for_each(device_, kFetch, {values.extent.x, count}, FetchValue{values, host.target()});
  }
}

std::span<const float> CropNetwork::result(int output, std::size_t shot) const {
  const std::size_t values = network_.output(output).extent.x;
  return fetched_.at(output).values().subspan(shot * values, values);
}

}  // namespace voxscope::people
