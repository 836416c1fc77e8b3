#include "app/commands/batch_facts.hpp"
#include "app/commands/channel_meter.hpp"
#include "app/commands/commands.hpp"
#include "app/commands/label_writer.hpp"
#include "app/commands/playback.hpp"
#include "app/engine/platform.hpp"
#include "app/formats/line_stream.hpp"
#include "app/outputs/object_rows.hpp"
#include "app/setup/console.hpp"

#include <fmt/core.h>

#include <cmath>

namespace voxscope {
namespace {

void note_range(const std::string& name, const Objects& objects, const Settings& found) {
  if (found.segments.range) return;
  const char* what = has_ground(found.segments.contrast) ? "contrasts" : "values";
  const bool is_upper = std::isinf(objects.range.high);
  print_message(Severity::Note,
                fmt::format("{}: {} {} {:.6g} are objects; --range sets others", name, what,
                            is_upper ? "from" : "up to", is_upper ? objects.range.low : objects.range.high));
}

/// It is opened with the first rows, so that a failure leaves an earlier table.
class ObjectTable {
 public:
  ObjectTable(const CommonOptions& options, const AnalyzeOptions& outputs, ChannelMeter& meter)
      : options_(options), outputs_(outputs), meter_(meter), has_times_(has_time_points(options)) {}

  /// Returns whether anybody still reads it.
  bool write(Engine& engine, const Objects& objects, const std::string& file, std::size_t point,
             double time_s) {
    ObjectExtras extras{.values = meter_.of_volume(engine, objects.rows.size(), point)};
    if (!options_.more_sources.empty()) extras.shared.push_back({"file", file});
    if (has_times_)
      extras.shared.insert(extras.shared.end(), {{"frame", static_cast<i64>(point)}, {"time_s", time_s}});
    for (const SegmentColumn* column : meter_.columns()) extras.names.emplace_back(column->name);
    const bool is_first = !stream_;
    if (is_first) stream_.emplace(outputs_.table);
    write_object_rows(objects, engine.volume()->header(options_.settings.measure.pixel_size), extras,
                      outputs_.table_format(), is_first,
                      [&](std::string_view lines) { return stream_->write(lines); });
    return !stream_->reader_gone();
  }

 private:
  const CommonOptions& options_;
  const AnalyzeOptions& outputs_;
  ChannelMeter& meter_;
  bool has_times_;
  std::optional<LineStream> stream_;
};

}  // namespace

int analyze_volumes(const CommonOptions& options, const AnalyzeOptions& outputs) {
  if (!outputs.per_frame.empty() || !outputs.per_track.empty() || !outputs.send.empty() ||
      !outputs.landmarks.empty() || !options.trajectory.empty())
    throw UsageError(
        "--per-frame, --per-track, --landmarks, --send and --trajectory are for frames, and this is a "
        "volume");
  std::optional<LabelWriter> labels;
  if (!outputs.labels.empty()) labels.emplace(outputs.labels, options);
  ChannelMeter meter(outputs.channels, options);
  ObjectTable table(options, outputs, meter);
  return Playback::run_batch(options, [&](Playback& playback, const CommonOptions& source) {
    Engine& engine = playback.engine();
    const std::string name = display_name(source.source);
    const std::unique_ptr<StackReader> stack = open_volumes(source);
    std::vector<TimePoint> points(1);
    if (stack) {
      if (!stack->facts().time_points.empty()) points = stack->facts().time_points;
      for (Problem note : stack->facts().notes) {
        note.explanation = name + ": " + note.explanation;
        print_problem(note);
      }
    }
    if (labels && points.size() > 1) labels->begin({.frames = std::ssize(points)});
    meter.begin(source);
    if (playback.source()) {
      const auto frames = std::make_shared<Volume>();
      playback.end_endless_source();
      playback.play_into(*frames);
      engine.load(frames);
    }
    for (std::size_t point = 0; point < points.size(); ++point) {
      if (point > 0 && interrupted()) break;
      if (point > 0) engine.load(std::make_shared<const Volume>(stack->read_volume(point)));
      const std::shared_ptr<const Objects> objects = engine.run({.keep_up = false}).objects;
      if (point == 0) note_range(name, *objects, engine.found_settings());
      if (labels) labels->write(engine, name, static_cast<i64>(point));
      if (!table.write(engine, *objects, name, point, points[point].time_s)) return false;
    }
    return true;
  });
}

}  // namespace voxscope
