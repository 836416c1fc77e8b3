#include "app/commands/batch_facts.hpp"
#include "app/commands/channel_meter.hpp"
#include "app/commands/commands.hpp"
#include "app/commands/label_writer.hpp"
#include "app/commands/playback.hpp"
#include "app/engine/mismatches.hpp"
#include "app/engine/platform.hpp"
#include "app/formats/output_file.hpp"
#include "app/outputs/segment_log.hpp"
#include "app/outputs/sender.hpp"
#include "app/outputs/side_tables.hpp"
#include "app/outputs/track_sieve.hpp"
#include "app/setup/console.hpp"
#include "app/setup/protection.hpp"

#include <fmt/format.h>

namespace voxscope {

namespace {

namespace fs = std::filesystem;

/// The tables of a run. They are opened only with the first rows, so that a source or a label file that fails
/// leaves earlier tables as they were.
class Tables {
 public:
  Tables(const Settings& settings, const AnalyzeOptions& outputs, Columns more_columns)
      : settings_(settings),
        outputs_(outputs),
        sieve_(settings.tracks.least_length),
        more_columns_(std::move(more_columns)) {}

  void add(FrameRows rows) {
    // Enough to ride out a slow write, and little enough that a stalled reader soon holds the source back.
    constexpr std::size_t kBacklogBytes = 4 << 20;
    if (!log_) {
      Columns columns = columns_for(*rows.analysis, rows.facts);
      columns.insert(columns.end(), more_columns_.begin(), more_columns_.end());
      log_.emplace(outputs_.table, outputs_.table_format(), std::move(columns), kBacklogBytes);
      sides_.emplace(outputs_.per_frame, outputs_.per_track, outputs_.landmarks, settings_, rows.facts);
    }
    write(sieve_.add(std::move(rows)));
  }

  void end_source(const std::string& name) {
    if (!log_) return;
    write(sieve_.finish());
    const std::vector<Crossings> crossings = sides_->end_source();
    for (std::size_t line = 0; line < crossings.size() && !reader_gone(); ++line) {
      print_message(Severity::Note, fmt::format("{}: line {} was crossed {} times forward and {} times back",
                                                name, settings_.measure.lines[line].name,
                                                crossings[line].forward, crossings[line].back));
    }
  }

  bool reader_gone() const { return log_ && (log_->reader_gone() || sides_->reader_gone()); }
  void close() {
    if (log_) log_->close();
  }

 private:
  void write(std::vector<FrameRows> frames) {
    for (FrameRows& rows : frames) {
      sides_->add(rows);
      log_->add(std::move(rows));
    }
  }

  const Settings& settings_;
  const AnalyzeOptions& outputs_;
  TrackSieve sieve_;
  std::optional<SegmentLog> log_;
  std::optional<SideTables> sides_;
  Columns more_columns_;
};

/// No view is drawn, so only --3d makes a volume of a TIFF.
CommonOptions checked_sources(CommonOptions options) {
  if (!options.more_sources.empty() &&
      !(options.depth + options.right + options.masks + options.trajectory).empty())
    throw UsageError("--depth, --right and --trajectory belong to one source; name only one");
  const bool in_3d = options.settings.volume.has_objects;
  options.settings.view = in_3d ? View::Volume : View::Frame;
  for (const std::string& name : options.more_sources) {
    if (in_3d || !opens_as_volume({.source = name, .raw = options.raw})) continue;
    throw UsageError(name +
                     ": it is a volume and the first source is none; analyze them apart, or give --3d");
  }
  return options;
}

void check_tables(const CommonOptions& options, const AnalyzeOptions& outputs) {
  if (outputs.table.empty()) throw UsageError("--csv needs a file's name, or - for standard output");
  if (!outputs.landmarks.empty() && options.settings.segments.mode != SegmentMode::People)
    throw UsageError("--landmarks needs --segment people");
  for (const fs::path& table : {outputs.table, outputs.per_frame, outputs.per_track, outputs.landmarks}) {
    if (table.empty()) continue;
    protect_inputs(options, table == "-" ? "/dev/stdout" : table);
    if (table == "-") continue;
    protect_other_kinds(table, OutputKind::Table);
    if (table != outputs.table) check_output(table);
  }
}

void note_guessed_rate(const SourceInfo& source) {
  if (source.fps > 0 || source.interval_s > 0 || source.frames <= 1 || source.kind == SourceKind::Raw) return;
  print_message(Severity::Note,
                fmt::format("{}: it states no frame rate, so time_s guesses {} fps; --fps sets it",
                            source.name, kNominalRate));
}

}  // namespace

int run_analyze(const CommonOptions& given, const AnalyzeOptions& outputs) {
  check_tables(given, outputs);
  const CommonOptions options = checked_sources(given);
  if (options.settings.volume.has_objects) return analyze_volumes(options, outputs);
  std::optional<LabelWriter> labels;
  if (!outputs.labels.empty()) labels.emplace(outputs.labels, options);
  std::optional<Sender> sender;
  if (!outputs.send.empty()) sender.emplace(outputs.send);
  Work work{.tracks = true};
  if (sender && sender->sends_landmarks()) work.landmarks = Landmarks::PoseAndHands;
  if (!outputs.landmarks.empty()) work.landmarks = Landmarks::All;

  ChannelMeter meter(outputs.channels, options);
  const bool has_scale = states_pixel_size(options);
  Tables tables(options.settings, outputs, meter.columns());
  const int status = Playback::run_batch(options, [&](Playback& playback, const CommonOptions& source) {
    if (outputs.table == "-" && stdout_is_terminal()) playback.hide_progress();
    const SourceInfo& info = *playback.source();
    if (labels) labels->begin(info);
    meter.begin(source);
    note_guessed_rate(info);
    const auto visit = [&](const FrameResult& result) {
      check_places(options.settings.measure, result.analysis->size);
      if (sender) sender->send(result, options.settings);
      const std::string& file = result.provenance ? result.provenance->file : info.name;
      if (labels) labels->write(playback.engine(), file);
      FrameRows rows = rows_of(result, options.settings);
      if (!options.more_sources.empty() || info.kind == SourceKind::Folder) rows.facts.file = file;
      rows.facts.others_have_scale = has_scale;
      rows.channels = meter.of_frame(playback.engine(), result.analysis->segments.size());
      tables.add(std::move(rows));
      return !tables.reader_gone();
    };
    try {
      playback.play(work, labels || !meter.is_idle() ? Playback::Pace::Lockstep : Playback::Pace::Overlapped,
                    visit);
    } catch (const std::exception&) {
      tables.end_source(info.name);
      throw;
    }
    tables.end_source(info.name);
    return !tables.reader_gone();
  });
  if (labels) labels->finish(tables.reader_gone());
  if (sender && sender->dropped() > 0)
    print_message(Severity::Warning, fmt::format("{} messages were dropped, since {} could not take them",
                                                 sender->dropped(), outputs.send));
  tables.close();
  return status;
}

}  // namespace voxscope
