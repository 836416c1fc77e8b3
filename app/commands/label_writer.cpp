#include "app/commands/label_writer.hpp"

#include "app/formats/nrrd.hpp"
#include "app/formats/output_file.hpp"
#include "app/formats/tiff.hpp"
#include "app/setup/console.hpp"

#include <fmt/format.h>

namespace voxscope {

namespace fs = std::filesystem;

LabelWriter::LabelWriter(const std::string& pattern, const CommonOptions& options)
    : pattern_(pattern),
      of_volumes_(options.settings.volume.has_objects),
      has_one_frame_(options.frames == 1),
      inputs_(options) {
  if (!options.more_sources.empty() && !names_.has_name())
    throw UsageError(
        fmt::format("--labels {}: each source needs files of its own; put %s in the name", pattern));
}

void LabelWriter::begin(const SourceInfo& info) const {
  const bool is_named_apart = names_.has_number() || (names_.has_name() && info.kind == SourceKind::Folder);
  if (!is_named_apart && !has_one_frame_ && info.frames != 1)
    throw UsageError(
        fmt::format("--labels {}: each frame needs a file of its own; put %05d in the name", pattern_));
}

void LabelWriter::write(Engine& engine, const std::string& source, i64 time_point) {
  const fs::path file = (fs::path(source) / "").parent_path();  // A folder's name may end in a slash.
  if (const fs::path& first = named_.try_emplace(file.stem(), file).first->second;
      names_.has_name() && first != file)
    throw OutputError(
        fmt::format("{} and {} would have the same label file; rename one", first.string(), file.string()));
  latest_ = of_volumes_ ? time_point : engine.frames()->id.index;
  const fs::path output = names_.of(latest_, file);
  inputs_.protect(output);
  if (!of_volumes_) inputs_.keep_apart(output);
  protect_other_kinds(output, OutputKind::Labels);
  std::error_code reported_by_the_write;
  fs::create_directory(output.parent_path(), reported_by_the_write);
  if (of_volumes_) {
    write_nrrd(output, engine.ask(&Pipeline::volume_labels));
  } else {
    write_label_tiff(output, engine.ask(&Pipeline::labels).view());
  }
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
