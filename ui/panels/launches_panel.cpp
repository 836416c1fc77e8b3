#include <fmt/core.h>

#include <algorithm>

#include "core/settings/setting_table.hpp"
#include "ui/logic/wording.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/charts.hpp"
#include "ui/widgets/table.hpp"

namespace voxscope::ui {
namespace {

constexpr Column kHistory{"History", 0.9F, false,
                          "The kernel's time in its last 120 timed frames, from zero up to the next column."};
constexpr Column kMost{"Most", -62, true, "The longest of those times, at the top of the graph."};
constexpr std::array<Column, 11> kGpuColumns{{
    {"Kernel", 1.7F},
    {"Grid", 1.0F, false, "Blocks along each axis, rounded up to cover the work."},
    {"Block", -88, false, "Threads along each axis. Choose or type another to try it live."},
    {"Regs", -32, true, "Registers a thread."},
    {"Shared", -48, true, "Shared memory a block."},
    {"Occupancy", 1.75F, false, "The share of a multiprocessor's threads in use, and what limits it."},
    {"Time", -62, true, "In one frame, over all of the kernel's launches."},
    kHistory,
    kMost,
    {"GB/s", -42, true, "The least that the kernel must read and write, over its time."},
    {"Of peak", 0.9F, false, "That bandwidth against the device's, from 0 to 100%."},
}};
constexpr std::array<Column, 5> kCpuColumns{
    {{"Kernel", -170}, {"Stage", -110}, {"Time", -76, true}, kHistory, kMost}};

/// Applies a shape, or says why it cannot launch.
void try_shape(Context& context, const LaunchReport& launch, const std::string& shape) {
  const std::string name(launch.kernel->name);
  std::string& refused = context.state.shape_refusal;
  try {
    Settings parsed;
    setting_named("block").assign(parsed, std::array{name + "=" + shape});
    const Size3 block = parsed.blocks.at(name);
    refused = refusal(*launch.kernel, block, context.model.device.limits, launch.max_threads).value_or("");
    if (refused.empty()) context.settings.blocks[name] = block;
  } catch (const Error& error) {
    refused = error.what();
  }
  if (!refused.empty()) context.emit(action::RefuseShape{refused});
}

void block_cell(Context& context, const LaunchReport& launch) {
  ImGui::TableNextColumn();
  const IdScope id(launch.kernel->name);
  BlockShapes& blocks = context.settings.blocks;
  const auto asked = blocks.find(launch.kernel->name);
  const bool chosen = asked != blocks.end();
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, px(8, 0));
  ImGui::SetNextItemWidth(room());
  const bool open = begin_dropdown(shape_text(launch.block), px(170));
  if (open) {
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, px(8, 5));
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(room());
    std::string typed;
    const bool entered = text_input(typed, "Type XxY or XxYxZ");
    if (list_item("Tuned or default", !chosen) && chosen) {
      blocks.erase(asked);
      context.state.shape_refusal.clear();
    }
    for (const Size3 shape : offered_shapes(*launch.kernel)) {
      if (list_item(shape_text(shape), chosen && shape == launch.block))
        try_shape(context, launch, shape_text(shape));
    }
    if (entered && !typed.empty()) {
      try_shape(context, launch, typed);
      ImGui::CloseCurrentPopup();
    }
    ImGui::PopStyleVar();
    ImGui::EndCombo();
  }
  ImGui::PopStyleVar();
}

void time_cells(const LaunchReport& launch) {
  number_cell(duration_text(launch.time_us));
  ImGui::TableNextColumn();
  sparkline(launch.history_us, room());
  number_cell(launch.history_us.empty() ? "–" : duration_text(std::ranges::max(launch.history_us)), kMuted);
}

void name_cell(const LaunchReport& launch) {
  cell(launch.launches > 1 ? fmt::format("{} ×{}", launch.kernel->name, launch.launches)
                           : std::string(launch.kernel->name));
}

void gpu_row(Context& context, const LaunchReport& launch) {
  name_cell(launch);
  cell(shape_text(launch.grid), kLabel);
  block_cell(context, launch);
  number_cell(std::to_string(launch.registers), kLabel);
  number_cell(launch.shared_bytes > 0 ? bytes_text(static_cast<double>(launch.shared_bytes)) : "–", kLabel);
  cell(fmt::format("{:.0f}%  {}", launch.occupancy * 100, launch.limited_by), kLabel);
  time_cells(launch);
  number_cell(launch.bytes > 0 ? fmt::format("{:.0f}", launch.gb_per_s()) : "–", kLabel);
  ImGui::TableNextColumn();
  const double peak = context.model.device.bandwidth_gb_s;
  if (launch.bytes == 0 || peak <= 0) return;
  const auto share = static_cast<float>(launch.gb_per_s() / peak);
  const float width = room();
  meter(share, std::max(width - px(38), 1.0F));
  draw_text(last_item().at(0, 0.5F) + ImVec2{width, 0}, {1, 0.5F}, fmt::format("{:.0f}%", 100 * share),
            kLabel);
}

void launch_table(Context& context, bool on_gpu) {
  if (context.model.report.launches.empty()) return note("No kernel has run yet.");
  if (!(on_gpu ? begin_table("gpu", kGpuColumns) : begin_table("cpu", kCpuColumns))) return;
  for (const LaunchReport& launch : context.model.report.launches) {
    if (on_gpu) {
      gpu_row(context, launch);
      continue;
    }
    name_cell(launch);
    cell(capitalised(launch.kernel->stage), kLabel);
    time_cells(launch);
  }
  ImGui::EndTable();
}

std::string device_text(const Model& model) {
  const DeviceInfo& device = model.device;
  const std::string memory = bytes_text(static_cast<double>(model.report.device_bytes));
  if (device.backend == Backend::Cpu) {
    return fmt::format("CPU backend, {} threads, {} in use. Grids, blocks and tuning need a GPU.",
                       device.threads, memory);
  }
  return fmt::format("{}, {} multiprocessors, {:.0f} GB/s, {} in use", device.name, device.multiprocessors,
                     device.bandwidth_gb_s, memory);
}

}  // namespace

void launches_panel(Context& context) {
  const Model& model = context.model;
  State& state = context.state;
  const bool on_gpu = model.device.backend == Backend::Cuda;
  const float controls = on_gpu ? px(190) + px(8) + px(96) : 0;
  const bool refused = !state.shape_refusal.empty();
  if (on_gpu) ImGui::AlignTextToFramePadding();
  ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + room() - controls - px(12));
  text(refused ? state.shape_refusal : device_text(model), refused ? kWarning : kMuted);
  ImGui::PopTextWrapPos();
  if (on_gpu) {
    align_right(controls);
    ImGui::SetNextItemWidth(px(190));
    if (int page = state.show_heat_map ? 1 : 0;
        chooser(std::array<std::string, 2>{"Kernels", "Heat map"}, page))
      state.show_heat_map = page == 1;
    ImGui::SameLine();
    const EnabledIf enabled(model.has_input);
    if (model.is_tuning
            ? button("Stop", "Stop tuning, and save nothing.", px(96))
            : primary_button(
                  "Tune",
                  "Time every block shape of every kernel on this input, and keep the fastest (Ctrl+T).",
                  px(96))) {
      context.toggle_tuning();
    }
  }
  if (on_gpu && state.show_heat_map) {
    heat_map(context);
  } else {
    launch_table(context, on_gpu);
  }
}

}  // namespace voxscope::ui
