#include "gpu/render/flat_view.hpp"

#include "gpu/device/for_each.hpp"
#include "gpu/render/picture_pixels.hpp"

namespace voxscope {

Range<float> depth_scale(CurrentFrame& frame) {
  // In steps, so that noise does not make the colours flicker.
  constexpr float kStepsPerDoubling = 3;
  const auto step_of = [](float metres) {
    return std::floor(kStepsPerDoubling * std::log2(greater(metres, 1e-6F)));
  };
  const Range<Vec3f> most = frame.depth_survey().most;
  return {std::exp2(step_of(most.low.z) / kStepsPerDoubling),
          std::exp2((step_of(most.high.z) + 1) / kStepsPerDoubling)};
}

PointColours point_colours(CurrentFrame& frame) {
  const DepthMap& depth = frame.depth();
  return {depth, frame.planes().channels->shown(), depth.has_colours ? Range<float>{} : depth_scale(frame)};
}

bool shows_segments(const PictureRequest& request) {
  return request.view == View::Segments || request.view == View::Mask || request.outlines ||
         request.highlight.segment != 0;
}

Drawing FlatView::draw(CurrentFrame& frame, const PictureRequest& request, const DrawTarget& target) {
  const Channels& channels = *frame.planes().channels;
  const bool segmented = shows_segments(request);
  const ColourCube cube{frame.settings().colours.space, frame.settings().colours.bins};
  const Stamped<People>* const people = request.landmarks ? &frame.people(Landmarks::All) : nullptr;
  const Stamp picture =
      picture_.of(segmented ? frame.segments().stamp : frame.planes().stamp, frame.camera().stamp,
                  people != nullptr ? people->stamp : 0, request, cube.space, cube.side, target.size);
  const SegmentMap segments = segmented ? frame.segments().map : SegmentMap{};
  const bool shows_depth = needs_depth(request.view);
  const DeviceView<const float> metres = shows_depth ? frame.depth().metres : DeviceView<const float>{};
  const Range<float> depths = shows_depth ? depth_scale(frame) : Range<float>{};
  return canvas_.show(picture, target, [&](DeviceView<Rgba> pixels) {
    for_each(device_, kernels::kPicture, pixels.extent,
             PicturePixel{request.view, request.origin, request.scale, request.stretch, request.outlines,
                          marks_of(request.highlight), cube, channels.colour_tables(), channels.shown(),
                          channels.sampler(), segments, metres, depths, pixels},
             pixels.size().area() * sizeof(Rgba));
    if (people != nullptr) landmarks_.draw(*people, request, pixels);
  });
}

}  // namespace voxscope
