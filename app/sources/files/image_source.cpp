#include <fmt/core.h>

#include <glob.h>
#include <utility>

#include "app/formats/file_format.hpp"
#include "app/formats/input_file.hpp"
#include "app/formats/stack_reader.hpp"
#include "app/formats/tum.hpp"
#include "app/sources/files/image_file.hpp"
#include "app/sources/openers.hpp"
#include "core/base/natural_order.hpp"
#include "core/base/text.hpp"

namespace voxscope {
namespace {

namespace fs = std::filesystem;

/// Whether it is no stray file, but a picture that a folder's frames do not include.
bool is_other_picture(const fs::path& file) {
  const std::string extension = lower_extension(file);
  return extension == ".gif" || extension == ".jxl" || extension == ".tga";
}

/// The seconds since 1970 that recorders name frames by, as in 1305031102.175304.png.
std::optional<double> clock_in_name(const fs::path& file) {
  const std::string name = file.stem();
  return name.find('.') == 10 ? number_in<double>(name) : std::nullopt;
}

/// Still images as frames: one file, a folder of them, or the pictures of a stack.
class ImageSource final : public Source {
 public:
  ImageSource(SourceKind kind, const fs::path& name, std::vector<fs::path> files,
              const SourceOptions& options)
      : Source(kind, name.string(), options.pin), files_(std::move(files)), choice_{options.file.channel} {
    if (format_of(files_.front()).is_stack()) {
      stack_ = open(files_.front());
      const StackFacts& facts = stack_->facts();
      info_.channels = facts.channels;
      info_.spacing = facts.spacing;
      info_.unit = facts.unit;
      if (kind == SourceKind::Folder || stack_->count() > 1) info_.interval_s = facts.interval_s;
      if (kind == SourceKind::Folder) stack_.reset();
    }
    info_.frames = stack_ ? stack_->count() : std::ssize(files_);
    if (stack_ && info_.frames > 1) info_.kind = SourceKind::Stack;
    info_.seekable = true;

    first_ = load(0);
    info_.size = first_.frame->view.size;
    info_.format = first_.frame->view.format;
  }

  /// Gives each file its time on a clock. They rise.
  void set_clocks(std::vector<double> clocks_s, std::string name) {
    clocks_s_ = std::move(clocks_s);
    const double span_s = clocks_s_.back() - clocks_s_.front();
    info_.fps = span_s > 0 ? static_cast<double>(clocks_s_.size() - 1) / span_s : 0;
    info_.name = std::move(name);
  }

  void warn_of_left_out(const fs::path& picture) {
    warn(fmt::format("pictures such as {} are left out", picture.filename().string()),
         "convert them to PNG, or name them as what they are");
  }

 private:
  Slot produce(i64 index) override {
    Slot first = std::exchange(first_, {});
    if (index >= *info_.frames) return {};
    Slot slot = index == 0 && first.frame ? first : load(index);
    if (!stack_) slot.frame->clock_s = clocks_s_.empty() ? clock_in_name(files_[index]) : clocks_s_[index];
    if (index == 0) return slot;
    if (!clocks_s_.empty())
      slot.frame->time_s = clocks_s_[index] - clocks_s_.front();
    else if (stack_ && !stack_->facts().times_s.empty())
      slot.frame->time_s = stack_->facts().times_s[index];
    else if (info_.interval_s > 0)
      slot.frame->time_s = static_cast<double>(index) * info_.interval_s;
    return slot;
  }

  std::unique_ptr<StackReader> open(const fs::path& file) {
    std::unique_ptr<StackReader> stack = open_stack(file, choice_);
    for (const Problem& note : stack->facts().notes) warn(note.explanation, note.remedy, note.severity);
    return stack;
  }

  Slot load(i64 index) {
    if (stack_) return load_from(*stack_, static_cast<int>(index), files_.front());
    const fs::path& file = files_[index];
    if (format_of(file).is_stack()) {
      const std::unique_ptr<StackReader> stack = open(file);
      if (stack->count() > 1)
        warn("only the first page of each TIFF in a folder is read",
             "open a TIFF by itself for all its pages");
      return load_from(*stack, 0, file);
    }
    Slot slot;
    if (decode_image(file, [&](const FrameView& view) { slot = new_slot(view); }))
      warn("only the first picture of an animation or a burst is read", "convert it to a video for the rest");
    slot.frame->provenance = std::make_shared<const Provenance>(Provenance{file});
    return slot;
  }

  Slot load_from(StackReader& stack, int index, const fs::path& file) {
    const PlaneLayout layout = stack.layout(index);
    Slot slot = new_slot(layout.size, layout.format());
    stack.read_frame(index, slot.pixels, slot.frame->view.pitch);
    Provenance provenance{file};
    if (const StackFacts& facts = stack.facts(); facts.spacing && !facts.unit.empty())
      provenance.scale = {{as_written(facts.spacing->x), as_written(facts.spacing->y)}, facts.unit};
    slot.frame->provenance = std::make_shared<const Provenance>(std::move(provenance));
    return slot;
  }

  std::vector<fs::path> files_;
  std::vector<double> clocks_s_;
  StackChoice choice_;
  std::unique_ptr<StackReader> stack_;
  Slot first_;  ///< Decoded on opening, to learn the size.
};

}  // namespace

std::unique_ptr<Source> open_image(const fs::path& file, const SourceOptions& options) {
  return std::make_unique<ImageSource>(SourceKind::Image, file, std::vector{file}, options);
}

std::unique_ptr<Source> open_listed(const fs::path& list, const SourceOptions& options) {
  auto [files, clocks_s] = read_tum_list(list);
  auto source = std::make_unique<ImageSource>(SourceKind::Folder, list, std::move(files), options);
  source->set_clocks(std::move(clocks_s), list.filename() == "rgb.txt" ? list.parent_path() : list);
  return source;
}

std::unique_ptr<Source> open_pattern(const std::string& pattern, const SourceOptions& options) {
  glob_t matches{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&matches, globfree);
  glob(pattern.c_str(), GLOB_NOSORT, nullptr, &matches);
  std::vector<std::string> names(matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
  std::erase_if(names, [](const std::string& name) { return !format_of(name).is_image(); });
  if (names.empty()) throw Error(pattern + ": there is no such file, and no image matches it");
  sort_naturally(names);
  return std::make_unique<ImageSource>(SourceKind::Folder, pattern,
                                       std::vector<fs::path>(names.begin(), names.end()), options);
}

std::unique_ptr<Source> open_folder(const fs::path& folder, const SourceOptions& options) {
  std::error_code error;
  const fs::directory_iterator entries(folder, error);
  if (error) throw unreadable(folder, error.value());

  std::vector<std::string> names, unnamed;
  std::optional<fs::path> left_out;
  for (const fs::directory_entry& entry : entries) {
    const std::string name = entry.path().filename();
    // macOS leaves a hidden "._name.png", which is no image, beside each file that it copies.
    if (name.starts_with('.') || entry.is_directory(error)) continue;
    if (format_by_name(name).is_image()) {
      names.push_back(name);
    } else if (format_of(entry).is_image()) {
      unnamed.push_back(name);
    } else if (is_other_picture(name)) {
      left_out = name;
    }
  }
  // Beside files that are named as images, one that is not is more likely a backup than a frame.
  if (names.empty()) std::swap(names, unnamed);
  if (!unnamed.empty()) left_out = unnamed.front();
  if (names.empty()) {
    throw Error(
        fmt::format("{}: the folder has no images; name one with PNG, JPEG or TIFF files directly in it",
                    folder.string()));
  }
  sort_naturally(names);
  std::vector<fs::path> files;
  files.reserve(names.size());
  for (const std::string& name : names) files.push_back(folder / name);
  auto source = std::make_unique<ImageSource>(SourceKind::Folder, folder, std::move(files), options);
  if (left_out) source->warn_of_left_out(*left_out);
  return source;
}

}  // namespace voxscope
