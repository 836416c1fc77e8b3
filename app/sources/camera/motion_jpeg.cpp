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
/// zeros that were padding are not missed. The decoder goes on in `kept`, which has an end marker.
void tidy_scan(jpeg_decompress_struct& decoder, std::string& kept) {
  constexpr std::string_view kEndOfImage = "\xFF\xD9";
  constexpr std::size_t kRun = 64, kMayBeData = 8;
  std::string_view rest(reinterpret_cast<const char*>(decoder.src->next_input_byte),
                        decoder.src->bytes_in_buffer);
  if (jpeg_has_multiple_scans(&decoder) == 0) rest = rest.substr(0, rest.find(kEndOfImage));

  // Where "end of block" has the code 0, a flat area is all zeros. The standard tables are not like that.
  const JHUFF_TBL* table = decoder.ac_huff_tbl_ptrs[decoder.comp_info[0].ac_tbl_no % NUM_HUFF_TBLS];
  const bool may_be_zeros = decoder.progressive_mode != 0 || (table != nullptr && table->huffval[0] == 0);
  const std::string run(kRun, '\0');
  kept.clear();
  for (std::size_t at = 0; !may_be_zeros && (at = rest.find(run)) != std::string_view::npos;) {
    kept += rest.substr(0, at + kMayBeData);
    rest.remove_prefix(std::min(rest.find_first_not_of('\0', at), rest.size()));
    if (!rest.empty() && rest.front() != '\xFF') throw Error("zeros that are not before a marker");
  }
  kept.append(rest).append(kEndOfImage);
  decoder.src->next_input_byte = reinterpret_cast<const JOCTET*>(kept.data());
  decoder.src->bytes_in_buffer = kept.size();
}

jpeg::HuffmanTable huffman_table_of(const JHUFF_TBL& stated) {
  jpeg::HuffmanTable table{};
  std::copy_n(stated.bits + 1, table.counts.size(), table.counts.begin());
  std::ranges::copy(stated.huffval, table.symbols.begin());
  return table;
}

/// The tables that a camera means when it sends none: DC and AC for luma, then for chroma.
std::array<jpeg::HuffmanTable, 4> standard_huffman_tables() {
  jpeg_error_mgr handlers{};
  jpeg_compress_struct encoder{.err = jpeg_std_error(&handlers)};
  handlers.error_exit = on_failure;
  const std::unique_ptr<jpeg_compress_struct, void (*)(j_compress_ptr)> owner(&encoder,
                                                                              jpeg_destroy_compress);
  jpeg_create_compress(&encoder);
  encoder.in_color_space = JCS_GRAYSCALE;
  jpeg_set_defaults(&encoder);
  return {huffman_table_of(*encoder.dc_huff_tbl_ptrs[0]), huffman_table_of(*encoder.ac_huff_tbl_ptrs[0]),
          huffman_table_of(*encoder.dc_huff_tbl_ptrs[1]), huffman_table_of(*encoder.ac_huff_tbl_ptrs[1])};
}

/// None unless the header is of a baseline picture in one scan, with every table that it names.
std::optional<jpeg::Scan> baseline_scan_of(const jpeg_decompress_struct& decoder, Size2 size) {
  static const auto kStandard = standard_huffman_tables();
  if (decoder.progressive_mode != 0 || decoder.arith_code != 0 || decoder.data_precision != 8 ||
      decoder.Ss != 0 || decoder.comps_in_scan != decoder.num_components ||
      (decoder.jpeg_color_space != JCS_YCbCr && decoder.jpeg_color_space != JCS_GRAYSCALE))
    return {};
  jpeg::Scan scan{
      size, {}, decoder.restart_interval, {decoder.src->next_input_byte, decoder.src->bytes_in_buffer}};
  for (int index = 0; index < decoder.num_components; ++index) {
    const jpeg_component_info& stated = decoder.comp_info[index];
    if (decoder.cur_comp_info[index] != &stated || stated.dc_tbl_no > 1 || stated.ac_tbl_no > 1 ||
        stated.quant_tbl_no >= NUM_QUANT_TBLS || decoder.quant_tbl_ptrs[stated.quant_tbl_no] == nullptr)
      return {};
    const JHUFF_TBL* dc = decoder.dc_huff_tbl_ptrs[stated.dc_tbl_no];
    const JHUFF_TBL* ac = decoder.ac_huff_tbl_ptrs[stated.ac_tbl_no];
    // A lone component is coded block by block, whatever its factors.
    scan.components.push_back(
        {decoder.num_components == 1 ? Size2{1, 1} : Size2{stated.h_samp_factor, stated.v_samp_factor},
         std::to_array(decoder.quant_tbl_ptrs[stated.quant_tbl_no]->quantval),
         dc != nullptr ? huffman_table_of(*dc) : kStandard.at(2 * stated.dc_tbl_no),
         ac != nullptr ? huffman_table_of(*ac) : kStandard.at(2 * stated.ac_tbl_no + 1)});
  }
  return scan;
}

}  // namespace

bool MotionJpeg::decode_by_kernels(const jpeg::Scan& scan, const Slot& slot) try {
  if (!kernels_) {
    device_ = open_device_();
    kernels_.emplace(*device_);
  }
  if (!kernels_->decode(scan, packed(slot.row<u8>(0), {3 * scan.size.width, scan.size.height}))) return false;
  ++frames_by_kernels_;
  return true;
} catch (const DeviceError& error) {
  device_failure_ = error.what();
  kernels_.reset();
  device_.reset();
  open_device_ = nullptr;
  return false;
}

Slot MotionJpeg::decode(std::span<const u8> bytes, const SlotMaker& new_slot) try {
  jpeg_error_mgr handlers{};
  jpeg_decompress_struct decoder{.err = jpeg_std_error(&handlers)};
  handlers.error_exit = on_failure;
  handlers.emit_message = on_message;
  const std::unique_ptr<jpeg_decompress_struct, void (*)(j_decompress_ptr)> owner(&decoder,
                                                                                  jpeg_destroy_decompress);
  jpeg_create_decompress(&decoder);
  jpeg_mem_src(&decoder, bytes.data(), bytes.size());
  jpeg_read_header(&decoder, TRUE);
  tidy_scan(decoder, scan_bytes_);

  // A size past the limits throws too, and is damage like any other.
  Slot slot = new_slot({static_cast<int>(decoder.image_width), static_cast<int>(decoder.image_height)});
  const auto scan = open_device_ ? baseline_scan_of(decoder, slot.frame->view.size) : std::nullopt;
  if (scan && decode_by_kernels(*scan, slot)) return slot;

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
