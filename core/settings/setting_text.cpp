#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <memory>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/settings/setting_table.hpp"

// Settings to text and back. `Form<T>` holds the syntax, the writer and the reader of one type of field.

namespace voxscope {
namespace {

using Text = std::string_view;
using Controls = std::map<std::string, int>;
using Classes = std::vector<ColourClass>;
using Places = std::vector<NamedPlace>;

constexpr std::array<Text, 3> kSpaces{"rgb", "hsv", "lab"};
constexpr std::array<Text, 3> kShapes{"circle", "rect", "polygon"};

/// Thrown by a reader that finds the text is not in the setting's syntax.
struct BadSyntax : std::exception {};

std::vector<Text> split(Text text, char separator, std::size_t least, std::size_t most = 0) {
  std::vector<Text> pieces;
  for (std::size_t end = 0; (end = text.find(separator)) != Text::npos; text.remove_prefix(end + 1))
    pieces.push_back(text.substr(0, end));
  pieces.push_back(text);
  if (pieces.size() < least || pieces.size() > std::max(least, most)) throw BadSyntax();
  return pieces;
}

/// Splits at the last "=", so that a name may hold one.
std::pair<Text, Text> name_and_value(Text text) {
  const std::size_t equals = text.rfind('=');
  if (equals == Text::npos || equals == 0) throw BadSyntax();
  return {text.substr(0, equals), text.substr(equals + 1)};
}

template <class T>
T number(Text text, Range<double> limits) {
  text = without_plus(trimmed(text));
  std::conditional_t<std::is_integral_v<T>, i64, T> value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error == std::errc::invalid_argument || end != text.end()) throw BadSyntax();
  using Wide = decltype(value);
  if (error != std::errc{} ||
      !Range{static_cast<Wide>(limits.low), static_cast<Wide>(limits.high)}.contains(value))
    throw Error(fmt::format("{} is outside {} to {}", text, limits.low, limits.high));
  return static_cast<T>(value);
}

template <class T, std::size_t kCount>
std::array<T, kCount> numbers(Text text, char separator, Range<double> limits) {
  std::array<T, kCount> values{};
  std::ranges::transform(split(text, separator, kCount), values.begin(),
                         [&](Text piece) { return number<T>(piece, limits); });
  return values;
}

template <class T>
struct Form;

template <class T>
  requires std::is_arithmetic_v<T>
struct Form<T> {
  static std::string syntax(const Setting& setting) {
    if (setting.limits.high > 1e6) return std::is_integral_v<T> ? "N" : "NUMBER";
    // A point shows that fractions are allowed.
    const auto text = [](double limit) {
      return fmt::format("{}{}", limit, !std::is_integral_v<T> && limit == std::floor(limit) ? ".0" : "");
    };
    return text(setting.limits.low) + ".." + text(setting.limits.high);
  }
  static std::string write(T value) { return fmt::format("{}", value); }
  static T read(Text text, const Setting& setting) {
    if (!setting.form.starts_with("METRES") || !text.ends_with('m')) return number<T>(text, setting.limits);
    const int parts = text.ends_with("mm") ? 1000 : (text.ends_with("cm") ? 100 : 1);
    text.remove_suffix(parts > 1 ? 2 : 1);
    return number<T>(text, {setting.limits.low * parts, setting.limits.high * parts}) / parts;
  }
};

template <>
struct Form<bool> {
  static std::string syntax(const Setting& /*setting*/) { return "true|false"; }
  static std::string write(bool value) { return value ? "true" : "false"; }
  static bool read(Text text, const Setting& /*setting*/) {
    if (text != "true" && text != "false") throw BadSyntax();
    return text == "true";
  }
};

template <>
struct Form<std::string> {
  static std::string syntax(const Setting& /*setting*/) { return "FILE"; }
  static std::string write(const std::string& value) { return value; }
  static std::string read(Text text, const Setting& /*setting*/) {
    if (text.find('\0') != Text::npos) throw BadSyntax();
    // Settings are saved and copied, and a URL's password must not be.
    if (text.find("://") != Text::npos)
      throw Error("a URL cannot stand here; save it as a file, and name that");
    return std::string(text);
  }
};

template <>
struct Form<Size2> {
  static std::string syntax(const Setting& /*setting*/) { return "WxH|auto"; }
  static std::string write(Size2 size) {
    return size.empty() ? "auto" : fmt::format("{}x{}", size.width, size.height);
  }
  static Size2 read(Text text, const Setting& setting) {
    if (text == "auto") return {};
    const auto [width, height] = numbers<int, 2>(lower_case(text), 'x', setting.limits);
    return {width, height};
  }
};

template <>
struct Form<Rect> {
  static std::string syntax(const Setting& /*setting*/) { return "X,Y,W,H|none"; }
  static std::string write(Rect area) {
    return area.empty() ? "none" : fmt::format("{},{},{},{}", area.left, area.top, area.width, area.height);
  }
  static Rect read(Text text, const Setting& setting) {
    if (text == "none") return {};
    const auto [left, top, width, height] = numbers<int, 4>(text, ',', setting.limits);
    if (width == 0 || height == 0) throw Error("the rectangle has no pixels; give none for the whole frame");
    return {left, top, width, height};
  }
};

template <>
struct Form<Vec3f> {
  static std::string syntax(const Setting& /*setting*/) { return "X,Y,Z"; }
  static std::string write(Vec3f point) { return fmt::format("{},{},{}", point.x, point.y, point.z); }
  static Vec3f read(Text text, const Setting& setting) {
    const auto [x, y, z] = numbers<float, 3>(text, ',', setting.limits);
    return {x, y, z};
  }
};

template <>
struct Form<Cubic> {
  static std::string syntax(const Setting& /*setting*/) { return "C0,C1,C2,C3"; }
  static std::string write(const Cubic& c) { return fmt::format("{},{},{},{}", c[0], c[1], c[2], c[3]); }
  static Cubic read(Text text, const Setting& setting) {
    return numbers<float, 4>(text, ',', setting.limits);
  }
};

template <>
struct Form<Pinhole> {
  static std::string syntax(const Setting& /*setting*/) { return "FX,FY,CX,CY"; }
  static std::string write(Pinhole p) { return fmt::format("{},{},{},{}", p.fx, p.fy, p.cx, p.cy); }
  static Pinhole read(Text text, const Setting& setting) {
    const auto [fx, fy, cx, cy] = numbers<float, 4>(text, ',', setting.limits);
    if (fx < 1 || fy < 1) throw Error("the focal lengths are in pixels, so at least 1");
    return {fx, fy, cx, cy};
  }
};

template <>
struct Form<PixelSize> {
  static std::string syntax(const Setting& /*setting*/) { return "X[xY[xZ]]UNIT"; }
  static std::string write(const PixelSize& size) {
    const auto [x, y, z] = size.sides;
    if (z > 0) return fmt::format("{}x{}x{}{}", x, y, z, size.unit);
    return x == y ? fmt::format("{}{}", x, size.unit) : fmt::format("{}x{}{}", x, y, size.unit);
  }
  static PixelSize read(Text text, const Setting& setting) {
    std::vector<double> sides;
    for (std::size_t cross = 0; (cross = text.find('x')) != Text::npos && sides.size() < 2;
         text.remove_prefix(cross + 1)) {
      const std::optional<double> side = number_in<double>(trimmed(text.substr(0, cross)));
      if (!side) break;
      sides.push_back(*side);
    }
    const std::optional<Length> last = length_in(text);
    if (!last) throw Error("give a number above 0 and its unit, as in 0.65um or 0.2x0.2x1.5um");
    sides.push_back(last->value);
    if (!std::ranges::all_of(sides, [&](double side) { return setting.limits.contains(side); }))
      throw Error(fmt::format("it is outside {} to {}; choose another unit", setting.limits.low,
                              setting.limits.high));
    return {{sides[0], sides[sides.size() > 1 ? 1 : 0], sides.size() > 2 ? sides[2] : 0}, last->unit};
  }
};

template <>
struct Form<Place> {
  static std::string syntax(const Setting& /*setting*/) {
    return "circle:X,Y,R|rect:X,Y,W,H|polygon:X,Y,...|none";
  }
  static std::string write(const Place& place) {
    if (place.empty()) return "none";
    std::string text;
    if (place.kind != Place::Kind::Line) text.append(kShapes.at(static_cast<std::size_t>(place.kind))) += ':';
    for (const Vec2f point : std::span(place.points).first(place.count))
      text += fmt::format("{},{},", point.x, point.y);
    return text.substr(0, text.size() - (place.kind == Place::Kind::Circle ? 3 : 1));
  }
  static Place read(Text text, const Setting& setting) {
    if (text == "none") return {};
    const std::vector<Text> halves = split(text, ':', 2);
    const auto* named = std::ranges::find(kShapes, halves[0] == "rectangle" ? "rect" : halves[0]);
    if (named == kShapes.end()) throw BadSyntax();
    return of_kind(static_cast<Place::Kind>(named - kShapes.begin()), halves[1], setting);
  }
  static Place of_kind(Place::Kind kind, Text text, const Setting& setting) {
    using enum Place::Kind;
    std::vector<Text> pieces =
        kind == Polygon ? split(text, ',', 6, SIZE_MAX) : split(text, ',', kind == Circle ? 3 : 4);
    if (kind == Circle) pieces.emplace_back("0");
    if (pieces.size() % 2 != 0) throw BadSyntax();
    Place place{kind, static_cast<int>(pieces.size() / 2)};
    if (place.count > Place::kMostPoints)
      throw Error(fmt::format("a polygon has at most {} corners", Place::kMostPoints));
    for (std::size_t i = 0; i < pieces.size(); i += 2)
      place.points.at(i / 2) = {number<float>(pieces[i], setting.limits),
                                number<float>(pieces[i + 1], setting.limits)};
    const Vec2f second = place.points[1];
    if (kind == Line ? second == place.points[0]
                     : kind != Polygon && (second.x <= 0 || (kind == Rectangle && second.y <= 0)))
      throw Error("its size must be above 0");
    return place;
  }
};

template <class T>
struct Form<Range<T>> {
  static std::string syntax(const Setting& /*setting*/) { return "LO:HI"; }
  static std::string write(Range<T> range) { return fmt::format("{}:{}", range.low, range.high); }
  static Range<T> read(Text text, const Setting& setting) {
    const auto [low, high] = numbers<T, 2>(text, ':', setting.limits);
    if (low > high) throw Error("the low end is above the high end");
    // Ranges of floats are divided by their width.
    if (low == high && std::is_same_v<T, float>) throw Error("the two ends must differ");
    return {low, high};
  }
};

template <class T>
struct Form<std::optional<T>> {
  static std::string absent(const Setting& setting) {
    return std::is_same_v<T, Cubic> || setting.form.ends_with("|none") ? "none" : "auto";
  }
  static std::string syntax(const Setting& setting) {
    return Form<T>::syntax(setting) + "|" + absent(setting);
  }
  static std::optional<T> read(Text text, const Setting& setting) {
    if (text == absent(setting)) return std::nullopt;
    return Form<T>::read(text, setting);
  }
};

// A list writes one item at a time, and `add` reads one.

template <>
struct Form<Classes> {
  static std::string syntax(const Setting& /*setting*/) { return "NAME=hsv|rgb|lab:A0-A1,B0-B1,C0-C1"; }
  static std::string write(const ColourClass& item) {
    const auto& [space, low, high] = item.box;
    return fmt::format("{}={}:{}-{},{}-{},{}-{}", item.name, kSpaces.at(static_cast<std::size_t>(space)),
                       low.x, high.x, low.y, high.y, low.z, high.z);
  }
  static void add(Classes& classes, Text text, const Setting& /*setting*/) {
    if (classes.size() == kMaxClasses)
      throw Error(fmt::format("there can be at most {} classes", kMaxClasses));
    const auto [name, box] = name_and_value(text);
    check_name(name);
    const std::vector<Text> halves = split(box, ':', 2);
    const auto* named = std::ranges::find(kSpaces, halves[0]);
    if (named == kSpaces.end()) throw BadSyntax();
    const auto space = static_cast<ColourSpace>(named - kSpaces.begin());
    const std::vector<Text> ranges = split(halves[1], ',', 3);
    std::array<std::array<int, 2>, 3> ends{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const bool hue = axis == 0 && space == ColourSpace::Hsv;
      ends[axis] = numbers<int, 2>(ranges[axis], '-', {0, 255});
      // OpenCV scripts often end the hues at 180, which selects the same as 179.
      if (hue && std::max(ends[0][0], ends[0][1]) > kHues)
        throw Error("hue runs from 0 to 179, as in OpenCV; halve a hue in degrees");
      if (!hue && ends[axis][0] > ends[axis][1])
        throw Error(fmt::format("{} runs backwards, and only hue wraps around", ranges[axis]));
    }
    classes.push_back({std::string(name),
                       {space, {ends[0][0], ends[1][0], ends[2][0]}, {ends[0][1], ends[1][1], ends[2][1]}}});
  }
};

template <>
struct Form<Places> {
  static std::string syntax(const Setting& /*setting*/) {
    return "NAME=circle:X,Y,R|rect:X,Y,W,H|polygon:X,Y,...";
  }
  static std::string write(const NamedPlace& item) {
    return item.name + '=' + Form<Place>::write(item.place);
  }
  static void add(Places& places, Text text, const Setting& setting) {
    if (places.size() == kMaxPlaces) throw Error(fmt::format("there can be at most {}", kMaxPlaces));
    const auto [name, shape] = name_and_value(text);
    check_name(name);
    if (std::ranges::count(places, name, &NamedPlace::name) > 0) throw Error("that name is given twice");
    const Place place = setting.name == "line" ? Form<Place>::of_kind(Place::Kind::Line, shape, setting)
                                               : Form<Place>::read(shape, setting);
    if (place.empty()) throw BadSyntax();
    places.push_back({std::string(name), place});
  }
};

template <>
struct Form<Controls> {
  static std::string syntax(const Setting& /*setting*/) { return "NAME=N"; }
  static std::string write(const Controls::value_type& item) {
    return fmt::format("{}={}", item.first, item.second);
  }
  static void add(Controls& controls, Text text, const Setting& setting) {
    const auto [name, value] = name_and_value(text);
    controls[std::string(name)] = number<int>(value, setting.limits);
  }
};

template <>
struct Form<BlockShapes> {
  static std::string syntax(const Setting& /*setting*/) { return "KERNEL=XxY[xZ]"; }
  static std::string write(const BlockShapes::value_type& item) {
    return item.first + "=" + shape_text(item.second);
  }
  static void add(BlockShapes& shapes, Text text, const Setting& /*setting*/) {
    const auto [name, value] = name_and_value(text);
    const Kernel& kernel = kernel_named(name);
    const std::string lowered = lower_case(value);
    const std::vector<Text> sides = split(lowered, 'x', 1, 3);
    const auto side = [&](std::size_t axis) {
      return axis < sides.size() ? number<int>(sides[axis], {0, 1e6}) : 1;
    };
    const Size3 shape{side(0), side(1), side(2)};
    if (const std::optional<std::string> why = refusal(kernel, shape)) throw Error(*why);
    shapes[std::string(name)] = shape;
  }
};

template <class T>
constexpr bool kIsList = std::is_same_v<T, Classes> || std::is_same_v<T, Places> ||
                         std::is_same_v<T, Controls> || std::is_same_v<T, BlockShapes>;

template <class T>
std::string syntax_of(T* /*field*/, const Setting& setting) {
  return Form<T>::syntax(setting);
}
std::string syntax_of(Choice /*field*/, const Setting& setting) {
  std::string all;
  for (const Text choice : setting.choices) all.append(all.empty() ? "" : "|").append(choice);
  return all;
}

template <class T>
std::vector<std::string> texts_of(T* field, const Setting& /*setting*/) {
  if constexpr (kIsList<T>) {
    std::vector<std::string> items;
    for (const auto& item : *field) items.push_back(Form<T>::write(item));
    return items;
  } else {
    return {Form<T>::write(*field)};
  }
}
template <class T>
std::vector<std::string> texts_of(std::optional<T>* field, const Setting& setting) {
  return {*field ? Form<T>::write(**field) : Form<std::optional<T>>::absent(setting)};
}
std::vector<std::string> texts_of(Choice field, const Setting& setting) {
  return {std::string(setting.choices.at(field.index()))};
}

template <class T>
void read_into(T* field, Text text, const Setting& setting) {
  if constexpr (kIsList<T>) {
    Form<T>::add(*field, text, setting);
  } else {
    *field = Form<T>::read(text, setting);
  }
}
void read_into(Choice field, Text text, const Setting& setting) {
  const auto found = std::ranges::find(setting.choices, text);
  if (found == setting.choices.end()) throw BadSyntax();
  field.select(static_cast<int>(found - setting.choices.begin()));
}

/// Empties a list. Returns whether the field is one.
bool clear_list(const SettingField& field) {
  return std::visit(
      []<class Field>(Field target) {
        constexpr bool kList = kIsList<std::remove_pointer_t<Field>>;
        if constexpr (kList) target->clear();
        return kList;
      },
      field);
}

}  // namespace

bool Setting::repeats() const {
  Settings scratch;
  return clear_list(field(scratch));
}

std::string Setting::syntax() const {
  Settings scratch;
  const std::string own =
      form.empty() ? std::visit([&](auto target) { return syntax_of(target, *this); }, field(scratch))
                   : std::string(form);
  return has(Role::kTakesAuto) ? own + "|auto" : own;
}

bool Setting::is_auto(const Settings& settings) const {
  if (!has(Role::kTakesAuto)) return false;
  Settings left_open;
  make_auto(left_open);
  return !differs(settings, left_open);
}

void Setting::make_auto(Settings& settings) const {
  const SettingField own = field(settings);
  if (const auto* whole = std::get_if<int*>(&own)) {
    **whole = kAuto;
  } else if (const auto* real = std::get_if<float*>(&own)) {
    **real = kAuto;
  } else {
    *std::get<std::optional<Range<float>>*>(own) = {kAuto, kAuto};
  }
}

std::vector<std::string> Setting::texts(const Settings& settings) const {
  if (is_auto(settings)) return {"auto"};
  Settings copy = settings;
  return std::visit([&](auto target) { return texts_of(target, *this); }, field(copy));
}

void Setting::assign(Settings& settings, std::span<const std::string> texts) const {
  constexpr std::size_t kLongestQuote = 120;
  Settings changed = settings;
  clear_list(field(changed));
  for (const std::string& text : texts) {
    if (text == "auto" && has(Role::kTakesAuto)) {
      make_auto(changed);
      continue;
    }
    const std::size_t end = std::min({kLongestQuote, text.find('\0'), text.find("://")});
    const std::string quoted = '"' + text.substr(0, end) + (end < text.size() ? "...\"" : "\"");
    try {
      std::visit([&](auto target) { read_into(target, text, *this); }, field(changed));
    } catch (const BadSyntax&) {
      const bool integer = std::holds_alternative<int*>(field(changed));
      throw Error(
          fmt::format("{} is not valid; give {}{}", quoted, integer ? "a whole number, " : "", syntax()));
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", quoted, error.what()));
    }
  }
  settings = std::move(changed);
}

void check_name(std::string_view name) {
  if (name.empty() || name.size() > kMaxName)
    throw Error(fmt::format("a name must have 1 to {} bytes", kMaxName));
  if (std::ranges::any_of(name, [](unsigned char letter) { return letter < ' ' || letter == 127; }))
    throw Error("a name cannot hold a tab, a line break or another control character");
  // JSON holds nothing else, so a table or a preset would lose the name.
  const std::unique_ptr<void, int (*)(iconv_t)> decoder(iconv_open("WCHAR_T", "UTF-8"), iconv_close);
  std::array<wchar_t, kMaxName> letters{};
  char *from = const_cast<char*>(name.data()), *to = reinterpret_cast<char*>(letters.data());
  std::size_t left = name.size(), room = sizeof letters;
  iconv(decoder.get(), &from, &left, &to, &room);
  if (left > 0) throw Error("a name must be UTF-8; check the encoding of the terminal or the script");
}

}  // namespace voxscope
