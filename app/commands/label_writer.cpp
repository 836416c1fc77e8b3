#include "app/commands/label_writer.hpp"

#include "app/formats/tiff.hpp"
#include "app/setup/console.hpp"

#include <fmt/format.h>

namespace voxscope {

namespace fs = std::filesystem;

LabelWriter::LabelWriter(const std::string& pattern, const CommonOptions& options)
    : pattern_(pattern), options_(options) {
  if (!options.more_sources.empty() && !names_.has_name())
    throw UsageError(
        fmt::format("--labels {}: each source needs files of its own; put %s in the name", pattern));
  protect_inputs(options, names_.of(0, options.source));
}

void LabelWriter::begin(const std::string& source, const SourceInfo& info) {
  const bool is_named_apart = names_.has_number() || (names_.has_name() && info.kind == SourceKind::Folder);
  if (!is_named_apart && options_.frames != 1 && info.frames != 1)
    throw UsageError(
        fmt::format("--labels {}: each frame needs a file of its own; put %05d in the name", pattern_));
  if (std::error_code ignored; !fs::equivalent(resolved(names_.of(0)).parent_path(), source, ignored)) return;
  print_message(Severity::Warning, fmt::format("the labels go into the source folder {}, so the next run "
                                               "will read them as frames; give them a folder of their own",
                                               source));
}

void LabelWriter::write(Engine& engine, const fs::path& file) {
  latest_ = engine.frames()->id.index;
  if (names_.has_name()) {
    if (const fs::path& first = named_.try_emplace(file.stem(), file).first->second; first != file)
      throw Error(
          fmt::format("{} and {} would have the same label file; rename one", first.string(), file.string()));
  }
  const fs::path output = names_.of(latest_, file);
  protect_inputs(options_, output);
  std::error_code reported_by_the_write;
  fs::create_directory(output.parent_path(), reported_by_the_write);
  const HostImage<u32> labels = engine.ask([](Pipeline& pipeline) { return pipeline.labels(); });
  write_label_tiff(output, labels.view());
  older_.erase(latest_);
}

void LabelWriter::finish(bool reader_gone) const {
  if (reader_gone)
    print_message(Severity::Warning,
                  fmt::format("the table's reader has gone, so the labels end at frame {}", latest_));
  if (older_.empty()) return;
  print_message(Severity::Warning, fmt::format("{} label files of an earlier run remain beside the new ones, "
                                               "from {} on; delete them or use another folder",
                                               older_.size(), names_.of(*older_.begin()).string()));
}

}  // namespace voxscope
