#include "app/formats/tiff_description.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstring>
#include <map>
#include <nlohmann/json.hpp>

#include "core/base/text.hpp"
#include "core/base/units.hpp"

namespace voxscope {
namespace {

using Samples = TiffDescription::Samples;

/// Lines such as "spacing=0.5".
class ImageJLines {
 public:
  explicit ImageJLines(std::string_view text) {
    for (const std::string_view line : words_of(text, "\r\n"))
      if (const std::size_t equals = line.find('='); equals != std::string_view::npos)
        values_.try_emplace(line.substr(0, equals), trimmed(line.substr(equals + 1)));
  }

  std::string_view text(std::string_view key, std::string_view otherwise = {}) const {
    return values_.contains(key) ? values_.at(key) : otherwise;
  }
  std::optional<double> number(std::string_view key) const { return number_in<double>(text(key)); }
  i64 count(std::string_view key) const { return greater(number_in<int>(text(key)).value_or(1), 1); }

 private:
  std::map<std::string_view, std::string_view> values_;
};

void read_imagej_calibration(const ImageJLines& lines, const TiffFile& file, TiffDescription& description) {
  const std::string unit = length_unit(lines.text("unit"));
  const auto ratio = [&](std::string_view key) {
    return length_ratio(length_unit(lines.text(key)), unit).value_or(1);
  };
  // A resolution alone is for printing. ImageJ leaves out a spacing of 1.
  if (!unit.empty() || lines.number("spacing")) {
    description.set_spacing(1.0 / file.tag<float>(TIFFTAG_XRESOLUTION, 1),
                            ratio("yunit") / file.tag<float>(TIFFTAG_YRESOLUTION, 1),
                            ratio("zunit") * lines.number("spacing").value_or(1), unit);
  }
  const std::optional<double> second = seconds_in(lines.text("tunit", "sec"));
  if (const std::optional<double> interval = lines.number("finterval"))
    description.set_interval(*interval * second.value_or(0));
  else if (lines.number("fps") > 0)
    description.set_interval(1 / lines.number("fps").value_or(1));

  description.values.have_offset =
      lines.number("cf") == 0 && lines.number("c0") == -32768 && lines.number("c1") == 1;
  if (lines.number("cf") && !description.values.have_offset) {
    description.warn("its values are read as they are stored, without ImageJ's calibration function",
                     "convert it to 32-bit in ImageJ to apply that");
  }
}

TiffDescription describe_imagej(std::string_view text, const TiffFile& file) {
  const ImageJLines lines(text);
  TiffDescription description{.stated_pages = lines.count("images"), .values = {.are_data = true}};
  // ImageJ itself keeps to this order. Micro-Manager and tifffile may state another.
  std::string order = lower_case(lines.text("order"));
  if (!std::ranges::is_permutation(order, std::string_view("czt"))) order = "czt";
  for (const char letter : order) {
    if (letter == 'c') description.axes.push_back({'C', lines.count("channels")});
    if (letter == 'z') description.axes.push_back({'Z', lines.count("slices")});
    if (letter == 't') description.axes.push_back({'T', lines.count("frames")});
  }
  description.names_channels = lines.text("mode", "grayscale") != "grayscale" ||
                               std::string_view(file.tag<const char*>(TIFFTAG_SOFTWARE, "")) != "tifffile.py";
  read_imagej_calibration(lines, file, description);
  return description;
}

/// tifffile's {"shape": [4, 2, 32, 48], "axes": "TCYX"}, whose last axes make up one page.
TiffDescription describe_array(std::string_view text, const TiffFile& file) {
  const auto json = nlohmann::json::parse(text, nullptr, false);
  if (!json.contains("shape") || !json["shape"].is_array()) return {};
  const nlohmann::json& shape = json["shape"];
  std::string letters =
      json.contains("axes") && json["axes"].is_string() ? json["axes"].get<std::string>() : "";
  if (letters.size() != shape.size()) letters.assign(shape.size(), 'Q');

  TiffDescription description{.stated_pages = 1, .names_channels = true, .values = {.is_array = true}};
  const int samples = file.tag<u16>(TIFFTAG_SAMPLESPERPIXEL, 1);
  const bool is_planar = file.tag<u16>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  double in_page = 1.0 * file.tag<u32>(TIFFTAG_IMAGEWIDTH) * file.tag<u32>(TIFFTAG_IMAGELENGTH) * samples;
  char sample_letter = 0;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    if (!shape[axis].is_number_unsigned() || shape[axis] < 1 || shape[axis] > INT_MAX) return {};
    const i64 size = shape[axis];
    if (size == 1) continue;
    if (in_page > 1) {
      in_page /= static_cast<double>(size);
      if (is_planar || sample_letter == 0) sample_letter = letters[axis];
    } else {
      description.axes.push_back({letters[axis], size});
      description.stated_pages = lesser<i64>(description.stated_pages * size, INT_MAX);
    }
  }
  // A program that resizes a picture may copy its description.
  if (in_page != 1) return {};
  if (!json.contains("truncated")) description.stated_pages = 0;
  if (is_planar && sample_letter == 'C') description.samples = Samples::Channels;
  if (is_planar && sample_letter == 'Q') description.samples = Samples::Unnamed;
  if (sample_letter == 'Z' || sample_letter == 'T') description.samples = Samples::Pictures;
  const auto is_other = [](PageAxis axis) { return axis.letter != 'C' && axis.letter != 'Z'; };
  if (std::ranges::count_if(description.axes, is_other) > 1) {
    description.warn(
        "its pages run along several axes that are not known as channels or slices, and all are taken in "
        "order",
        R"(save it with its axes named, as in metadata={"axes": "TCYX"})");
  }
  return description;
}

/// Zeiss keeps a binary record in a tag of its own. Empty without one.
std::string_view lsm_record(const TiffFile& file) {
  constexpr u32 kLsmTag = 34412, kLeastBytes = 120;
  const TIFFField* field = TIFFFindField(file.handle(), kLsmTag, TIFF_ANY);
  u32 count = 0;
  const char* bytes = nullptr;
  const bool is_there = field != nullptr && TIFFFieldReadCount(field) == TIFF_VARIABLE2 &&
                        TIFFGetField(file.handle(), kLsmTag, &count, &bytes) != 0 && count >= kLeastBytes;
  return is_there ? std::string_view(bytes, count) : std::string_view();
}

TiffDescription describe_lsm(std::string_view record) {
  const auto at = [&](std::size_t offset, auto value) {
    std::memcpy(&value, &record[offset], sizeof value);
    return value;
  };
  TiffDescription description{.axes = {{'Z', greater(at(16, 0), 1)}, {'T', greater(at(24, 0), 1)}},
                              .samples = Samples::Channels,
                              .names_channels = true,
                              .values = {.are_data = true}};
  constexpr double kMicronsPerMetre = 1e6;
  description.set_spacing(at(40, 0.0) * kMicronsPerMetre, at(48, 0.0) * kMicronsPerMetre,
                          at(56, 0.0) * kMicronsPerMetre, "um");
  description.set_interval(at(112, 0.0));
  return description;
}

}  // namespace

void TiffDescription::set_spacing(double x, double y, double z, std::string unit) {
  const auto side = [](double length) {
    // A resolution is a float, so its inverse is good to seven digits.
    const float rounded = number_in<float>(fmt::format("{:.7g}", std::abs(length))).value_or(0);
    return std::isnormal(rounded) ? std::optional(rounded) : std::nullopt;
  };
  const std::optional<float> width = side(x);
  if (!width) return;
  facts.spacing = {*width, side(y).value_or(*width), side(z).value_or(1)};
  facts.unit = std::move(unit);
}

void TiffDescription::set_interval(double seconds) {
  if (Range{1e-15, 1e15}.contains(seconds)) facts.interval_s = seconds;
}

void TiffDescription::warn(std::string explanation, std::string remedy) {
  facts.notes.push_back(warning("", std::move(explanation), std::move(remedy)));
}

PagePlace place_along(std::span<const PageAxis> axes, i64 index) {
  PagePlace place;
  i64 time_step = 1;
  for (const auto [letter, size] : axes) {
    if (index == 0) break;
    const i64 along = index % size;
    index /= size;
    if (letter == 'C') {
      place.channel = along;
    } else if (letter == 'Z') {
      place.slice = along;
    } else {
      place.time += along * time_step;
      time_step *= size;
    }
  }
  place.series = index;
  return place;
}

TiffDescription describe_tiff(const TiffFile& file, int pages) {
  if (const std::string_view record = lsm_record(file); !record.empty()) return describe_lsm(record);
  const std::string_view text = trimmed(without_bom(file.tag<const char*>(TIFFTAG_IMAGEDESCRIPTION, "")));
  if (text.starts_with("ImageJ=") || text.starts_with("SCIFIO=")) return describe_imagej(text, file);
  if (text.starts_with('{')) return describe_array(text, file);
  if (text.starts_with('<')) return describe_ome(text, TIFFFileName(file.handle()), pages);
  return {};
}

}  // namespace voxscope
