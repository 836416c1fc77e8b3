#include "app/sources/camera/motion_jpeg.hpp"

#include <cstdio>
// These need FILE, and each other in this order.
#include <jpeglib.h>

#include <jerror.h>

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>

#include "core/base/error.hpp"

namespace voxscope {
namespace {

/// Bytes left over once the picture is full. A few, or a run of one value, are the camera's padding. More are
/// the rest of the real picture, after foreign data took its place.
bool is_padding(const jpeg_decompress_struct& decoder) {
  constexpr int kFew = 64;
  if (decoder.err->msg_parm.i[0] <= kFew || decoder.input_scan_number == 0) return true;
  // The decoder has stopped at the marker, and counts up to 8 bytes that it had read ahead.
  const std::span last(decoder.src->next_input_byte - kFew / 2, kFew / 2);
  return std::ranges::count(last, last.front()) == std::ssize(last);
}

// libjpeg's handlers must not return from a failure. On x86-64 an exception unwinds through its C.
[[noreturn]] void on_failure(j_common_ptr /*decoder*/) { throw Error("a damaged JPEG"); }

void on_message(j_common_ptr decoder, int /*level*/) {
  const int code = decoder->err->msg_code;
  if (code == JWRN_HIT_MARKER || code == JWRN_MUST_RESYNC || code == JWRN_HUFF_BAD_CODE ||
      (code == JWRN_EXTRANEOUS_DATA && !is_padding(*reinterpret_cast<j_decompress_ptr>(decoder))))
    on_failure(decoder);
}

/// Lost packets can leave zeros, which decode without complaint. Cut out, they show as missing data, while
/// zeros that were padding are not missed. `kept` holds the shortened data.
void cut_runs_of_zeros(jpeg_decompress_struct& decoder, std::string& kept) {
  // Where "end of block" has the code 0, a flat area is all zeros. The standard tables are not like that.
  const JHUFF_TBL* table = decoder.ac_huff_tbl_ptrs[decoder.comp_info[0].ac_tbl_no % NUM_HUFF_TBLS];
  if (decoder.progressive_mode != 0 || (table != nullptr && table->huffval[0] == 0)) return;

  constexpr std::size_t kRun = 64, kMayBeData = 8;
  const std::string run(kRun, '\0');
  std::string_view rest(reinterpret_cast<const char*>(decoder.src->next_input_byte),
                        decoder.src->bytes_in_buffer);
  for (std::size_t at = 0; (at = rest.find(run)) != std::string_view::npos;) {
    kept += rest.substr(0, at + kMayBeData);
    rest.remove_prefix(std::min(rest.find_first_not_of('\0', at), rest.size()));
    if (!rest.empty() && rest.front() != '\xFF') throw Error("zeros that are not before a marker");
  }
  if (kept.empty()) return;
  kept += rest;
  decoder.src->next_input_byte = reinterpret_cast<const JOCTET*>(kept.data());
  decoder.src->bytes_in_buffer = kept.size();
}

}  // namespace

Slot decode_motion_jpeg(std::span<const u8> bytes, const std::function<Slot(Size2)>& new_slot) try {
  jpeg_error_mgr handlers{};
  jpeg_decompress_struct decoder{.err = jpeg_std_error(&handlers)};
  handlers.error_exit = on_failure;
  handlers.emit_message = on_message;
  const std::unique_ptr<jpeg_decompress_struct, void (*)(j_decompress_ptr)> owner(&decoder,
                                                                                  jpeg_destroy_decompress);
  jpeg_create_decompress(&decoder);
  jpeg_mem_src(&decoder, bytes.data(), bytes.size());
  jpeg_read_header(&decoder, TRUE);
  std::string shortened;
  cut_runs_of_zeros(decoder, shortened);

  // A size past the limits throws too, and is damage like any other.
  Slot slot = new_slot({static_cast<int>(decoder.image_width), static_cast<int>(decoder.image_height)});
  decoder.out_color_space = JCS_EXT_BGR;
  jpeg_start_decompress(&decoder);
  while (decoder.output_scanline < decoder.output_height) {
    JSAMPROW row = slot.row<JSAMPLE>(static_cast<int>(decoder.output_scanline));
    jpeg_read_scanlines(&decoder, &row, 1);
  }
  jpeg_finish_decompress(&decoder);
  return slot;
} catch (const Error&) {
  return {};
}

}  // namespace voxscope
