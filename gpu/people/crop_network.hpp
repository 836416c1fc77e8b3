#pragma once

#include <map>
#include <span>

#include "gpu/device/readback.hpp"
#include "gpu/networks/network.hpp"
#include "gpu/people/shot.hpp"

namespace voxscope::people {

/// A network that is shown crops of the frame.
class CropNetwork {
 public:
  /// The outputs at the positions `fetched` come to the host after each run.
  CropNetwork(Device& device, const Models& models, ModelName name, int most,
              std::initializer_list<int> fetched);

  /// Enqueues at most `most` shots.
  void run(Planes<const u8> frame, std::span<const Shot> shots, const Owners& owners = {});
  /// A fetched output of one shot, once the device has been synchronised.
  std::span<const float> result(int output, std::size_t shot) const;
  /// The pixel that a network means by a position in its input.
  Vec2f pixel_of(const Crop& crop, float x, float y) const {
    return crop.pixel_at(Vec2f{x, y} * (1 / side_));
  }
  float side() const { return side_; }
  Network& network() { return network_; }

 private:
  Device& device_;
  Network network_;
  Buffer<Rgba> room_;
  float side_;
  bool is_detector_;
  std::map<int, Readback<float>> fetched_;
};

}  // namespace voxscope::people
