#include "app/outputs/side_tables.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/results/landmark_columns.hpp"

namespace voxscope {
namespace {

std::vector<TableCell> landmark_cells(const FrameRows& rows, const LandmarkRow& row, bool has_file) {
  std::vector<TableCell> cells{{"frame", rows.frame}, {"time_s", rows.time_s}};
  for (const LandmarkColumn& column : landmark_columns()) {
    TableCell& cell = cells.emplace_back(TableCell{std::string(column.name), i64{}});
    if (column.text != nullptr) {
      cell.value = std::string(column.text(row));
    } else {
      const double steps = std::pow(10, column.decimals);
      cell.value = std::round(column.value(row) * steps) / steps;
    }
  }
  if (has_file) cells.push_back({"file", rows.facts.file.value_or("")});
  return cells;
}

}  // namespace

SideTables::SideTables(const std::filesystem::path& per_frame, const std::filesystem::path& per_track,
                       const std::filesystem::path& landmarks, const Settings& settings,
                       const TableFacts& facts)
    : settings_(settings),
      has_scale_(facts.scale || facts.others_have_scale),
      has_file_(facts.file),
      facts_(facts) {
  for (const auto& [table, file] :
       {std::pair{&frames_, per_frame}, {&tracks_, per_track}, {&landmarks_, landmarks}}) {
    if (!file.empty()) table->stream.emplace(file);
    table->format = table_format_of(file);
  }
  frames_.write(frame_cells({.analysis = std::make_shared<Analysis>(), .facts = facts}), true);
  tracks_.write(track_cells({.seconds_in = std::vector<double>(settings.measure.zones.size()),
                             .crossings = survey_.totals()}),
                true);
  landmarks_.write(landmark_cells({}, {}, has_file_), true);
}

void SideTables::add(const FrameRows& rows) {
  if (tracks_.stream || !settings_.measure.lines.empty()) {
    const Vec2<double> pixel = rows.facts.scale ? rows.facts.scale->size : Vec2<double>{NAN, NAN};
    write_tracks(survey_.add({rows.frame, rows.time_s, rows.analysis->segments, *rows.tracks, pixel,
                              &rows.left_out, rows.facts.file.value_or("")}));
    facts_ = rows.facts;
  }
  if (frames_.stream) frames_.write(frame_cells(rows));
  if (!landmarks_.stream) return;
  std::string lines;
  for (const LandmarkRow& row : landmark_rows(*rows.people, rows.analysis->segments, rows.tracks->numbers))
    if (rows.keeps(row.segment)) lines += line_of(landmark_cells(rows, row, has_file_), landmarks_.format);
  landmarks_.stream->write(lines);
}

std::vector<Crossings> SideTables::end_source() {
  write_tracks(survey_.finish());
  return std::exchange(survey_, TrackSurvey(settings_.measure)).totals();
}

void SideTables::write_tracks(const std::vector<TrackSummary>& tracks) {
  for (const TrackSummary& track : tracks) tracks_.write(track_cells(track));
}

std::vector<TableCell> SideTables::frame_cells(const FrameRows& rows) {
  const TableFacts& facts = rows.facts;
  i64 count = 0, area = 0;
  std::map<std::string, i64> in_class;
  std::vector<i64> in_zone(facts.zones.size());
  if (settings_.segments.mode == SegmentMode::Classes)
    for (const std::string& name : facts.class_names) in_class[name] = 0;
  for (std::size_t index = 0; index < rows.analysis->segments.size(); ++index) {
    if (!rows.keeps(index)) continue;
    const Segment& segment = rows.analysis->segments[index];
    ++count, area += segment.area;
    if (segment.class_index >= 0) ++in_class[facts.class_names[segment.class_index]];
    for (std::size_t zone = 0; zone < in_zone.size(); ++zone)
      in_zone[zone] += facts.zones[zone].place.contains(segment.centroid().x, segment.centroid().y) ? 1 : 0;
  }
  const auto pixels = static_cast<double>(area);
  std::vector<TableCell> cells{{"frame", rows.frame},
                               {"time_s", rows.time_s},
                               {"count", count},
                               {"area", area},
                               {"coverage", pixels / searched_pixels(*rows.analysis)}};
  if (has_scale_) {
    const PixelScale scale = facts.scale.value_or(PixelScale{{NAN, NAN}});
    cells.insert(cells.end(), {{"unit", scale.unit}, {"real_area", pixels * scale.size.x * scale.size.y}});
  }
  for (const auto& [name, number] : in_class) cells.push_back({"class_" + name, number});
  for (std::size_t zone = 0; zone < in_zone.size(); ++zone)
    cells.push_back({"zone_" + facts.zones[zone].name, in_zone[zone]});
  add_lines_and_file(cells, survey_.totals(), facts.file.value_or(""));
  return cells;
}

std::vector<TableCell> SideTables::track_cells(const TrackSummary& track) const {
  const double seconds = track.last_s - track.first_s;
  std::vector<TableCell> cells{{"track", i64{track.number}},
                               {"class", track.class_index < 0 ? "" : facts_.class_names[track.class_index]},
                               {"first_frame", track.first_frame},
                               {"last_frame", track.last_frame},
                               {"frames", track.frames},
                               {"duration_s", seconds},
                               {"distance", track.distance},
                               {"speed", track.distance / seconds}};
  if (has_scale_) {
    cells.insert(cells.end(), {{"unit", facts_.scale ? facts_.scale->unit : ""},
                               {"real_distance", track.real_distance},
                               {"real_speed", track.real_distance / seconds}});
  }
  for (std::size_t zone = 0; zone < track.seconds_in.size(); ++zone)
    cells.push_back({"zone_" + settings_.measure.zones[zone].name + "_s", track.seconds_in[zone]});
  add_lines_and_file(cells, track.crossings, track.file);
  cells.push_back({"unseen_s", track.unseen_s});
  return cells;
}

void SideTables::add_lines_and_file(std::vector<TableCell>& cells, const std::vector<Crossings>& crossings,
                                    std::string file) const {
  for (std::size_t line = 0; line < crossings.size(); ++line) {
    const std::string name = "line_" + settings_.measure.lines[line].name;
    cells.insert(cells.end(),
                 {{name + "_forward", crossings[line].forward}, {name + "_back", crossings[line].back}});
  }
  if (has_file_) cells.push_back({"file", std::move(file)});
}

double SideTables::searched_pixels(const Analysis& analysis) {
  const Size2 frame = analysis.size;
  const std::shared_ptr<const Remap> remap = settings_.oct.enabled ? nullptr : analysis.camera.remaps[0];
  const auto count = [&]() -> Searched {
    const Rect box = settings_.segments.area_in(frame);
    const Place& arena = settings_.segments.arena;
    if (arena.empty() && !remap) return {box.size().area()};
    const auto is_seen = [&](int x, int y) {
      return !remap || !is_margin((*remap)(settings_.input.mirror ? frame.width - 1 - x : x, y));
    };
    Searched searched;
    for (int y = box.top; y < box.bottom(); ++y)
      for (int x = box.left; x < box.right(); ++x)
        searched.pixels += (arena.empty() || arena.contains(x, y)) && is_seen(x, y) ? 1 : 0;
    return searched;
  };
  return static_cast<double>(searched_.get(frame, remap, count).pixels);
}

}  // namespace voxscope
