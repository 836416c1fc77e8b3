#pragma once

#include "gpu/device/buffer.hpp"
#include "gpu/device/readback.hpp"
#include "gpu/jpeg/cut_scan.hpp"

namespace voxscope::jpeg {

/// Decodes grey, 4:4:4, 4:2:2 and 4:2:0 scans with kernels, to exactly the pixels that libjpeg gives.
class ScanDecoder {
 public:
  explicit ScanDecoder(Device& device) : device_(device) {}

  /// Fills the rows of BGR bytes, and waits for that. False, with any pixels, if the scan is of another kind
  /// or not plainly whole. Any bytes are safe.
  bool decode(const Scan& scan, HostView<u8> bgr);

 private:
  struct Layout;

  void read_coefficients(const Layout& layout);
  void make_pixels(const Scan& scan, const Layout& layout);

  Device& device_;
  CutScan cut_;
  Buffer<u32> words_{device_};
  Buffer<Code> codes_{device_};
  Buffer<Piece> pieces_{device_};
  Buffer<Exit> exits_{device_};
  Buffer<Link> links_{device_}, longer_links_{device_};
  Buffer<u16> coefficients_{device_};
  std::array<Buffer<u8>, 3> planes_{Buffer<u8>(device_), Buffer<u8>(device_), Buffer<u8>(device_)};
  Buffer<u8> bgr_{device_};
  Readback<u32> interval_ends_{device_}, is_damaged_{device_};
};

}  // namespace voxscope::jpeg
