#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <map>
#include <pugixml.hpp>

#include "app/formats/tiff_description.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"

namespace voxscope {
namespace {

using Node = pugi::xml_node;

/// The children with this name, under any namespace prefix.
std::vector<Node> children(Node parent, std::string_view name) {
  std::vector<Node> found;
  for (const Node child : parent.children())
    if (const std::string_view full = child.name(); full.substr(full.find(':') + 1) == name)
      found.push_back(child);
  return found;
}

Node child(Node parent, std::string_view name) {
  const std::vector<Node> found = children(parent, name);
  return found.empty() ? Node() : found.front();
}

std::string_view text(Node node, const std::string& name, const char* otherwise = "") {
  return trimmed(node.attribute(name.c_str()).as_string(otherwise));
}

i64 count(Node node, const std::string& name, int otherwise) {
  return greater(number_in<int>(text(node, name)).value_or(otherwise), 0);
}

/// NaN where it is not stated.
double seconds(Node node, const std::string& name) {
  return number_in<double>(text(node, name)).value_or(NAN) *
         seconds_in(text(node, name + "Unit", "s")).value_or(NAN);
}

void read_calibration(Node pixels, TiffDescription& description) {
  const std::string unit = length_unit(text(pixels, "PhysicalSizeXUnit", "um"));
  const auto side = [&](const std::string& name) {
    return number_in<double>(text(pixels, name)).value_or(0) *
           length_ratio(length_unit(text(pixels, name + "Unit", "um")), unit).value_or(0);
  };
  description.set_spacing(side("PhysicalSizeX"), side("PhysicalSizeY"), side("PhysicalSizeZ"), unit);
  description.set_interval(seconds(pixels, "TimeIncrement"));
}

std::vector<PageAxis> axes_of(Node pixels) {
  std::string_view order = text(pixels, "DimensionOrder");
  if (!order.starts_with("XY") || !std::ranges::is_permutation(order, std::string_view("XYCZT")))
    order = "XYCZT";
  // SizeC counts the samples of colour pages too.
  const i64 samples = greater<i64>(count(child(pixels, "Channel"), "SamplesPerPixel", 1), 1);
  std::vector<PageAxis> axes;
  for (const char letter : order.substr(2))
    axes.push_back(
        {letter,
         greater<i64>(count(pixels, std::string("Size") + letter, 1) / (letter == 'C' ? samples : 1), 1)});
  return axes;
}

/// Gives each image's planes to the pages that hold them.
class PageMap {
 public:
  PageMap(Node root, std::string_view file_name, int pages)
      : uuid_(text(root, "UUID")), file_name_(file_name), places_(pages), budget_(i64{4} * pages) {}

  void add_image(Node pixels) {
    const std::vector<PageAxis> axes = axes_of(pixels);
    std::map<std::array<i64, 3>, double> times;
    for (const Node plane : children(pixels, "Plane"))
      times[{count(plane, "TheC", 0), count(plane, "TheZ", 0), count(plane, "TheT", 0)}] =
          seconds(plane, "DeltaT");
    std::vector<Node> runs = children(pixels, "TiffData");
    if (runs.empty()) runs.emplace_back();
    for (const Node run : runs) {
      if (is_elsewhere(child(run, "UUID"))) {
        continues_elsewhere_ = true;
        continue;
      }
      i64 plane = 0, planes = 1;
      for (const auto [letter, size] : axes) {
        plane += lesser(count(run, std::string("First") + letter, 0), size - 1) * planes;
        planes = lesser<i64>(planes * size, INT_MAX / 2);
      }
      i64 page = count(run, "IFD", next_page_);
      const i64 length =
          lesser(count(run, "PlaneCount", text(run, "IFD").empty() ? INT_MAX : 1), planes - plane);
      // The budget bounds the work on runs that overlap.
      for (const i64 end = lesser(page + length, std::ssize(places_)); page < end && budget_-- > 0;
           ++page, ++plane) {
        PagePlace place = place_along(axes, plane);
        place.series = series_;
        const auto time = times.find({place.channel, place.slice, place.time});
        if (time != times.end() && std::isfinite(time->second)) place.time_s = time->second;
        places_[page] = place;
        next_page_ = static_cast<int>(page) + 1;
      }
    }
    ++series_;
  }

  bool continues_elsewhere() const { return continues_elsewhere_; }

  /// A page that no image claims is a series of its own.
  std::vector<PagePlace> places() const {
    std::vector<PagePlace> all;
    all.reserve(places_.size());
    for (const std::optional<PagePlace>& place : places_)
      all.push_back(place.value_or(PagePlace{.series = series_ + std::ssize(all)}));
    return all;
  }

 private:
  /// Files get renamed, so the name only counts where there is no UUID.
  bool is_elsewhere(Node file) const {
    if (file.empty()) return false;
    return uuid_.empty() ? text(file, "FileName") != file_name_ : trimmed(file.child_value()) != uuid_;
  }

  std::string_view uuid_, file_name_;
  std::vector<std::optional<PagePlace>> places_;
  i64 budget_, series_ = 0;
  int next_page_ = 0;
  bool continues_elsewhere_ = false;
};

}  // namespace

TiffDescription describe_ome(std::string_view xml, std::string_view file_name, int pages) {
  pugi::xml_document document;
  const bool is_whole =
      document.load_buffer(xml.data(), xml.size(), pugi::parse_default, pugi::encoding_utf8);
  const Node root = child(document, "OME");
  if (root.empty()) return {};
  TiffDescription description{.values = {.are_data = true}};
  const std::vector<Node> images = children(root, "Image");
  if (!is_whole || images.empty()) {
    description.warn(is_whole ? "its OME description is in another file, so all pages are taken in order"
                              : "its OME description is damaged, so all pages are taken in order",
                     "convert it to one OME-TIFF with Fiji or Bio-Formats' bfconvert");
    return description;
  }
  PageMap map(root, file_name, pages);
  for (const Node image : images) map.add_image(child(image, "Pixels"));
  description.places = map.places();
  if (map.continues_elsewhere()) {
    description.facts.notes.push_back(remark("", "it is one file of an OME set, and each is read by itself",
                                             "Bio-Formats' bfconvert joins them"));
  }
  const auto own = static_cast<std::size_t>(description.places.front().series);
  const Node pixels = child(images[own < images.size() ? own : 0], "Pixels");
  description.names_channels =
      !text(child(pixels, "Channel"), "Name").empty() || !text(root, "Creator").starts_with("tifffile");
  read_calibration(pixels, description);
  return description;
}

}  // namespace voxscope
