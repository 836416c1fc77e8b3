#include <fmt/core.h>

#include <utility>

#include "app/formats/file_format.hpp"
#include "app/formats/stack_reader.hpp"
#include "app/sources/files/image_file.hpp"
#include "app/sources/files/picture_list.hpp"
#include "app/sources/mask_frames.hpp"
#include "app/sources/openers.hpp"
#include "core/base/text.hpp"

namespace voxscope {
namespace {

namespace fs = std::filesystem;

constexpr float kMillimetresPerMetre = 1000, kUnclearDepthScale = -1;

/// Still images as frames: one file, a folder of them, or the pictures of a stack.
class ImageSource final : public Source {
 public:
  ImageSource(SourceKind kind, const fs::path& name, PictureList list, const SourceOptions& options)
      : Source(kind, name.string(), options.pin),
        list_(std::move(list)),
        choice_{.channel = options.file.channel, .as_masks = options.role == SourceRole::Masks},
        role_(options.role),
        skips_unreadable_(options.skips_unreadable && kind == SourceKind::Folder) {
    if (kind == SourceKind::Image && format_of(list_.files.front()).is_stack())
      stack_ = open(list_.files.front());
    info_.frames = stack_ ? stack_->count() : std::ssize(list_.files);
    if (stack_ && info_.frames > 1) info_.kind = SourceKind::Stack;
    info_.seekable = true;
    if (const std::vector<double>& clocks = list_.clocks_s; !clocks.empty() && clocks.back() > clocks.front())
      set_rate(static_cast<double>(clocks.size() - 1) / (clocks.back() - clocks.front()));
    if (!list_.left_out.empty())
      warn(fmt::format("pictures such as {} are left out", list_.left_out.string()),
           "convert them to PNG, or name them as what they are");

    first_ = produce(0);
    info_.size = first_.frame->view.size;
    info_.format = first_.frame->view.format;
  }

  const PictureList* pictures() const override { return info_.kind == SourceKind::Stack ? nullptr : &list_; }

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
    const bool has_clock = !list_.clocks_s.empty() && pictures() != nullptr;
    if (has_clock) slot.frame->clock_s = list_.clocks_s[index];
    if (slot.frame->view.format == PixelFormat::Grey16) slot.frame->depth_scale = list_.depth_scale;
    if (index == 0) return slot;
    if (has_clock)
      slot.frame->time_s = list_.clocks_s[index] - list_.clocks_s.front();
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
    if ((info_.kind == SourceKind::Folder && list_.clocks_s.empty()) || stack->count() > 1)
      info_.interval_s = facts.interval_s;
    return stack;
  }

  Slot load(i64 index) {
    if (stack_) return load_from(*stack_, static_cast<int>(index), list_.files.front());
    const fs::path& file = list_.files[index];
    if (format_of(file).is_stack()) {
      const std::unique_ptr<StackReader> stack = open(file);
      if (stack->count() > 1)
        warn("only the first page of each TIFF in a folder is read",
             "open a TIFF by itself for all its pages");
      return load_from(*stack, 0, file);
    }
    Slot slot;
    const PictureNotes notes =
        decode_image(file, [&](const FrameView& view) { slot = new_slot(view); }, role_);
    if (notes.has_scale) slot.frame->depth_scale = kUnclearDepthScale;
    if (notes.has_others)
      warn("only the first picture of an animation or a burst is read", "convert it to a video for the rest");
    slot.frame->provenance = std::make_shared<const Provenance>(Provenance{file});
    return slot;
  }

  Slot load_from(StackReader& stack, int index, const fs::path& file) {
    const PlaneLayout layout = stack.layout(index);
    if (role_ == SourceRole::Masks && layout.samples == 1) {
      Slot masks = new_slot(layout.size, PixelFormat::Labels32);
      fill_with_masks(masks, stack.decode(index).data(), layout.type, file.string());
      return masks;
    }
    Slot slot = new_slot(layout.size, layout.format());
    stack.read_frame(index, slot.pixels, slot.frame->view.pitch);
    // Signed and 32-bit integers become floats here, and are no metres for that.
    if (is_float(layout.format()) && layout.type != VoxelType::F32 && layout.type != VoxelType::F64)
      slot.frame->depth_scale = list_.depth_scale > 0 ? list_.depth_scale : kMillimetresPerMetre;
    Provenance provenance{file};
    if (const StackFacts& facts = stack.facts(); facts.spacing && !facts.unit.empty())
      provenance.scale = {{as_written(facts.spacing->x), as_written(facts.spacing->y)}, facts.unit};
    slot.frame->provenance = std::make_shared<const Provenance>(std::move(provenance));
    return slot;
  }

  PictureList list_;
  StackChoice choice_;
  SourceRole role_;
  bool skips_unreadable_;
  std::unique_ptr<StackReader> stack_;
  Slot first_;  ///< Decoded on opening, to learn the size.
};

}  // namespace

std::unique_ptr<Source> open_image(const fs::path& file, const SourceOptions& options) {
  return std::make_unique<ImageSource>(SourceKind::Image, file, list_pictures(file), options);
}

std::unique_ptr<Source> open_listed(const std::string& list, const SourceOptions& options) {
  const fs::path file = list;
  return std::make_unique<ImageSource>(SourceKind::Folder,
                                       file.filename() == "rgb.txt" ? file.parent_path() : file,
                                       read_picture_list(list), options);
}

std::unique_ptr<Source> open_pictures(const std::string& spec, const SourceOptions& options) {
  return std::make_unique<ImageSource>(SourceKind::Folder, spec, list_pictures(spec), options);
}

}  // namespace voxscope
