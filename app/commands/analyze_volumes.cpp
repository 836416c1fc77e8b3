#include "app/commands/commands.hpp"
#include "app/commands/label_writer.hpp"
#include "app/commands/playback.hpp"
#include "app/formats/line_stream.hpp"
#include "app/outputs/object_rows.hpp"
#include "app/setup/console.hpp"

#include <fmt/core.h>

#include <cmath>

namespace voxscope {
namespace {

void note_range(const std::string& name, const Objects& objects) {
  const bool is_upper = std::isinf(objects.range.high);
  print_message(Severity::Note,
                fmt::format("{}: values {} {:.6g} are objects; --range sets others", name,
                            is_upper ? "from" : "up to", is_upper ? objects.range.low : objects.range.high));
}

}  // namespace

int analyze_volumes(const CommonOptions& options, const AnalyzeOptions& outputs) {
  if (!outputs.per_frame.empty() || !outputs.per_track.empty() || !outputs.send.empty() ||
      !outputs.landmarks.empty() || !options.trajectory.empty())
    throw UsageError(
        "--per-frame, --per-track, --landmarks, --send and --trajectory are for frames, and this is a "
        "volume");
  std::optional<LabelWriter> labels;
  if (!outputs.labels.empty()) labels.emplace(outputs.labels, options);
  std::optional<LineStream> table;  // Opened with the first rows, so that a failure leaves an earlier table.
  return Playback::run_batch(options, [&](Playback& playback, const CommonOptions& source) {
    Engine& engine = playback.engine();
    for (const Problem& note : volume_notes(source)) print_problem(note);
    if (playback.source()) {
      const auto stack = std::make_shared<Volume>();
      playback.end_endless_source();
      playback.play_into(*stack);
      engine.load(stack);
    }
    const std::string name = display_name(source.source);
    const std::shared_ptr<const Objects> objects = engine.run({.keep_up = false}).objects;
    if (!options.settings.segments.range) note_range(name, *objects);
    if (labels) labels->write(engine, name);
    const bool is_first = !table;
    if (is_first) table.emplace(outputs.table);
    bool is_read = true;
    write_object_rows(*objects, engine.volume()->header(options.settings.measure.pixel_size),
                      options.more_sources.empty() ? std::nullopt : std::optional(name),
                      outputs.format.value_or(table_format_of(outputs.table)), is_first,
                      [&](std::string_view lines) { return is_read = table->write(lines); });
    return is_read;
  });
}

}  // namespace voxscope
