#include "app/commands/commands.hpp"
#include "app/commands/label_names.hpp"
#include "app/commands/playback.hpp"
#include "app/engine/platform.hpp"
#include "app/formats/line_stream.hpp"
#include "app/formats/nrrd.hpp"
#include "app/outputs/object_rows.hpp"
#include "app/setup/console.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace voxscope {
namespace {

namespace fs = std::filesystem;

/// One for each source, or none.
std::vector<fs::path> label_files(const CommonOptions& options, std::span<const CommonOptions> sources,
                                  const std::string& pattern) {
  if (pattern.empty()) return {};
  const LabelNames names(pattern, true);
  std::vector<fs::path> files;
  for (const CommonOptions& source : sources) {
    // A folder's name may end in a slash.
    const fs::path file = names.of(0, (fs::path(source.source) / "").parent_path());
    if (std::ranges::count(files, file) > 0)
      throw UsageError(fmt::format(
          "--labels {}: each volume needs a file of its own; put %s in the name, and name them apart",
          pattern));
    protect_inputs(options, file);
    files.push_back(file);
  }
  return files;
}

/// Makes one volume of a source's frames.
void stack_frames(Playback& playback) {
  playback.end_endless_source();
  const std::string name = playback.source()->name;
  Volume stack;
  playback.play_as_slices([&](const Volume& slice) {
    if (stack.data.empty()) return void(stack = slice);
    if (slice.size != Size3{stack.size.x, stack.size.y} || slice.type != stack.type)
      throw Error(fmt::format("{}: frame {} differs from the first in size or type, so they make no volume",
                              name, stack.size.z));
    check_volume_size(stack.size.x, stack.size.y, ++stack.size.z, stack.type, name);
    stack.data.insert(stack.data.end(), slice.data.begin(), slice.data.end());
  });
  playback.engine().load(std::make_shared<const Volume>(std::move(stack)));
}

void note_range(const std::string& name, const Objects& objects) {
  const bool is_upper = std::isinf(objects.range.high);
  print_message(Severity::Note,
                fmt::format("{}: values {} {:.6g} are objects; --range sets others", name,
                            is_upper ? "from" : "up to", is_upper ? objects.range.low : objects.range.high));
}

}  // namespace

int analyze_volumes(const CommonOptions& options, std::span<const CommonOptions> sources,
                    const AnalyzeOptions& outputs) {
  if (!outputs.per_frame.empty() || !outputs.per_track.empty() || !outputs.send.empty() ||
      !options.trajectory.empty())
    throw UsageError(
        "--per-frame, --per-track, --send and --trajectory are for frames, and this is a volume");
  const std::vector<fs::path> labels = label_files(options, sources, outputs.labels);
  Playback playback(sources.front());
  Engine& engine = playback.engine();
  std::optional<LineStream> table;  // Opened with the first rows, so that a failure leaves an earlier table.
  bool is_read = true;
  for (std::size_t index = 0; index < sources.size() && is_read && (index == 0 || !interrupted()); ++index) {
    if (index > 0) playback.open(sources[index]);
    for (const Problem& note : volume_notes(sources[index])) print_problem(note);
    if (playback.source()) stack_frames(playback);
    const std::string name = display_name(sources[index].source);
    const std::shared_ptr<const Objects> objects = engine.run({.keep_up = false}).objects;
    if (!options.settings.segments.range) note_range(name, *objects);
    if (!labels.empty()) {
      std::error_code reported_by_the_write;
      fs::create_directory(labels[index].parent_path(), reported_by_the_write);
      write_nrrd(labels[index], engine.ask([](Pipeline& pipeline) { return pipeline.volume_labels(); }));
    }
    if (!table) table.emplace(outputs.table);
    write_object_rows(*objects, engine.volume()->header(options.settings.measure.pixel_size),
                      sources.size() > 1 ? std::optional(name) : std::nullopt,
                      outputs.format.value_or(table_format_of(outputs.table)), index == 0,
                      [&](std::string_view lines) { return is_read = table->write(lines); });
  }
  return 0;
}

}  // namespace voxscope
