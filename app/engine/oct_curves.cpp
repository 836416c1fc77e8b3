#include "app/engine/oct_curves.hpp"

#include <algorithm>

#include "app/formats/curve.hpp"

namespace voxscope {
namespace {

struct CurveFile {
  std::string OctSettings::* name;
  std::vector<float> OctCurves::* values;
};
constexpr std::array<CurveFile, 3> kCurveFiles{{{&OctSettings::background_file, &OctCurves::background},
                                                {&OctSettings::resample_file, &OctCurves::resample},
                                                {&OctSettings::dispersion_file, &OctCurves::dispersion}}};

}  // namespace

OctCurves read_curves(const OctSettings& oct) {
  OctCurves curves;
  for (const auto [name, values] : kCurveFiles)
    if (oct.enabled && !(oct.*name).empty()) curves.*values = read_curve(oct.*name);
  return curves;
}

bool same_curve_files(const OctSettings& a, const OctSettings& b) {
  return a.enabled == b.enabled &&
         std::ranges::all_of(kCurveFiles, [&](CurveFile file) { return a.*file.name == b.*file.name; });
}

}  // namespace voxscope
