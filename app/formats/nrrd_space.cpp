#include "app/formats/nrrd_space.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/text.hpp"
#include "core/base/units.hpp"

namespace voxscope {
namespace {

using Vector = Vec3<double>;

double length_of(Vector v) { return std::hypot(v.x, v.y, v.z); }
/// The format's full name for the space, without its time axis. Empty for one that it does not list.
std::string space_name(const NrrdFields& fields) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kSpaces{{
      {"right-anterior-superior", "ras"},
      {"left-anterior-superior", "las"},
      {"left-posterior-superior", "lps"},
      {"scanner-xyz", "scanner-xyz"},
      {"3D-right-handed", "3d-right-handed"},
      {"3D-left-handed", "3d-left-handed"},
  }};
  std::string stated = fields.has("space") ? lower_case(fields["space"]) : "";
  std::ranges::replace(stated, ' ', '-');
  for (const auto& [name, other] : kSpaces)
    if (stated.starts_with(name) || stated.starts_with(other)) return std::string(name);
  return {};
}

/// The components of each vector, if the header says.
std::optional<std::size_t> space_dimension(const NrrdFields& fields) {
  if (fields.has("space dimension")) return number_in<std::size_t>(fields["space dimension"]);
  if (space_name(fields).empty()) return std::nullopt;
  const std::string name = lower_case(fields["space"]);
  return name.ends_with("time") || name.ends_with("st") ? 4 : 3;
}

double number(const NrrdFields& fields, std::string_view name, std::string_view word) {
  const std::optional<double> value = number_in<double>(word);
  if (!value) fields.refuse(name, excerpt(word) + " is not a number");
  return *value;
}

/// The first three components. Nothing for "none", or for one that is not finite.
std::optional<Vector> vector_in(const NrrdFields& fields, std::string_view name, std::string_view entry) {
  if (lower_case(entry) == "none") return std::nullopt;
  std::vector<double> parts;
  for (const std::string_view word : words_of(entry, "(), \t")) parts.push_back(number(fields, name, word));
  if (const std::size_t due = space_dimension(fields).value_or(lesser<std::size_t>(parts.size(), 3));
      parts.size() != due) {
    fields.refuse(name, fmt::format("{} has {} components in a space of {} dimensions; write decimals with a "
                                    "point, not a comma",
                                    excerpt(entry), parts.size(), due));
  }
  parts.resize(3);
  const Vector vector{parts[0], parts[1], parts[2]};
  return std::isfinite(length_of(vector)) ? std::optional(vector) : std::nullopt;
}

bool is_usable(double length) { return length < 1e38 && std::isnormal(static_cast<float>(length)); }

/// The unit of the first of three axes, and how many of it the unit of each one is.
std::pair<std::string, Vector> units_of(const NrrdFields& fields, std::string_view name,
                                        std::span<const std::size_t> axes) {
  std::vector<std::string> stated;
  for (std::string_view rest = fields.has(name) ? fields[name] : ""; rest.starts_with('"');) {
    const std::size_t end = lesser(rest.find('"', 1), rest.size() - 1);
    stated.push_back(length_unit(rest.substr(1, end - 1)));
    rest = trimmed(rest.substr(end + 1));
  }
  if (axes.front() >= stated.size()) return {"", {1, 1, 1}};
  const std::string& unit = stated[axes.front()];
  std::array<double, 3> ratios{1, 1, 1};
  for (std::size_t axis = 0; axis < axes.size() && axes[axis] < stated.size(); ++axis) {
    const std::optional<double> ratio = length_ratio(stated[axes[axis]], unit);
    if (!ratio) return {"", {1, 1, 1}};
    ratios.at(axis) = *ratio;
  }
  return {unit, {ratios[0], ratios[1], ratios[2]}};
}

/// Fills in the direction of a single slice's third axis, or of one that is not in space. Returns whether
/// the three then span a volume.
bool complete(std::array<Vector, 3>& directions, Vec3f spacing) {
  for (int axis = 0; axis < 3; ++axis) {
    const Vector normal = cross(directions.at((axis + 1) % 3), directions.at((axis + 2) % 3));
    if (directions.at(axis) == Vector{} && length_of(normal) > 0)
      directions.at(axis) = normal * (spacing[axis] / length_of(normal));
  }
  const auto& [x, y, z] = directions;
  return std::abs(dot(x, cross(y, z))) > 1e-3 * length_of(x) * length_of(y) * length_of(z);
}

std::string text_of(Vector v) { return fmt::format("({},{},{})", v.x, v.y, v.z); }

}  // namespace

void read_nrrd_space(const NrrdFields& fields, std::span<const std::size_t> axes, Volume& volume) {
  constexpr std::array<std::size_t, 3> kComponents{0, 1, 2};
  const std::vector<std::string_view> spacings = fields.per_axis("spacings");
  const std::vector<std::string_view> directions = fields.per_axis("space directions");
  const bool directed = !directions.empty();
  const auto [unit, ratios] =
      directed ? units_of(fields, "space units", kComponents) : units_of(fields, "units", axes);
  VolumeSpace space{.name = directed ? space_name(fields) : ""};
  std::array<double, 3> steps{1, 1, 1};
  // An axis has a spacing or a direction.
  for (int axis = 0; axis < std::ssize(axes); ++axis) {
    if (!spacings.empty() && lower_case(spacings[axes[axis]]) != "none") {
      const double step = number(fields, "spacings", spacings[axes[axis]]) * (directed ? 1 : ratios[axis]);
      if (is_usable(std::abs(step))) steps.at(axis) = step;
    }
    if (!directed) continue;
    const Vector step =
        vector_in(fields, "space directions", directions[axes[axis]]).value_or(Vector{}) * ratios;
    if (!is_usable(length_of(step))) continue;
    space.directions.at(axis) = step;
    steps.at(axis) = length_of(step);
  }
  volume.spacing = Vector{std::abs(steps[0]), std::abs(steps[1]), std::abs(steps[2])}.as<float>();
  volume.unit = unit;
  if (!directed) {
    if (std::ranges::min(steps) > 0) return;
    space.directions = {{{steps[0], 0, 0}, {0, steps[1], 0}, {0, 0, steps[2]}}};
  } else if (fields.has("space origin")) {
    space.origin = vector_in(fields, "space origin", fields["space origin"]);
    if (space.origin) space.origin = *space.origin * ratios;
  }
  if (complete(space.directions, volume.spacing)) volume.space = space;
}

std::string nrrd_space_lines(const Volume& volume) {
  const std::string units =
      volume.unit.empty() ? "" : fmt::format("units: \"{0}\" \"{0}\" \"{0}\"\n", volume.unit);
  if (!volume.space)
    return fmt::format("spacings: {} {} {}\n{}", volume.spacing.x, volume.spacing.y, volume.spacing.z, units);
  const auto& [name, directions, origin] = *volume.space;
  return fmt::format(
      "{}\nspace directions: {} {} {}\n{}{}", name.empty() ? "space dimension: 3" : "space: " + name,
      text_of(directions[0]), text_of(directions[1]), text_of(directions[2]),
      origin ? "space origin: " + text_of(*origin) + '\n' : "", units.empty() ? "" : "space " + units);
}

}  // namespace voxscope
