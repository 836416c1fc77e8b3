#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "app/formats/input_file.hpp"
#include "app/formats/tiff.hpp"
#include "app/sources/files/image_file.hpp"
#include "app/sources/openers.hpp"
#include "core/natural_order.hpp"

namespace voxscope {
namespace {

namespace fs = std::filesystem;

/// Whether it is no stray file, but a picture that a folder's frames do not include.
bool is_other_picture(const fs::path& file) {
  constexpr std::array<std::string_view, 7> kExtensions{".gif", ".avif", ".heic", ".heif",
                                                        ".jxl", ".tga",  ".exr"};
  return std::ranges::count(kExtensions, lower_extension(file)) > 0;
}

/// Still images as frames: one file, a folder of them, or the pages of a TIFF.
class ImageSource final : public Source {
 public:
  ImageSource(SourceKind kind, const fs::path& name, std::vector<fs::path> files, bool pin)
      : Source(kind, name.string(), pin), files_(std::move(files)) {
    if (kind == SourceKind::Image && is_tiff_file(name)) pages_.emplace(name);
    info_.frames = pages_ ? pages_->page_count() : std::ssize(files_);
    if (pages_ && info_.frames > 1) info_.kind = SourceKind::Stack;
    if (pages_ && pages_->is_interleaved())
      warn("its pages alternate between channels, slices or times, and each is taken as a frame",
           "split them and open one");
    info_.seekable = true;

    first_ = load(0);
    info_.size = first_.frame->view.size;
    info_.format = first_.frame->view.format;
  }

  void warn_of_left_out(const fs::path& picture) {
    warn(fmt::format("pictures such as {} are left out", picture.filename().string()), "convert them to PNG");
  }

 private:
  Slot produce(i64 index) override {
    Slot first = std::exchange(first_, {});
    if (index == 0 && first.frame) return first;
    return index < *info_.frames ? load(index) : Slot{};
  }

  Slot load(i64 index) {
    if (pages_) return load_page(*pages_, static_cast<int>(index));
    const fs::path& file = files_[index];
    if (is_tiff_file(file)) {
      TiffReader tiff(file);
      if (tiff.page_count() > 1)
        warn("only the first page of each TIFF in a folder is read",
             "open a TIFF by itself for all its pages");
      return load_page(tiff, 0);
    }
    Slot slot;
    if (decode_image(file, [&](const FrameView& view) { slot = new_slot(view); }))
      warn("only the first picture of an animation is read", "convert it to a video for the rest");
    return slot;
  }

  Slot load_page(TiffReader& tiff, int index) {
    const TiffReader::Page page = tiff.page(index);
    Slot slot = new_slot(page.size, page.format);
    tiff.read_page(index, slot.pixels, slot.frame->view.pitch);
    return slot;
  }

  std::vector<fs::path> files_;
  std::optional<TiffReader> pages_;
  Slot first_;  ///< Decoded on opening, to learn the size.
};

}  // namespace

std::unique_ptr<Source> open_image(const fs::path& file, const SourceOptions& options) {
  return std::make_unique<ImageSource>(SourceKind::Image, file, std::vector{file}, options.pin);
}

std::unique_ptr<Source> open_folder(const fs::path& folder, const SourceOptions& options) {
  std::error_code error;
  const fs::directory_iterator entries(folder, error);
  if (error) throw unreadable(folder, error.value());

  std::vector<fs::path> files;
  std::optional<fs::path> left_out;
  for (const fs::directory_entry& entry : entries) {
    // macOS leaves a hidden "._name.png", which is no image, beside each file that it copies.
    const bool hidden = entry.path().filename().string().starts_with('.');
    if (!hidden && is_image_file(entry.path()) && !entry.is_directory(error)) files.push_back(entry.path());
    if (!hidden && is_other_picture(entry.path())) left_out = entry.path();
  }
  if (files.empty()) {
    throw Error(
        fmt::format("{}: the folder has no images; name one with PNG, JPEG or TIFF files directly in it",
                    folder.string()));
  }
  std::ranges::sort(
      files, [](const fs::path& a, const fs::path& b) { return naturally_before(a.native(), b.native()); });
  auto source = std::make_unique<ImageSource>(SourceKind::Folder, folder, std::move(files), options.pin);
  if (left_out) source->warn_of_left_out(*left_out);
  return source;
}

}  // namespace voxscope
