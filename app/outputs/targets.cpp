#include "app/outputs/targets.hpp"

#include "app/engine/json_file.hpp"
#include "core/results/people.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numbers>

namespace voxscope {

namespace {

struct Target {
  std::size_t index;
  std::string class_name;
  Vec2<double> centre;
  Vec2<double> degrees{NAN, NAN};  ///< Right of the camera's axis, and above it.
};

struct Targets {
  std::size_t count = 0;
  std::vector<Target> largest;
};

Targets targets_of(const FrameResult& result, const Settings& settings) {
  constexpr std::size_t kMostTargets = 100;  // They fit one datagram.
  const Analysis& analysis = *result.analysis;
  std::vector<std::size_t> order;
  for (std::size_t index = 0; index < analysis.segments.size(); ++index)
    if (result.tracks->lengths[index] >= settings.tracks.least_length) order.push_back(index);
  std::ranges::stable_sort(order, std::greater{},
                           [&](std::size_t index) { return analysis.segments[index].area; });
  Targets targets{order.size()};
  for (const std::size_t index : std::span(order).first(lesser(order.size(), kMostTargets))) {
    const Segment& segment = analysis.segments[index];
    Target target{index,
                  segment.class_index < 0 ? "" : settings.segments.classes.at(segment.class_index).name,
                  segment.centroid()};
    if (!analysis.camera.is_assumed) {
      constexpr double kDegrees = 180 / std::numbers::pi;
      const Vec3<double> ray =
          analysis.camera.pinhole
              .ray(static_cast<float>(target.centre.x), static_cast<float>(target.centre.y))
              .as<double>();
      target.degrees = {std::atan(ray.x) * kDegrees, std::atan2(-ray.y, std::hypot(ray.x, 1.0)) * kDegrees};
    }
    targets.largest.push_back(std::move(target));
  }
  return targets;
}

/// Calls `visit` with the name and the landmarks of a target's pose and of each hand that is seen.
template <class Visit>
void each_sent_part(const FrameResult& result, const Target& target, const Visit& visit) {
  if (!result.people) return;
  for (const Person& person : *result.people) {
    if (person.id != result.analysis->segments[target.index].person) continue;
    for (const BodyPart part : {BodyPart::Pose, BodyPart::LeftHand, BodyPart::RightHand})
      if (!person[part].empty()) visit(std::string(name_of(part)), person[part]);
  }
}

/// In seconds since 1970.
double capture_time(const FrameResult& result) {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count() -
         seconds_since(result.captured);
}

// OSC's numbers are big-endian, and its strings end in one to four zeros.
void append_number(std::string& bytes, u32 bits) {
  for (int shift = 24; shift >= 0; shift -= 8) bytes += static_cast<char>(bits >> shift);
}

void append_float(std::string& bytes, double value) {
  append_number(bytes, std::bit_cast<u32>(static_cast<float>(value)));
}

std::string padded(const std::string& text) { return text + std::string(4 - text.size() % 4, '\0'); }

double rounded(double value, double steps = 1e3) { return std::round(value * steps) / steps; }

}  // namespace

std::string json_message(const FrameResult& result, const Settings& settings, bool with_landmarks) {
  const Analysis& analysis = *result.analysis;
  const Targets targets = targets_of(result, settings);
  Json list = Json::array();
  for (const Target& found : targets.largest) {
    const auto& [index, class_name, centre, degrees] = found;
    const Segment& segment = analysis.segments[index];
    Json target{{"track", result.tracks->numbers[index]},
                {"x", rounded(centre.x)},
                {"y", rounded(centre.y)},
                {"area", segment.area},
                {"width", segment.box.width},
                {"height", segment.box.height}};
    if (!class_name.empty()) target["class"] = class_name;
    if (!std::isnan(degrees.x)) target.update({{"yaw", rounded(degrees.x)}, {"pitch", rounded(degrees.y)}});
    if (analysis.has_depth) {
      const Vec3<double> at = analysis.depths[index].mean(analysis.camera.pinhole);
      target.update({{"x_m", rounded(at.x)}, {"y_m", rounded(at.y)}, {"z_m", rounded(at.z)}});
    }
    if (with_landmarks) {
      each_sent_part(result, found, [&](const std::string& name, const std::vector<Landmark>& landmarks) {
        for (const auto& [pixel, metres, visibility] : landmarks)
          target[name].push_back({rounded(pixel.x, 10), rounded(pixel.y, 10), rounded(metres.x),
                                  rounded(metres.y), rounded(metres.z), rounded(visibility, 100)});
      });
    }
    list.push_back(std::move(target));
  }
  return Json{{"frame", result.id.index},
              {"time_s", rounded(result.time_s, 1e6)},
              {"capture_time", rounded(capture_time(result), 1e6)},
              {"width", analysis.size.width},
              {"height", analysis.size.height},
              {"count", targets.count},
              {"targets", list}}
             .dump() +
         '\n';
}

std::vector<std::string> osc_messages(const FrameResult& result, const Settings& settings,
                                      Clock::time_point start) {
  const Targets targets = targets_of(result, settings);
  std::string types = ",ifi", values;
  append_number(values, static_cast<u32>(result.id.index));
  append_float(values, seconds_between(start, result.captured));
  append_number(values, static_cast<u32>(targets.count));
  for (const auto& [index, class_name, centre, degrees] : targets.largest) {
    types += "isfffff";
    append_number(values, result.tracks->numbers[index]);
    values += padded(class_name);
    for (const double value :
         {centre.x, centre.y, 1.0 * result.analysis->segments[index].area, degrees.x, degrees.y})
      append_float(values, value);
  }
  std::vector messages{padded("/voxscope/frame") + padded(types) + values};
  for (const Target& target : targets.largest) {
    each_sent_part(result, target, [&](const std::string& name, const std::vector<Landmark>& landmarks) {
      std::string& message = messages.emplace_back(padded("/voxscope/" + name) +
                                                   padded(",ii" + std::string(6 * landmarks.size(), 'f')));
      append_number(message, static_cast<u32>(result.id.index));
      append_number(message, result.tracks->numbers[target.index]);
      for (const auto& [pixel, metres, visibility] : landmarks)
        for (const float value : {pixel.x, pixel.y, metres.x, metres.y, metres.z, visibility})
          append_float(message, value);
    });
  }
  return messages;
}

}  // namespace voxscope
