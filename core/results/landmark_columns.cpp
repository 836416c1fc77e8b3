#include "core/results/landmark_columns.hpp"

#include <algorithm>

namespace voxscope {

std::vector<LandmarkRow> landmark_rows(std::span<const Person> people, std::span<const Segment> segments,
                                       std::span<const u32> tracks) {
  std::vector<LandmarkRow> rows;
  for (std::size_t segment = 0; segment < segments.size(); ++segment) {
    const auto person = std::ranges::find(people, segments[segment].person, &Person::id);
    if (person == people.end()) continue;
    for (const BodyPart part : kBodyParts) {
      int index = 0;
      for (const Landmark& landmark : (*person)[part])
        rows.push_back({segment, tracks[segment], part, index++, landmark});
    }
  }
  return rows;
}

std::span<const LandmarkColumn> landmark_columns() {
  using Row = const LandmarkRow&;
  static constexpr auto kColumns = std::to_array<LandmarkColumn>({
      {"id", [](Row row) { return static_cast<double>(row.segment + 1); }},
      {"track", [](Row row) -> double { return row.track; }},
      {.name = "part", .text = [](Row row) { return name_of(row.part); }},
      {"index", [](Row row) -> double { return row.index; }},
      {.name = "name", .text = [](Row row) { return landmark_name(row.part, row.index); }},
      {"x", [](Row row) -> double { return row.landmark.pixel.x; }, 2},
      {"y", [](Row row) -> double { return row.landmark.pixel.y; }, 2},
      {"x_m", [](Row row) -> double { return row.landmark.metres.x; }, 4},
      {"y_m", [](Row row) -> double { return row.landmark.metres.y; }, 4},
      {"z_m", [](Row row) -> double { return row.landmark.metres.z; }, 4},
      {"visibility", [](Row row) -> double { return row.landmark.visibility; }, 2},
  });
  return kColumns;
}

}  // namespace voxscope
