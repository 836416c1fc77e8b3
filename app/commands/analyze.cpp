#include <fmt/core.h>

#include <optional>
#include <set>

#include "app/commands/commands.hpp"
#include "app/commands/label_names.hpp"
#include "app/commands/playback.hpp"
#include "app/common/console.hpp"
#include "app/engine/platform.hpp"
#include "app/formats/tiff.hpp"
#include "app/formats/volume_file.hpp"
#include "app/outputs/segment_log.hpp"

namespace voxscope {
namespace {

namespace fs = std::filesystem;

/// Enough to ride out a slow write, and little enough that a stalled reader soon holds the source back.
constexpr std::size_t kBacklogBytes = 4 << 20;

void warn_if_labels_become_input(const CommonOptions& options, const LabelNames& labels) {
  if (std::error_code ignored; !fs::equivalent(resolved(labels.of(0)).parent_path(), options.source, ignored))
    return;
  print_message(
      Severity::Warning,
      fmt::format("the labels go into the source folder {}, so the next run will read them as frames; "
                  "give them a folder of their own",
                  options.source));
}

void warn_of_older_labels(const LabelNames& labels, const std::set<i64>& older) {
  if (older.empty()) return;
  print_message(
      Severity::Warning,
      fmt::format("{} label files of an earlier run remain beside the new ones, from {} on; delete them "
                  "or use another folder",
                  older.size(), labels.of(*older.begin()).string()));
}

void write_labels(const CommonOptions& options, const fs::path& file, Engine& engine) {
  protect_inputs(options, file);
  std::error_code reported_by_the_write;
  fs::create_directory(file.parent_path(), reported_by_the_write);
  const HostImage<u32> labels = engine.ask([](Pipeline& pipeline) { return pipeline.labels(); });
  write_label_tiff(file, labels.view());
}

}  // namespace

int run_analyze(const CommonOptions& options, const AnalyzeOptions& outputs) {
  if (outputs.table.empty()) throw UsageError("--csv needs a file's name, or - for standard output");
  std::optional<LabelNames> labels;
  if (!outputs.labels.empty()) labels.emplace(outputs.labels);
  protect_inputs(options, outputs.table == "-" ? "/dev/stdout" : outputs.table);
  protect_footage(outputs.table);
  if (labels) protect_inputs(options, labels->of(0));

  // No view is drawn, so a TIFF is frames whatever a preset's view is.
  CommonOptions frames = options;
  frames.settings.view = View::Frame;
  if (opens_as_volume(frames))
    throw Error(options.source + ": it is a volume, and analyze measures frames; try info, render or export");
  Playback playback(frames);
  if (labels && !labels->has_number() && options.frames != 1 && playback.source()->frames != 1) {
    throw UsageError(
        fmt::format("--labels {}: each frame needs a file of its own; put %05d in the name", outputs.labels));
  }
  if (labels) warn_if_labels_become_input(options, *labels);
  std::set<i64> older_labels = labels ? labels->existing() : std::set<i64>();
  if (const SourceInfo& source = *playback.source();
      source.fps == 0 && source.interval_s == 0 && source.frames > 1 && options.raw.empty()) {
    print_message(Severity::Note,
                  fmt::format("{}: it states no frame rate, so time_s guesses {} fps; --fps sets it",
                              source.name, kNominalRate));
  }
  if (outputs.table == "-" && stdout_is_terminal()) playback.hide_progress();

  // Opened only with the first rows, so that a source or a label file that fails leaves an earlier table as
  // it was.
  std::optional<SegmentLog> log;
  Engine& engine = playback.engine();
  const auto pace = labels ? Playback::Pace::Lockstep : Playback::Pace::Overlapped;
  playback.play({.tracks = true}, pace, [&](const FrameResult& result) {
    if (labels) write_labels(options, labels->of(result.id.index), engine);
    older_labels.erase(result.id.index);
    if (!log)
      log.emplace(outputs.table, outputs.format.value_or(table_format_of(outputs.table)),
                  columns_for(*result.analysis), kBacklogBytes);
    log->add(rows_of(result, options.settings));
    return !log->reader_gone();
  });
  if (labels && log->reader_gone())
    print_message(Severity::Warning, fmt::format("the table's reader has gone, so the labels end at frame {}",
                                                 engine.frames()->id.index));
  if (labels) warn_of_older_labels(*labels, older_labels);
  log->close();
  return 0;
}

}  // namespace voxscope
