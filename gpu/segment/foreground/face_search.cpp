#include "gpu/segment/foreground/face_search.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "gpu/device/for_each.hpp"

namespace voxscope::foreground {
namespace {

constexpr int kSearchPeriod = 15;
constexpr int kSearchedPixels = 320 * 240;

Bodies bodies_of(const std::vector<Face>& faces, const std::vector<Face>& earlier, int grey_side,
                 int cell_side) {
  const auto in_subcells = [&](int halves) { return halves * grey_side * Body::kSubcell / (2 * cell_side); };
  Bodies bodies{};
  for (const Face& face : faces) {
    const Rect box = face.box;
    const auto overlaps = [&](const Face& other) { return !intersection(box, other.box).empty(); };
    const Body body{{in_subcells(box.left + box.right()), in_subcells(box.top + box.bottom())},
                    std::max(1, in_subcells(2 * box.width)),
                    face.clear || std::ranges::any_of(earlier, overlaps)};
    // A face on somebody's chest is a print, or else a child who is part of their figure anyway.
    const auto covers = [&](const Body& other) {
      return Body::hint_at(other.place_of(body.centre.x / Body::kSubcell, body.centre.y / Body::kSubcell)) >
             2 * kBit;
    };
    if (bodies.count < kMostFaces && std::ranges::none_of(std::span(bodies.at).first(bodies.count), covers))
      bodies.at[bodies.count++] = body;
  }
  return bodies;
}

}  // namespace

int side_for(Size2 size, int count) {
  return std::max(1, static_cast<int>(std::lround(std::sqrt(static_cast<double>(size.area()) / count))));
}

Bodies FaceSearch::advance(const FaceSearch* before, const FaceFinder& find, Planes<const u8> frame,
                           int cell_side, Device& device, Buffer<u8>& grey) {
  *this = before != nullptr ? *before : FaceSearch{};
  if (before != nullptr) age_ = (age_ + 1) % kSearchPeriod;
  const int side = side_for(frame.size(), kSearchedPixels);
  const Size2 size{frame.size().width / side, frame.size().height / side};
  if (!began() || !find || size.empty()) return {};

  grey.resize(size);
  for_each(device, kGrey, grey.extent(), ShrinkToGrey{frame, side, grey.view()}, frame.bytes());
  const auto search = [find, picture = download_image(device, grey.view())] { return find(picture.view()); };
  const auto due = std::exchange(pending_, std::async(std::launch::async, search));
  const std::vector<Face> earlier = std::exchange(latest_, (due.valid() ? due : pending_).get());
  // The first answer is taken twice, and must not confirm itself.
  return bodies_of(latest_, std::exchange(answered_, due.valid()) ? earlier : std::vector<Face>{}, side,
                   cell_side);
}

}  // namespace voxscope::foreground
