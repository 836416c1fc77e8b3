#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "app/commands/playback.hpp"
#include "app/common/console.hpp"
#include "app/engine/platform.hpp"
#include "app/formats/tiff.hpp"
#include "app/formats/volume_file.hpp"
#include "app/outputs/segment_log.hpp"
#include "core/text.hpp"

namespace voxscope {
namespace {

namespace fs = std::filesystem;

/// Enough to ride out a slow write, and little enough that a stalled reader soon holds the source back.
constexpr std::size_t kBacklogBytes = 4 << 20;

/// The names of label files: text around at most one %d or %05d. The user's text is never a format string.
class NumberedName {
 public:
  explicit NumberedName(std::string_view pattern) {
    if (!is_tiff_file(pattern))
      throw UsageError(fmt::format("--labels {}: labels are 32-bit TIFF; end the name in .tif", pattern));
    for (std::size_t at = 0; at < pattern.size(); ++at) {
      std::string& text = digits_ ? after_ : before_;
      if (pattern[at] != '%' || pattern[at + 1] == '%') {
        text += pattern[at];
        if (pattern[at] == '%') ++at;
        continue;
      }
      const std::size_t end = pattern.find_first_not_of("0123456789", at + 1);
      if (digits_ || pattern[end] != 'd' || end - at > 4) {
        throw UsageError(fmt::format(
            "--labels {}: write the frame's number once, as %d or %05d, and a percent sign as %%", pattern));
      }
      digits_ = number_in<int>(pattern.substr(at + 1, end - at - 1)).value_or(1);
      at = end;
    }
  }

  bool has_number() const { return digits_.has_value(); }
  fs::path of(i64 frame) const {
    return digits_ ? fmt::format("{}{:0{}}{}", before_, frame, *digits_, after_) : before_;
  }

 private:
  std::string before_, after_;
  std::optional<int> digits_;
};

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
  std::optional<NumberedName> labels;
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
  if (outputs.table == "-" && stdout_is_terminal()) playback.hide_progress();

  // Opened only with the first rows, so that a source or a label file that fails leaves an earlier table as
  // it was.
  std::optional<SegmentLog> log;
  Engine& engine = playback.engine();
  const auto pace = labels ? Playback::Pace::Lockstep : Playback::Pace::Overlapped;
  playback.play({.tracks = true}, pace, [&](const FrameResult& result) {
    if (labels) write_labels(options, labels->of(result.id.index), engine);
    if (!log)
      log.emplace(outputs.table, outputs.format.value_or(table_format_of(outputs.table)), kBacklogBytes);
    log->add(rows_of(result, options.settings));
    return !log->reader_gone();
  });
  if (labels && log->reader_gone())
    print_message(Severity::Warning, fmt::format("the table's reader has gone, so the labels end at frame {}",
                                                 engine.frames()->id.index));
  log->close();
  return 0;
}

}  // namespace voxscope
