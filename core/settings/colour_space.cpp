#include "core/settings/colour_space.hpp"

namespace voxscope {
namespace {

ColourTables make_tables() {
  ColourTables tables{};
  for (int i = 1; i < 256; ++i) {
    tables.per_value[i] = static_cast<int>(std::lrint(255.0 * 4096 / i));
    tables.per_chroma[i] = static_cast<int>(std::lrint(30.0 * 4096 / i));
    const double encoded = i / 255.0;
    const double light = encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
    tables.linear[i] = static_cast<u16>(std::lrint(2040 * light));
  }
  for (std::size_t i = 0; i < tables.lab_curve.size(); ++i) {
    const double light = static_cast<double>(i) / 2040;
    const double curved = light < 216.0 / 24389 ? light * 841 / 108 + 4.0 / 29 : std::cbrt(light);
    tables.lab_curve[i] = static_cast<u16>(std::lrint(32768 * curved));
  }
  // Two entries lie within 0.0002 of a tie, and OpenCV's single-precision cube root rounds them the other
  // way.
  --tables.lab_curve[49];
  ++tables.lab_curve[628];
  return tables;
}

}  // namespace

const ColourTables& colour_tables() {
  static const ColourTables kTables = make_tables();
  return kTables;
}

Vec3i to_space(ColourSpace space, Rgba colour) {
  return colour_tables().convert(space, {colour.red, colour.green, colour.blue});
}

Rgba from_space(ColourSpace space, Vec3i coordinates) {
  return to_rgba(to_srgb(space, coordinates.as<float>()));
}

}  // namespace voxscope
