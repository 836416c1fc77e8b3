#include "gpu/jpeg/scan_decoder.hpp"

#include <algorithm>

#include "gpu/device/for_each.hpp"
#include "gpu/jpeg/pixel_steps.hpp"

namespace voxscope::jpeg {
namespace {

// These run on a source's own device, which the Launches panel does not see, so they are no NamedKernels.
constexpr Kernel kGuess{"jpeg.guess", "capture", {64}}, kLink{"jpeg.link", "capture", {64}},
    kFollow{"jpeg.follow", "capture", {64}}, kWrite{"jpeg.write", "capture", {64}},
    kTransform{"jpeg.transform", "capture", {32, 4}}, kColours{"jpeg.colours", "capture", kernels::kTile};

/// With `kLongestLink` it bounds a kernel's time. A camera's 4K frame has a tenth of this.
constexpr std::size_t kMostScanBytes = 16 << 20;

/// Pixels to a chroma sample. Empty unless the kernels know this kind of scan.
Size2 chroma_step(const Scan& scan) {
  const std::vector<Component>& parts = scan.components;
  if (parts.size() == 1 && parts[0].blocks == Size2{1, 1}) return {1, 1};
  // libjpeg does not interpolate in the narrowest pictures.
  if (parts.size() != 3 || parts[1].blocks.empty() || scan.size.width <= 4) return {};
  const Size2 chroma = parts[1].blocks;
  if (parts[2].blocks != chroma || parts[2].dc != parts[1].dc || parts[2].ac != parts[1].ac) return {};
  constexpr std::size_t kMostMcuBlocks = 10;
  if (parts[0].blocks.area() + 2 * chroma.area() > kMostMcuBlocks) return {};
  for (const Size2 step : {Size2{1, 1}, Size2{2, 1}, Size2{2, 2}})
    if (parts[0].blocks == Size2{chroma.width * step.width, chroma.height * step.height}) return step;
  return {};
}

// Frames differ in length, so a buffer that has to grow takes as much again.

template <class T>
const T* sent(Device& device, const std::vector<T>& values, Buffer<T>& buffer) {
  const Size3 extent{static_cast<int>(values.size())};
  copy(device, DeviceView<T>{buffer.reserve(values.size(), values.size()), extent},
       packed(values.data(), extent));
  return buffer.data();
}

}  // namespace

struct ScanDecoder::Layout {
  explicit Layout(const Scan& scan) {
    const Size2 luma = scan.components.front().blocks;
    mcus = {divide_up(scan.size.width, 8 * luma.width), divide_up(scan.size.height, 8 * luma.height)};
    bits.luma_blocks = static_cast<u32>(luma.area());
    bits.chroma_blocks = scan.components.size() > 1 ? static_cast<u32>(scan.components[1].blocks.area()) : 0;
    bits.mcu_blocks = bits.luma_blocks + 2 * bits.chroma_blocks;
    bits.all_blocks = bits.mcu_blocks * static_cast<u32>(mcus.area());
    bits.interval_blocks =
        scan.restart_interval > 0 ? bits.mcu_blocks * scan.restart_interval : bits.all_blocks;
  }

  Size2 mcus;
  CodedBits bits{};  ///< Its counts alone.
};

bool ScanDecoder::decode(const Scan& scan, HostView<u8> bgr) {
  if (scan.size.empty() || chroma_step(scan).empty() || scan.bytes.size() > kMostScanBytes) return false;
  const Layout layout(scan);
  const u32 intervals = divide_up(layout.bits.all_blocks, layout.bits.interval_blocks);
  // A block takes two bits at least, so a damaged size cannot claim much memory.
  if (layout.bits.all_blocks > 4 * scan.bytes.size() || !cut_.cut(scan, intervals)) return false;
  interval_ends_.resize(intervals);
  std::fill_n(interval_ends_.target(), intervals, 0);
  *is_damaged_.target() = 0;

  read_coefficients(layout);
  make_pixels(scan, layout);
  copy(device_, bgr, bgr_.view().crop({0, 0, 3 * scan.size.width, scan.size.height}));
  device_.synchronise();
  return is_damaged_.value() == 0 && cut_.is_used_up(interval_ends_.values());
}

void ScanDecoder::read_coefficients(const Layout& layout) {
  CodedBits bits = layout.bits;
  bits.words = sent(device_, cut_.words, words_);
  bits.codes = sent(device_, cut_.codes, codes_);
  bits.pieces = sent(device_, cut_.pieces, pieces_);
  const std::size_t count = cut_.pieces.size() - 1;
  Exit* exits = exits_.reserve(count, count);
  Link* links = links_.reserve(count, count);
  Link* longer_links = longer_links_.reserve(count, count);
  coefficients_.resize(Size2{64, static_cast<int>(bits.all_blocks)});
  coefficients_.clear();

  const Size3 pieces{static_cast<int>(count)};
  for_each(device_, kGuess, pieces, GuessExits{bits, exits});
  for_each(device_, kLink, pieces, LinkExits{bits, exits, links});
  for (u32 round = 0, known = 1; known < count; ++round, known *= FollowLinks::kJump) {
    for_each(device_, kFollow, pieces, FollowLinks{exits, links, longer_links, round});
    std::swap(links, longer_links);
  }
  for_each(
      device_, kWrite, pieces,
      WriteCoefficients{bits, exits, coefficients_.data(), interval_ends_.target(), is_damaged_.target()});
}

void ScanDecoder::make_pixels(const Scan& scan, const Layout& layout) {
  std::array<DeviceView<const u8>, 3> planes{};
  const u16* first_block = coefficients_.data();
  for (std::size_t index = 0; index < scan.components.size(); ++index) {
    const Component& component = scan.components[index];
    const Size3 blocks{layout.mcus.width * component.blocks.width,
                       layout.mcus.height * component.blocks.height};
    planes_[index].resize(Size2{8 * blocks.x, 8 * blocks.y});
    TransformBlocks transform{first_block,
                              component.blocks,
                              static_cast<int>(layout.bits.mcu_blocks),
                              layout.mcus.width,
                              {},
                              planes_[index].view(),
                              is_damaged_.target()};
    std::ranges::copy(component.quanta, transform.quanta);
    for_each(device_, kTransform, blocks, transform);
    planes[index] = transform.plane;
    first_block += 64 * component.blocks.area();
  }

  const Size2 step = chroma_step(scan);
  const Size2 chroma_size{divide_up(scan.size.width, step.width), divide_up(scan.size.height, step.height)};
  const int spans = divide_up(scan.size.width, ConvertColours::kSpan);
  bgr_.resize(Size2{3 * ConvertColours::kSpan * spans, scan.size.height});
  for_each(device_, kColours, {spans, scan.size.height},
           ConvertColours{planes[0], planes[1], planes[2], step, chroma_size, bgr_.view()});
}

}  // namespace voxscope::jpeg
