#pragma once

#include <algorithm>

#include "gpu/networks/models.hpp"
#include "gpu/reference/patterns.hpp"
#include "tests/support/process.hpp"

#define SKIP_WITHOUT_A_PERSON()                                                             \
  if (!::voxscope::installed_models_folder() || ::voxscope::test::astronaut().size.empty()) \
  GTEST_SKIP() << "this needs the person models, and scikit-image for its astronaut"

namespace voxscope::test {

/// scikit-image's portrait, 512 pixels square. Empty without that package.
inline const HostImage<patterns::Bgr>& astronaut() {
  static const HostImage<patterns::Bgr> kPicture = [] {
    const std::string bytes = run({"/usr/bin/python3", "-c",
                                   "import sys, skimage.data; "
                                   "sys.stdout.buffer.write(skimage.data.astronaut()[..., ::-1].tobytes())"})
                                  .out;
    HostImage<patterns::Bgr> picture(bytes.size() == std::size_t{3} * 512 * 512 ? Size2{512, 512} : Size2{});
    std::copy_n(bytes.begin(), 3 * picture.pixels.size(), reinterpret_cast<char*>(picture.pixels.data()));
    return picture;
  }();
  return kPicture;
}

/// Where the portrait stands in another picture.
struct Sitter {
  // In the portrait.
  static constexpr Vec2f kNose{224, 126}, kLeftEye{246, 103}, kRightEye{204, 102};

  Vec2f centre;
  float scale = 1;
  float degrees = 0;

  Vec2f place_of(Vec2f own) const { return turned({own.x - 256, own.y - 256}, degrees, scale, centre); }
  Vec2f own_place(int x, int y) const {
    return turned({static_cast<float>(x) - centre.x, static_cast<float>(y) - centre.y}, -degrees, 1 / scale,
                  {256, 256});
  }

  /// By a model-labelled outline.
  bool covers(int x, int y) const {
    // clang-format off
    static constexpr auto kOutline = std::to_array<Vec2f>({
        {222, 15}, {260, 22}, {295, 55}, {301, 90}, {290, 122}, {270, 135}, {256, 175}, {290, 205}, {305, 238},
        {342, 268}, {360, 345}, {362, 512}, {38, 512}, {24, 450}, {19, 400}, {30, 340}, {50, 275}, {66, 245},
        {112, 208}, {122, 170}, {150, 152}, {184, 148}, {170, 120}, {156, 100}, {155, 60}, {185, 35}});
    // clang-format on
    const Vec2f own = own_place(x, y);
    bool is_inside = false;
    Vec2f a = kOutline.back();
    for (const Vec2f b : kOutline) {
      if ((a.y > own.y) != (b.y > own.y) && own.x < a.x + (own.y - a.y) * (b.x - a.x) / (b.y - a.y))
        is_inside = !is_inside;
      a = b;
    }
    return is_inside;
  }

  /// Cuts her out, and pastes her in.
  void paint(HostImage<patterns::Bgr>& picture) const {
    for (int y = 0; y < picture.size.height; ++y) {
      for (int x = 0; x < picture.size.width; ++x) {
        const Vec2f own = own_place(x, y);
        if (covers(x, y)) picture(x, y) = astronaut()(static_cast<int>(own.x), static_cast<int>(own.y));
      }
    }
  }

 private:
  static Vec2f turned(Vec2f v, float angle, float factor, Vec2f origin) {
    const float c = factor * std::cos(angle / 57.29578F), s = factor * std::sin(angle / 57.29578F);
    return {origin.x + c * v.x - s * v.y, origin.y + s * v.x + c * v.y};
  }
};

}  // namespace voxscope::test
