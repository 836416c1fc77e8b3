#include "ui/widgets/charts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.hpp"
#include "ui/widgets/controls.hpp"

namespace voxscope::ui {
namespace {

float share_of(float value, Range<float> limits) {
  return limits.high > limits.low ? std::clamp((value - limits.low) / (limits.high - limits.low), 0.0F, 1.0F)
                                  : 0;
}

bool selects(Range<float> range, float value) {
  return range.low <= range.high ? range.contains(value) : value >= range.low || value <= range.high;
}

void draw_histogram(Box box, Range<float> range, const RangeScale& scale) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto bins = static_cast<float>(scale.histogram.size());
  const auto tallest = static_cast<float>(std::max(*std::ranges::max_element(scale.histogram), 1U));
  for (std::size_t bin = 0; bin < scale.histogram.size(); ++bin) {
    // The cube root keeps a small object's peak in sight beside the background's.
    const float height = std::cbrt(static_cast<float>(scale.histogram[bin]) / tallest) * 0.92F;
    const float value = std::lerp(scale.limits.low, scale.limits.high, (bin + 0.5F) / bins);
    list.AddRectFilled(box.at(bin / bins, 1 - height), box.at((bin + 1) / bins, 1),
                       ImGui::GetColorU32(selects(range, value) ? kLabel : kRaised));
  }
}

void draw_track(Box box, Range<float> range, const RangeScale& scale) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const Box whole_track = box;
  if (scale.ramp) {
    constexpr int kSteps = 24;
    const Box strip = box.cut_bottom(px(5));
    const auto colour = [&](int step) {
      return scale.ramp(std::lerp(scale.limits.low, scale.limits.high, 1.0F * step / kSteps));
    };
    for (int step = 0; step < kSteps; ++step) {
      list.AddRectFilledMultiColor(strip.at(1.0F * step / kSteps, 0), strip.at((step + 1.0F) / kSteps, 1),
                                   colour(step), colour(step + 1), colour(step + 1), colour(step));
    }
  }
  list.AddRectFilled(box.min, box.max, kBackdrop);
  const float low = share_of(range.low, scale.limits);
  const float high = share_of(range.high, scale.limits);
  const ImU32 wash = ImGui::GetColorU32(faded(kAccent, 0.18F));
  list.AddRectFilled(box.at(low, 0), box.at(low <= high ? high : 1, 1), wash);
  if (low > high) list.AddRectFilled(box.min, box.at(high, 1), wash);
  if (!scale.histogram.empty()) draw_histogram(box, range, scale);
  if (scale.mark) {
    const float mark = share_of(*scale.mark, scale.limits);
    list.AddLine(box.at(mark, 0), box.at(mark, 1), kWarning, px(1));
  }
  for (const float share : {low, high}) {
    const ImVec2 top{std::round(whole_track.at(share, 0).x), box.min.y};
    const ImVec2 middle{top.x, box.centre().y};
    list.AddRectFilled(top - px(1, 0), ImVec2{top.x + px(1), whole_track.max.y}, ImGui::GetColorU32(kAccent));
    list.AddRectFilled(middle - px(3, 7), middle + px(3, 7), ImGui::GetColorU32(kAccent), px(3));
  }
}

/// Follows a drag of the last item, which covers `track`.
void drag_range(Box track, Range<float>& range, const RangeScale& scale) {
  enum class Grip { Low, High, Both };
  static Grip grip;  // Only one slider is dragged at a time.
  static Range<float> start;
  static float start_value;
  if (!ImGui::IsItemActive() && !ImGui::IsItemDeactivated()) return;
  const float least = scale.limits.low;
  const float most = scale.limits.high;
  const float per_pixel = (most - least) / track.width();
  float value = clamped(least + (ImGui::GetIO().MousePos.x - track.min.x) * per_pixel, least, most);
  if (scale.whole_numbers) value = std::round(value);
  if (ImGui::IsItemActivated()) {
    const float to_low = std::abs(value - range.low);
    const float to_high = std::abs(value - range.high);
    grip = to_low < to_high || (to_low == to_high && value < range.low) ? Grip::Low : Grip::High;
    if (std::min(to_low, to_high) > px(9) * per_pixel && selects(range, value)) grip = Grip::Both;
    start = range;
    start_value = value;
  }
  if (grip == Grip::Low) {
    range.low = scale.wraps ? value : std::min(value, range.high);
  } else if (grip == Grip::High) {
    range.high = scale.wraps ? value : std::max(value, range.low);
  } else if (scale.wraps) {
    const float turn = most - least + 1;
    const auto moved = [&](float end) {
      return least + std::fmod(end - least + value - start_value + turn, turn);
    };
    range = {moved(start.low), moved(start.high)};
  } else {
    const float shift = clamped(value - start_value, least - start.low, most - start.high);
    range = {start.low + shift, start.high + shift};
  }
}

/// A box for typing one end. Returns whether a number was entered.
bool type_end(const char* name, float& value, const RangeScale& scale) {
  const IdScope id(name);
  const bool whole = scale.whole_numbers || std::abs(value) >= 1000;
  ImGui::SetNextItemWidth(px(58));
  const std::optional<std::string> typed =
      text_entry(whole ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value), name);
  tooltip("Click to type this end.");
  const std::optional<float> number = typed ? number_in<float>(trimmed(*typed)) : std::nullopt;
  if (!number || !std::isfinite(*number)) return false;
  value = clamped(scale.whole_numbers ? std::round(*number) : *number, scale.limits.low, scale.limits.high);
  return true;
}

Box draw_plate(ImVec2 size) {
  ImGui::Dummy(size);
  ImGui::GetWindowDrawList()->AddRectFilled(last_item().min, last_item().max, kBackdrop, px(5));
  return last_item();
}

void draw_curve(Box box, std::span<const float> values, Range<float> limits) {
  if (values.size() < 2) return;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  // Where values outnumber pixels, each column spans its values' extremes, so that no peak is lost.
  const std::size_t columns = std::min(static_cast<std::size_t>(std::max(box.width(), 2.0F)), values.size());
  const auto point = [&](std::size_t column, float value) {
    return box.at(static_cast<float>(column) / (columns - 1), 1 - share_of(value, limits));
  };
  for (std::size_t column = 0; column < columns; ++column) {
    const std::size_t first = column * values.size() / columns;
    if (columns == values.size()) {
      list.PathLineTo(point(column, values[first]));
      continue;
    }
    const std::size_t last = std::min((column + 1) * values.size() / columns, values.size() - 1);
    const auto [low, high] = std::ranges::minmax(values.subspan(first, last - first + 1));
    list.AddRectFilled(point(column, high), point(column, low) + ImVec2{1, 1}, kAccent);
  }
  list.PathStroke(kAccent, 0, px(1));
}

}  // namespace

bool range_slider(const char* label, Range<float>& range, const RangeScale& scale) {
  const IdScope id(label);
  const Range<float> before = range;
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, px(4, 2));
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(4, 4));
  ImGui::AlignTextToFramePadding();
  text(label, kLabel);
  align_right(2 * px(58) + px(4));
  // An end that is typed past the other opens the range on that side, so either may be typed first.
  const auto is_crossed = [&] {
    return !scale.wraps && (scale.whole_numbers ? range.low > range.high : range.low >= range.high);
  };
  if (type_end("Low", range.low, scale) && is_crossed()) range.high = scale.limits.high;
  ImGui::SameLine();
  if (type_end("High", range.high, scale) && is_crossed()) range.low = scale.limits.low;
  ImGui::PopStyleVar(2);

  ImGui::InvisibleButton("track", {std::max(room(), px(20)), px(scale.histogram.empty() ? 16 : 38)});
  const Box track{last_item().min + px(3, 0), last_item().max - px(3, 0)};
  drag_range(track, range, scale);
  if (!scale.whole_numbers && range.low >= range.high) range = before;  // No setting takes an empty span.
  draw_track(track, range, scale);
  tooltip(scale.wraps ? "Drag an end, or the middle to move both. Ends that cross select through red."
                      : "Drag an end, or the middle to move both.");
  return range != before;
}

bool range_slider(const char* label, Range<int>& range, RangeScale scale) {
  Range<float> ends{static_cast<float>(range.low), static_cast<float>(range.high)};
  scale.whole_numbers = true;
  if (!range_slider(label, ends, scale)) return false;
  range = {static_cast<int>(std::lround(ends.low)), static_cast<int>(std::lround(ends.high))};
  return true;
}

void plot(std::span<const float> values, ImVec2 size, const char* unit, bool from_zero,
          std::span<const i64> places) {
  const Box plate = draw_plate(size);
  if (values.empty()) return;
  const auto [low, high] = std::ranges::minmax(values);
  const Box box{plate.min + px(6, 20), plate.max - px(6, 6)};
  draw_curve(box, values, {from_zero ? 0 : low, high});
  const UsingFont font(Font::Small);
  const auto number = [](float value) {
    return fmt::format("{:.{}f}", value, std::abs(value) < 1 ? 2 : (std::abs(value) < 100 ? 1 : 0));
  };
  draw_text(plate.min + px(6, 3), {0, 0}, fmt::format("{} to {} {}", number(low), number(high), unit),
            kMuted);
  if (!ImGui::IsItemHovered()) return;
  const float share = share_of(ImGui::GetIO().MousePos.x, {box.min.x, box.max.x});
  const auto index = static_cast<std::size_t>(std::lround(share * (values.size() - 1)));
  ImGui::GetWindowDrawList()->AddLine(box.at(share, 0), box.at(share, 1), kMuted);
  draw_text(plate.at(1, 0) + px(-6, 3), {1, 0},
            fmt::format("{} at {}", number(values[index]),
                        places.empty() ? static_cast<i64>(index) : places[index]),
            kText);
}

void plot_bins(std::span<const u32> bins, Range<float> limits, ImVec2 size) {
  const Box plate = draw_plate(size);
  if (bins.empty()) return;
  const Box box{plate.min + px(6, 20), plate.max - px(6, 20)};
  const auto count = static_cast<float>(bins.size());
  const auto edge = [&](float bin) {
    return fmt::format("{:.4g}", std::lerp(limits.low, limits.high, bin / count));
  };
  const float pointed =
      ImGui::IsItemHovered()
          ? std::floor(share_of(ImGui::GetIO().MousePos.x, {box.min.x, box.max.x + 1}) * count)
          : -1;
  const u32 tallest = std::ranges::max(bins);
  const UsingFont font(Font::Small);
  for (std::size_t index = 0; index < bins.size(); ++index) {
    const auto bin = static_cast<float>(index);
    ImGui::GetWindowDrawList()->AddRectFilled(box.at(bin / count, 1 - 1.0F * bins[index] / tallest),
                                              box.at((bin + 1) / count, 1) - px(1, 0),
                                              bin == pointed ? kText : kAccent);
    if (bin == pointed)
      draw_text(plate.at(1, 0) + px(-6, 3), {1, 0},
                fmt::format("{} from {} to {}", bins[index], edge(bin), edge(bin + 1)), kText);
  }
  draw_text(plate.min + px(6, 3), {0, 0}, fmt::format("Up to {} in a bin", tallest), kMuted);
  for (const float share : {0.0F, 0.5F, 1.0F})
    draw_text(box.at(share, 1) + px(0, 3), {share, 0}, edge(share * count), kMuted);
}

void sparkline(std::span<const float> values, float width) {
  text(" ");
  const Box line{last_item().min, last_item().at(0, 1) + ImVec2{width, 0}};
  for (const float level : {0.0F, 1.0F})
    ImGui::GetWindowDrawList()->AddLine(line.at(0, level), line.at(1, level), level == 0 ? kLine : kRaised);
  if (!values.empty()) draw_curve(line, values, {0, std::ranges::max(values)});
}

void meter(float share, float width) {
  text(" ");
  const ImVec2 start = last_item().at(0, 0.5F) - px(0, 3);
  const Box bar{start, start + ImVec2{width, px(6)}};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(bar.min, bar.max, kControl, px(3));
  if (share > 0) list.AddRectFilled(bar.min, bar.at(clamped(share, px(3) / width, 1.0F), 1), kAccent, px(3));
}

}  // namespace voxscope::ui
