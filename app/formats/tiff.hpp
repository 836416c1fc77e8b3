#pragma once

#include <filesystem>
#include <memory>

#include "core/frame.hpp"
#include "core/view.hpp"
#include "core/volume.hpp"

namespace voxscope {

/// The pages of a TIFF, upright, without thumbnails. Every failure is an Error that names the file.
class TiffReader {
 public:
  struct Page {
    Size2 size;
    /// Unsigned 8 and 16 bits keep their depth; other grey types become Float32; alpha is dropped.
    PixelFormat format = PixelFormat::Grey8;
  };

  explicit TiffReader(const std::filesystem::path& file);
  ~TiffReader();
  TiffReader(const TiffReader&) = delete;
  TiffReader& operator=(const TiffReader&) = delete;

  int page_count() const;
  /// Whether ImageJ or OME says that the pages run through more than one of channels, slices and times.
  bool is_interleaved();
  Page page(int index);
  /// Decodes a page into rows `pitch` bytes apart, of the size and format that `page` gives.
  void read_page(int index, std::byte* pixels, std::size_t pitch);
  /// All pages as slices: grey in its own type, colour as luma.
  Volume read_stack();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Writes one page of unsigned 32-bit samples, deflated.
void write_label_tiff(const std::filesystem::path& file, HostView<const u32> labels);

}  // namespace voxscope
