#include <fmt/core.h>

#include <algorithm>

#include "ui/logic/control_names.hpp"
#include "ui/logic/wording.hpp"
#include "ui/panels/panels.hpp"

namespace voxscope::ui {
namespace {

void timeline(Context& context, i64 frames, float width) {
  static i64 asked = -1;  // Where the handle is held, while the frames catch up.
  ImGui::InvisibleButton("timeline", {std::max(width, px(40)), ImGui::GetFrameHeight()});
  const Box track{last_item().at(0, 0.5F) + px(8, -2), last_item().at(1, 0.5F) + px(-8, 2)};
  const auto last = static_cast<double>(std::max<i64>(frames - 1, 1));
  const i64 pointed =
      std::llround(last * std::clamp((ImGui::GetIO().MousePos.x - track.min.x) / track.width(), 0.0F, 1.0F));
  const bool held = ImGui::IsItemActive() || ImGui::IsItemDeactivated();
  if (held && (ImGui::IsItemActivated() || pointed != asked)) context.emit(action::Seek{asked = pointed});

  const auto share =
      static_cast<float>(std::clamp((held ? asked : context.model.capture.position) / last, 0.0, 1.0));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(track.min, track.max, kHovered, px(2));
  list.AddRectFilled(track.min, track.at(share, 1), kAccent, px(2));
  list.AddCircleFilled(track.at(share, 0.5F), px(ImGui::IsItemHovered() || held ? 7 : 6), kText);
  tooltip(fmt::format("Frame {}", pointed));
}

/// In place of a timeline, for a source that has no end to measure against.
void live_state(const Model& model, float width) {
  const CaptureStatus& capture = model.capture;
  const bool troubled = model.has_lost_source();
  dot(troubled ? kFailure : (capture.state == CaptureState::Playing ? kGood : kMuted));
  ImGui::SameLine(0, px(4));
  constexpr std::array kStates{"Opening", "Live", "Paused", "Ended", "Reconnecting", "Failed"};
  text(kStates.at(static_cast<std::size_t>(capture.state)), kLabel);
  ImGui::SameLine(0, px(12));
  const std::string message = naming_controls(capture.message);
  text(elided(troubled ? message : capture.info.name, width - px(130)), kMuted);
  if (troubled) tooltip(message);
}

}  // namespace

void transport_bar(Context& context) {
  const Model& model = context.model;
  const SourceInfo& info = model.capture.info;
  if (const EnabledIf enabled(info.seekable); tool_button(Icon::StepBack, "", "One frame back (Left)."))
    context.emit(action::Step{-1});
  ImGui::SameLine(0, 0);
  if (tool_button(model.is_paused() ? Icon::Play : Icon::Pause, "", "Play or pause (Space)."))
    context.emit(action::TogglePause{});
  ImGui::SameLine(0, 0);
  if (tool_button(Icon::StepOn, "", "One frame on (Right).")) context.emit(action::Step{1});
  ImGui::SameLine();

  const bool has_timeline =
      info.seekable && info.frames.value_or(0) > 1 && model.capture.state != CaptureState::Failed;
  const i64 position = std::max<i64>(model.capture.position, 0);
  const std::string place =
      has_timeline ? fmt::format("{}    {} / {}", clock_text(model.time_s), position, *info.frames - 1)
                   : fmt::format("{}    frame {}", clock_text(model.time_s), position);
  const float loop_width = has_timeline ? px(38) : 0;
  const float width = room() - px(160) - loop_width;
  ImGui::AlignTextToFramePadding();
  if (has_timeline) {
    timeline(context, *info.frames, width);
  } else {
    live_state(model, width);
  }
  align_right(size_of(place).x + loop_width + px(4));
  text(place, kMuted);
  if (!has_timeline) return;
  align_right(px(30));
  bool& loop = context.settings.loop;
  if (tool_button(Icon::Loop, "", "Start again at the end (L).", loop ? kAccent : 0)) loop = !loop;
}

}  // namespace voxscope::ui
