#include "gpu/render/flat_view.hpp"

#include "gpu/device/for_each.hpp"
#include "gpu/render/picture_pixels.hpp"

namespace voxscope {

bool shows_segments(const PictureRequest& request) {
  return request.view == View::Segments || request.view == View::Mask || request.outlines ||
         request.highlight.segment != 0;
}

Drawing FlatView::draw(CurrentFrame& frame, const PictureRequest& request, const DrawTarget& target) {
  const Channels& channels = *frame.planes().channels;
  const bool segmented = shows_segments(request);
  const ColourCube cube{frame.settings().colours.space, frame.settings().colours.bins};
  const Stamp picture = picture_.of(segmented ? frame.segments().stamp : frame.planes().stamp, request,
                                    cube.space, cube.side, target.size);
  const SegmentMap segments = segmented ? frame.segments().map : SegmentMap{};
  return canvas_.show(picture, target, [&](DeviceView<Rgba> pixels) {
    for_each(device_, kernels::kPicture, pixels.extent,
             PicturePixel{request.view, request.origin, request.scale, request.outlines,
                          marks_of(request.highlight), cube, channels.colour_tables(), channels.shown(),
                          channels.sampler(), segments, pixels},
             pixels.size().area() * sizeof(Rgba));
  });
}

}  // namespace voxscope
