#include <algorithm>

#include "ui/views/views.hpp"

namespace voxscope::ui {
namespace {

constexpr std::size_t kMostMarks = 40;  // More would hide the picture. Zooming in shows the rest.

/// The segments in sight that get marks: the largest, and the selected one first.
std::vector<std::size_t> marked_segments(const Context& context, Box area) {
  const Model& model = context.model;
  const std::vector<Segment>& segments = model.analysis->segments;
  const auto is_selected = [&](std::size_t index) {
    return model.tracks->numbers[index] == context.state.selected_track;
  };
  const Size2 view = area.pixels().size();
  const Rect sight =
      pixels_between(to_frame(model.picture, {}),
                     to_frame(model.picture, {1.0F * view.width, 1.0F * view.height}), model.analysis->size);
  std::vector<std::size_t> marked;
  for (std::size_t index = 0; index < segments.size(); ++index) {
    const bool is_long = model.tracks->lengths[index] >= context.settings.tracks.least_length;
    if (((context.settings.outlines && is_long) || is_selected(index)) &&
        !intersection(segments[index].box, sight).empty())
      marked.push_back(index);
  }
  const auto last = marked.begin() + std::min(marked.size(), kMostMarks);
  std::ranges::partial_sort(marked, last, std::greater{}, [&](std::size_t index) {
    return std::pair(is_selected(index), segments[index].area);
  });
  marked.erase(last, marked.end());
  return marked;
}

/// Blues and purples are too dark to read on a tag.
ImU32 lightened(Rgba colour) {
  const auto lighter = [](u8 channel) { return static_cast<u8>(100 + channel * 155 / 255); };
  return ink({lighter(colour.red), lighter(colour.green), lighter(colour.blue), 255});
}

void draw_path(const Model& model, Box area, const TrackPath& path, ImU32 colour) {
  const auto place = [&](int index) { return place_of_centre(model, area, path.points[index]); };
  for (int index = 1; index < path.count; ++index) {
    const float age = static_cast<float>(path.count - index) / TrackPath::kLength;
    ImGui::GetWindowDrawList()->AddLine(place(index - 1), place(index), faded(colour, 1 - age), px(2));
  }
}

}  // namespace

void draw_segment_marks(const Context& context, Box area) {
  const Model& model = context.model;
  const Tracks& tracks = *model.tracks;
  const std::vector<std::size_t> marked = marked_segments(context, area);
  for (const std::size_t index : marked) {
    if (context.state.show_paths && index < tracks.paths.size())
      draw_path(model, area, tracks.paths[index], ink(track_colour(tracks.numbers[index])));
  }
  if (!context.state.show_numbers) return;
  std::vector<ImVec2> taken;
  for (const std::size_t index : marked) {
    const Segment& segment = model.analysis->segments[index];
    const Vec2<double> centre = segment.centroid();
    ImVec2 place =
        place_of(model, area, {static_cast<float>(centre.x) + 0.5F, static_cast<float>(centre.y) + 0.5F});
    // A number would cover a small segment, so it goes above.
    const float top = place_of(model, area, {0, static_cast<float>(segment.box.top)}).y;
    if (place.y - top < px(28)) place.y = std::max(top - px(11), area.min.y + px(10));
    const auto collides = [&](ImVec2 other) {
      return std::abs(other.x - place.x) < px(30) && std::abs(other.y - place.y) < px(18);
    };
    if (std::ranges::any_of(taken, collides)) continue;
    taken.push_back(place);
    const u32 track = tracks.numbers[index];
    draw_tag(place, {0.5F, 0.5F}, std::to_string(track),
             track == context.state.selected_track ? kText : lightened(track_colour(track)));
  }
}

}  // namespace voxscope::ui
