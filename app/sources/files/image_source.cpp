#include <fmt/core.h>

#include <utility>

#include "app/formats/file_format.hpp"
#include "app/formats/stack_reader.hpp"
#include "app/formats/tum.hpp"
#include "app/sources/files/image_file.hpp"
#include "app/sources/files/picture_list.hpp"
#include "app/sources/openers.hpp"
#include "core/base/text.hpp"

namespace voxscope {
namespace {

namespace fs = std::filesystem;

/// The seconds since 1970 that recorders name frames by, as in 1305031102.175304.png.
std::optional<double> clock_in_name(const fs::path& file) {
  const std::string name = file.stem();
  return name.find('.') == 10 ? number_in<double>(name) : std::nullopt;
}

/// Still images as frames: one file, a folder of them, or the pictures of a stack.
class ImageSource final : public Source {
 public:
  ImageSource(SourceKind kind, const fs::path& name, PictureList list, const SourceOptions& options)
      : Source(kind, name.string(), options.pin),
        files_(std::move(list.files)),
        clocks_s_(std::move(list.clocks_s)),
        choice_{options.file.channel},
        skips_unreadable_(options.skips_unreadable && kind == SourceKind::Folder) {
    if (kind == SourceKind::Image && format_of(files_.front()).is_stack()) stack_ = open(files_.front());
    info_.frames = stack_ ? stack_->count() : std::ssize(files_);
    if (stack_ && info_.frames > 1) info_.kind = SourceKind::Stack;
    info_.seekable = true;
    if (const double span_s = clocks_s_.empty() ? 0 : clocks_s_.back() - clocks_s_.front(); span_s > 0)
      info_.fps = static_cast<double>(clocks_s_.size() - 1) / span_s;
    if (!list.left_out.empty())
      warn(fmt::format("pictures such as {} are left out", list.left_out.string()),
           "convert them to PNG, or name them as what they are");

    first_ = produce(0);
    info_.size = first_.frame->view.size;
    info_.format = first_.frame->view.format;
  }

 private:
  Slot produce(i64 index) override {
    if (Slot first = std::exchange(first_, {}); first.frame && first.frame->index == index) return first;
    for (; index < *info_.frames; ++index) {
      try {
        return timed(load(index), index);
      } catch (const Error& error) {
        if (!skips_unreadable_ || (info_.size.empty() && index + 1 == info_.frames)) throw;
        skip(error);
      }
    }
    return {};
  }

  Slot timed(Slot slot, i64 index) const {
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
    const StackFacts& facts = stack->facts();
    for (const Problem& note : facts.notes) warn(note.explanation, note.remedy, note.severity);
    if (!info_.size.empty()) return stack;
    info_.channels = facts.channels;
    info_.spacing = facts.spacing;
    info_.unit = facts.unit;
    if (info_.kind == SourceKind::Folder || stack->count() > 1) info_.interval_s = facts.interval_s;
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
  bool skips_unreadable_;
  std::unique_ptr<StackReader> stack_;
  Slot first_;  ///< Decoded on opening, to learn the size.
};

}  // namespace

std::unique_ptr<Source> open_image(const fs::path& file, const SourceOptions& options) {
  return std::make_unique<ImageSource>(SourceKind::Image, file, PictureList{.files = {file}}, options);
}

std::unique_ptr<Source> open_listed(const fs::path& list, const SourceOptions& options) {
  auto [files, clocks_s] = read_tum_list(list);
  return std::make_unique<ImageSource>(SourceKind::Folder,
                                       list.filename() == "rgb.txt" ? list.parent_path() : list,
                                       PictureList{std::move(files), std::move(clocks_s)}, options);
}

std::unique_ptr<Source> open_pictures(const std::string& spec, const SourceOptions& options) {
  return std::make_unique<ImageSource>(SourceKind::Folder, spec, list_pictures(spec), options);
}

}  // namespace voxscope
