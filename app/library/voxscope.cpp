#include "app/engine/preset.hpp"
#include "app/export/scene_export.hpp"
#include "app/library/caller_rows.hpp"
#include "app/library/engine_handle.hpp"
#include "core/settings/setting_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

using namespace voxscope;

static_assert(sizeof(voxscope_segment) == 96);
static_assert(static_cast<int>(VoxelType::F64) == VOXSCOPE_F64);

namespace {

voxscope_segment row_of(const Segment& segment, u32 id, u32 track) {
  const auto [x, y] = segment.centroid();
  const auto [red, green, blue] = segment.mean_colour();
  const auto [major, minor, angle] = ellipse_of(segment);
  const Rect& box = segment.box;
  return {id,
          track,
          segment.class_index,
          segment.area,
          box.left,
          box.top,
          box.width,
          box.height,
          x,
          y,
          red,
          green,
          blue,
          major,
          minor,
          angle};
}

const char* log_from(Severity least, voxscope_engine* engine) {
  const voxscope_status status = guarded([&] {
    given(engine, "engine")->problems.clear();
    for (const LoggedProblem& entry : engine->engine.problems().entries())
      if (entry.problem.severity >= least) engine->problems += entry.problem.text() + '\n';
  });
  return status == VOXSCOPE_OK ? engine->problems.c_str() : "";
}

PictureRequest fitted(const Settings& settings, Size2 frame, Size2 picture) {
  const float scale = greater(static_cast<float>(frame.width) / picture.width,
                              static_cast<float>(frame.height) / picture.height);
  const Vec2f origin{(frame.width - picture.width * scale) / 2, (frame.height - picture.height * scale) / 2};
  return PictureRequest{.origin = origin, .scale = scale}.of(settings.view, settings);
}

}  // namespace

const char* voxscope_version() { return version().data(); }  // NOLINT(*-stringview-data-usage): a literal
const char* voxscope_last_error() { return last_error().c_str(); }

voxscope_status voxscope_create(const char* preset, voxscope_engine** engine) {
  return guarded([&] {
    *given(engine, "engine") = nullptr;
    *engine = new voxscope_engine(
        preset == nullptr ? Preset{} : argument([&] { return parse_preset(preset, "preset"); }));
  });
}

voxscope_status voxscope_create_from_file(const char* preset_path, voxscope_engine** engine) {
  return guarded([&] {
    *given(engine, "engine") = nullptr;
    *engine = new voxscope_engine(argument([&] { return load_preset(given(preset_path, "preset_path")); }));
  });
}

void voxscope_destroy(voxscope_engine* engine) {
  const BorrowedThread thread;
  delete engine;
}

voxscope_status voxscope_configure(voxscope_engine* engine, const char* preset) {
  return guarded([&] {
    change_settings(engine, [&](Settings& settings, SettingLayers& layers) {
      layers.take_preset(settings, parse_preset(given(preset, "preset"), "preset"));
    });
  });
}

voxscope_status voxscope_set(voxscope_engine* engine, const char* name, const char* value) {
  return guarded([&] {
    change_settings(engine, [&](Settings& settings, SettingLayers& layers) {
      const Setting& setting = setting_named(given(name, "name"));
      const std::string text = given(value, "value");
      try {
        setting.assign(settings, {&text, 1});
      } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", name, error.what()));
      }
      layers.take_edits(settings);
    });
  });
}

voxscope_status voxscope_set_flags(voxscope_engine* engine, size_t count, const char* const* names,
                                   const char* const* values) {
  return guarded([&] {
    GivenSettings flags;
    for (size_t index = 0; index < count; ++index) {
      std::vector<std::string>& texts = flags[given(given(names, "names")[index], "a name")];
      if (given(values, "values")[index] != nullptr) texts.emplace_back(values[index]);
    }
    change_settings(engine,
                    [&](Settings& settings, SettingLayers& layers) { layers.take_flags(settings, flags); });
  });
}

const char* voxscope_backend(const voxscope_engine* engine) {
  if (engine == nullptr) return "";
  return engine->engine.device().is_cuda() ? "cuda" : "cpu";
}

const char* voxscope_problems(voxscope_engine* engine) { return log_from(Severity::Note, engine); }
const char* voxscope_warnings(voxscope_engine* engine) { return log_from(Severity::Warning, engine); }

voxscope_status voxscope_push_volume(voxscope_engine* engine, const void* voxels, int32_t x, int32_t y,
                                     int32_t z, int32_t type, const float* spacing) {
  return guarded([&] {
    Engine& target = engine_of(engine);
    Volume volume{.size = {x, y, z}, .type = static_cast<VoxelType>(type)};
    argument([&] {
      if (type < 0 || type > VOXSCOPE_F64)
        throw Error(fmt::format("{} is no voxel type; use one such as VOXSCOPE_U8", type));
      check_volume_size(x, y, z, volume.type, "x, y and z");
      if (spacing == nullptr) return;
      if (!std::all_of(spacing, spacing + 3, [](float side) { return std::isnormal(side) && side > 0; }))
        throw Error("spacing must be three numbers above 0");
      volume.spacing = {spacing[0], spacing[1], spacing[2]};
    });
    const auto* bytes = static_cast<const std::byte*>(given(voxels, "voxels"));
    volume.data.assign(bytes, bytes + volume.size.count() * bytes_per_voxel(volume.type));
    target.load(std::make_shared<const Volume>(std::move(volume)));
  });
}

voxscope_status voxscope_restart(voxscope_engine* engine) {
  return guarded([&] { given(engine, "engine")->next = {new_stamp(), 0}; });
}

voxscope_status voxscope_read_segments(voxscope_engine* engine, voxscope_segment* segments, size_t capacity,
                                       size_t* count) {
  return guarded([&] {
    *given(count, "count") = 0;
    const FrameResult result = measured(engine);
    const std::vector<u32> found = reported_segments(result, engine->engine.settings().tracks);
    *count = found.size();
    if (segments == nullptr) return;
    if (capacity < found.size())
      throw StatusError(VOXSCOPE_TOO_SMALL,
                        fmt::format("there are {} segments and room for {}", found.size(), capacity));
    std::ranges::transform(found, segments, [&](u32 index) {
      return row_of(result.analysis->segments[index], index + 1, result.tracks->numbers[index]);
    });
  });
}

voxscope_status voxscope_label_size(voxscope_engine* engine, int32_t* width, int32_t* height) {
  return guarded([&] {
    const Size2 size = measured(engine).analysis->size;
    *given(width, "width") = size.width;
    *given(height, "height") = size.height;
  });
}

voxscope_status voxscope_render(voxscope_engine* engine, uint8_t* rgba, int32_t width, int32_t height,
                                ptrdiff_t stride) {
  return guarded([&] {
    Engine& source = engine_of(engine);
    const CallerRows rows{{width, height}, stride};
    rows.check(sizeof(Rgba));
    given(rgba, "rgba");
    if (is_3d(source.settings().view)) {
      if (source.frames() == nullptr && !source.volume())
        throw StatusError(VOXSCOPE_NO_INPUT, "there is no frame or volume; push one first");
      rows.write(rgba, *source.refine({.scene_target = {rows.size}}).scene_picture.pixels);
    } else {
      const Size2 frame = measured(engine).analysis->size;
      const Work work{.picture_target = {rows.size}, .picture = fitted(source.settings(), frame, rows.size)};
      rows.write(rgba, *source.run(work).picture.pixels);
    }
  });
}

voxscope_status voxscope_export(voxscope_engine* engine, const char* path) {
  return guarded([&] {
    Engine& source = engine_of(engine);
    const std::filesystem::path file = given(path, "path");
    if (source.frames() == nullptr && !source.volume())
      throw StatusError(VOXSCOPE_NO_INPUT, "there is no frame or volume; push one first");
    argument([&] { check_scene_output(file); });
    prepare_export(source, file)();
  });
}
