#include "ui/widgets/setting_rows.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/settings/setting_table.hpp"
#include "ui/logic/wording.hpp"
#include "ui/widgets/controls.hpp"

namespace voxscope::ui {
namespace {

/// What an automatic setting comes to, where the window can tell.
std::optional<float> value_in_force(const Context& context, std::string_view name) {
  const Model& model = context.model;
  if (name == "thickness") return model.info_of(context.settings.segments.mode).thickness;
  if (name == "cubes" && !model.scene_size.empty()) return static_cast<float>(model.scene.frame.size.x);
  return std::nullopt;
}

/// Chooses the control for each type of field.
struct Editor {
  Context& context;
  const Setting& setting;

  bool spans_decades() const { return setting.limits.low >= 0 && setting.limits.high >= 1000; }

  void operator()(bool* value) const { toggle(*value); }
  void operator()(int* value) const {
    const auto most = static_cast<int>(std::min<double>(setting.limits.high, kMaxFramePixels));
    slider(*value, {static_cast<int>(setting.limits.low), most}, spans_decades());
  }
  void operator()(float* value) const {
    const bool is_rate = setting.limits == Range<double>{0, 1};
    slider(*value, {static_cast<float>(setting.limits.low), static_cast<float>(setting.limits.high)},
           is_rate || spans_decades());
  }
  void operator()(Choice choice) const {
    int index = choice.index();
    if (chooser(choice_labels(setting.name), index)) choice.select(index);
  }
  template <class T>
    requires std::is_arithmetic_v<T>
  void operator()(std::optional<T>* value) const {
    constexpr Range<double> kSlidable{1, 4096};
    if (!kSlidable.contains(setting.limits.low) || !kSlidable.contains(setting.limits.high)) return type_in();
    const std::optional<float> in_force = value_in_force(context, setting.name);
    optional_slider(*value, setting.limits.as<T>(),
                    in_force ? std::optional(static_cast<T>(*in_force)) : std::nullopt, spans_decades());
  }
  void operator()(const void* /*value*/) const { type_in(); }

  /// As on the command line, but a field that has no value of the user's is empty.
  void type_in() const {
    std::string shown = setting.texts(context.settings).at(0), hint = setting.syntax();
    if (shown == "auto" || shown == "none") hint = std::exchange(shown, {}) == "auto" ? "Automatic" : "None";
    if (const auto typed = text_entry(shown, hint.c_str())) context.assign(setting.name, *typed);
  }
};

}  // namespace

std::vector<std::string> choice_labels(std::string_view name) {
  std::vector<std::string> labels;
  for (const std::string_view choice : setting_named(name).choices) {
    std::string label = capitalised(choice);
    if (label == "Rgb" || label == "Hsv" || label == "Mip" || label == "Cpu" || label == "Cuda") {
      std::ranges::transform(label, label.begin(), [](unsigned char letter) { return std::toupper(letter); });
    }
    labels.push_back(label);
  }
  return labels;
}

void setting_label(Context& context, std::string_view name) {
  const Setting& setting = setting_named(name);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  row_label(setting.label, fmt::format("{}\n--{} {}", setting.help, setting.name, setting.syntax()));
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Right) && ImGui::IsWindowHovered() &&
      ImGui::IsMouseHoveringRect(corner, ImGui::GetCursorScreenPos() + ImVec2{0, ImGui::GetFrameHeight()})) {
    setting.reset(context.settings);
  }
}

void setting_control(Context& context, std::string_view name) {
  const Setting& setting = setting_named(name);
  const IdScope id(name);
  const bool is_auto = setting.is_auto(context.settings);
  const bool offers_auto =
      is_auto ||
      (setting.has(Role::kTakesAuto) &&
       (context.settings.segments.mode == SegmentMode::Threshold || !context.model.volume.empty()));
  // The control shows what was found, and a change to it is the user's own value.
  if (is_auto) setting.copy(context.model.found, context.settings);
  if (offers_auto) ImGui::SetNextItemWidth(room() - tool_button_width(Icon::None, "Auto") - px(4));
  std::visit(Editor{context, setting}, setting.field(context.settings));
  tooltip(setting.help);
  if (!offers_auto) return;
  ImGui::SameLine(0, px(4));
  const bool is_pressed =
      tool_button(Icon::None, "Auto", "Find this from the objects' size. Turn it off to keep the value.",
                  is_auto ? kAccent : 0);
  if (is_pressed ? !is_auto : is_auto && !setting.differs(context.model.found, context.settings))
    setting.make_auto(context.settings);
}

void setting_row(Context& context, std::string_view name) {
  setting_label(context, name);
  setting_control(context, name);
}

void setting_rows(Context& context, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) setting_row(context, name);
}

void file_row(Context& context, std::string_view name, const char* title) {
  const Setting& setting = setting_named(name);
  const IdScope id(name);
  setting_label(context, name);
  const std::string file = setting.texts(context.settings).at(0);
  if (file.empty()) {
    if (button("Choose…", setting.help, room()))
      context.state.wanted_file = {.title = title, .setting = setting.name};
    return;
  }
  text(elided(std::filesystem::path(file).filename().string(), room() - px(38)));
  tooltip(file);
  align_right(px(30));
  if (tool_button(Icon::Close, "", "Stop using this file")) setting.reset(context.settings);
}

std::vector<std::string> view_labels(const std::vector<View>& views) {
  const std::vector<std::string> all = choice_labels("view");
  std::vector<std::string> labels;
  labels.reserve(views.size());
  for (const View view : views) labels.push_back(all.at(static_cast<std::size_t>(view)));
  return labels;
}

}  // namespace voxscope::ui
