#include "core/base/text.hpp"
#include "ui/logic/wording.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/controls.hpp"
#include "ui/widgets/setting_rows.hpp"
#include "ui/widgets/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxscope::ui {
namespace {

std::string frames_text(i64 frames) { return fmt::format("{} frame{}", frames, frames == 1 ? "" : "s"); }

void layout_rows(const RawFile& file, RawLayout& layout) {
  row_label("Type", "Of a sample. Several bytes are little-endian.");
  std::vector<std::string> labels(kRawFormats.size());
  std::ranges::transform(kRawFormats, labels.begin(), [](PixelFormat format) { return name_of(format); });
  if (auto index = static_cast<int>(std::ranges::find(kRawFormats, layout.format) - kRawFormats.begin());
      chooser(labels, index))
    layout.format = kRawFormats.at(index);

  const IdScope id("size");
  row_label("Size", "Of one frame. For OCT: the samples of a spectrum, and the spectra of a B-scan.");
  const Size2 size = layout.size;
  if (const auto typed =
          text_entry(size.empty() ? "" : fmt::format("{}x{}", size.width, size.height), "Width x height"))
    layout.size = size_in(*typed).value_or(Size2{});

  note("Sizes that fit its length");
  ImGui::BeginChild("sizes", {room(), px(168)});
  const std::vector<Size2> sizes = fitting_sizes(file, layout.format);
  for (const Size2 offered : sizes)
    if (list_item(size_text(offered), offered == layout.size,
                  frames_text(frames_in(file, {offered, layout.format})) + " "))
      layout.size = offered;
  if (sizes.empty()) text("No usual size fits. Type one, or choose another type.", kMuted);
  ImGui::EndChild();
}

}  // namespace

void raw_dialog(Context& context) {
  const std::optional<RawFile>& file = context.model.raw;
  std::optional<RawLayout>& layout = context.state.raw_layout;
  const bool has_failed =
      file && !context.model.has_input && context.model.capture.state == CaptureState::Failed;
  if (has_failed && !std::exchange(context.state.has_asked_layout, true)) context.ask_for_layout();
  if (layout && !ImGui::IsPopupOpen("raw")) ImGui::OpenPopup("raw");
  if (!begin_dialog("raw", px(480, 0))) return;
  if (!file) layout.reset();
  if (file && layout) {
    heading(elided(file->name, room()));
    note(fmt::format("It has {} bytes and no header, so its frames need a size and a type.", file->bytes));
    layout_rows(*file, *layout);
    setting_rows(context, {"oct", "pixel-size"});

    const i64 frames = frames_in(*file, *layout);
    ImGui::AlignTextToFramePadding();
    text(frames > 0 ? frames_text(frames) : "That is no whole number of frames.",
         frames > 0 ? kMuted : kWarning);
    align_right(2 * px(88) + ImGui::GetStyle().ItemSpacing.x);
    const bool cancels = button("Cancel", "", px(88));
    ImGui::SameLine();
    const EnabledIf enabled(frames > 0);
    const bool opens = primary_button("Open", "", px(88));
    if (opens)
      context.emit(action::OpenRaw{
          fmt::format("{}x{}:{}", layout->size.width, layout->size.height, name_of(layout->format))});
    if (opens && context.settings.oct.enabled) context.flat_view() = View::Frame;
    if (opens || cancels) layout.reset();
  }
  if (!layout) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace voxscope::ui
