// The functions that give an engine arrays, and take arrays and tables from it.

#include "app/engine/mismatches.hpp"
#include "app/library/caller_array.hpp"
#include "app/library/caller_pose.hpp"
#include "app/library/caller_rows.hpp"
#include "app/library/engine_handle.hpp"
#include "gpu/adapt/median.hpp"
#include "gpu/image/host_copy.hpp"
#include "gpu/objects/gather.hpp"
#include "gpu/segment/values/gather_masks.hpp"

#include <cmath>

using namespace voxscope;

namespace {

Device& gpu_of(voxscope_engine& handle) {
  if (!handle.gpu) handle.gpu = make_cuda_device();
  return *handle.gpu;
}

/// With x and y of the picture, and its channels along z.
ArrayView picture_in(const CallerArray& array) {
  ArrayView view = array.view;
  if (array.dimensions == 3) {
    view.size = {array.view.size.y, array.view.size.z, array.view.size.x};
    view.strides = {array.view.strides.y, array.view.strides.z, array.view.strides.x};
  }
  if (view.size.z != 1 && view.size.z != 3 && view.size.z != 4)
    throw Error(fmt::format("frame: its last dimension is {}, and must be 1, 3 or 4 channels", view.size.z));
  check_frame_size(view.size.x, view.size.y, "frame");
  return view;
}

PixelFormat format_for(const ArrayView& picture) {
  const bool is_narrowed = picture.type > VoxelType::U8 && picture.type < VoxelType::F32;
  return voxscope::format_for(is_narrowed ? VoxelType::U16 : picture.type, picture.size.z != 1);
}

void gather(Device& device, const ArrayView& picture, PixelFormat format, bool red_first, std::byte* pixels,
            u32* lost) {
  const auto run = [&](const auto& body) {
    for_each(device, kernels::kInspect, {picture.size.x, picture.size.y}, body);
    device.synchronise();
  };
  if (format == PixelFormat::Labels32)
    return run(GatherMaskValue{picture, reinterpret_cast<u32*>(pixels), lost});
  with_sample_type(format, [&]<class To>(To) {
    run(GatherPixel<To>{picture, lesser(picture.size.z, 3), red_first, reinterpret_cast<To*>(pixels), lost});
  });
}

/// Whether its rows are a frame's already. They then need no alignment.
bool has_plain_rows(const ArrayView& picture, bool red_first, const FrameView& frame) {
  const auto sample = static_cast<i64>(bytes_per_voxel(picture.type));
  return picture.type == sample_type(frame.format) && frame.format == format_for(picture) &&
         picture.strides.x == bytes_per_pixel(frame.format) &&
         (picture.size.z == 1 || (picture.strides.z == sample && !red_first));
}

std::shared_ptr<PinnedMemory> free_slot(voxscope_engine& handle, std::size_t bytes) {
  auto slot = std::ranges::find_if(handle.slots, [](const auto& held) { return held.use_count() <= 1; });
  if (slot == handle.slots.end()) slot = handle.slots.emplace(slot);
  if (!*slot || (*slot)->size() < bytes)
    *slot = std::make_shared<PinnedMemory>(bytes, handle.engine.device().is_cuda());
  return *slot;
}

/// A packed copy, which stays on the GPU if both it and the engine are there.
Image image_of(voxscope_engine& handle, const ArrayView& picture, PixelFormat format, bool on_gpu,
               bool red_first = false) {
  FrameView view{.size = {picture.size.x, picture.size.y}, .format = format};
  view.pitch = view.row_bytes();

  Image image;
  u32 lost = 0;
  if (on_gpu) {
    Device& gpu = gpu_of(handle);
    const auto slot = handle.gpu_slots.take(gpu);
    // A row more, to take the mark.
    const Size3 rows{static_cast<int>(view.pitch), view.size.height};
    slot->resize(Size3{rows.x, rows.y + 1});
    u32* mark = reinterpret_cast<u32*>(slot->view().row(rows.y));
    clear_memory(gpu, mark, 32);
    gather(gpu, picture, format, red_first, slot->data(), mark);
    image = {{slot->data(), view.size, view.pitch, view.format, true}, slot};
    lost = download_one(gpu, mark);
  } else {
    const std::shared_ptr<PinnedMemory> slot = free_slot(handle, view.pitch * view.size.height);
    if (has_plain_rows(picture, red_first, view)) {
      for (int y = 0; y < view.size.height; ++y)
        std::memcpy(slot->data() + y * view.pitch, picture.address({0, y, 0}), view.pitch);
    } else {
      gather(*make_cpu_device(), picture, format, red_first, slot->data(), &lost);
    }
    image = {{slot->data(), view.size, view.pitch, view.format}, slot};
  }
  if (lost != 0 && format == PixelFormat::Labels32)
    throw StatusError(VOXSCOPE_BAD_ARGUMENT, fmt::format("labels: {}", kMaskValuesRule));
  if (lost != 0 && !is_float(format))
    throw StatusError(VOXSCOPE_BAD_ARGUMENT,
                      "frame: its integers must lie from 0 to 65535; give other values as floats");
  return image;
}

Image image_of(voxscope_engine& handle, const voxscope_array* frame, int order) {
  const CallerArray array(frame, "frame");
  if (order != VOXSCOPE_RGB8 && order != VOXSCOPE_BGR8)
    throw StatusError(VOXSCOPE_BAD_ARGUMENT, "order must be VOXSCOPE_RGB8 or VOXSCOPE_BGR8");
  const ArrayView picture = argument([&] { return picture_in(array); });
  return image_of(handle, picture, format_for(picture), array.on_gpu, order == VOXSCOPE_RGB8);
}

/// An array with one number for each of the frame's pixels.
CallerArray plane_beside(const FrameSet& frames, const voxscope_array* given_array, const char* name) {
  const CallerArray array(given_array, name);
  if (const Size2 size = frames.colour.view.size;
      array.dimensions != 2 || array.view.size != extent_of(size)) {
    throw StatusError(VOXSCOPE_BAD_ARGUMENT,
                      fmt::format("{}: it must have 2 dimensions, {} rows by {} columns as the frame has",
                                  name, size.height, size.width));
  }
  return array;
}

void add_depth(voxscope_engine& handle, FrameSet& frames, const voxscope_array* depth) {
  constexpr float kMillimetresPerMetre = 1000;
  const CallerArray array = plane_beside(frames, depth, "depth");
  const VoxelType type = array.view.type;
  if (bytes_per_voxel(type) == 1)
    throw StatusError(VOXSCOPE_BAD_ARGUMENT,
                      "depth: 8 bits hold no distances; give metres as floats, or millimetres as integers");
  frames.depth = image_of(handle, array.view,
                          type == VoxelType::U16 ? PixelFormat::Grey16 : PixelFormat::Float32, array.on_gpu);
  if (type < VoxelType::F32) frames.depth_scale = kMillimetresPerMetre;
}

void push(voxscope_engine& handle, FrameSet frames, double time_s) {
  constexpr double kUsualRate = 30;
  Engine& engine = handle.engine;
  if (!std::isfinite(time_s))
    time_s = static_cast<double>(handle.next.index) / engine.settings().file.fps.value_or(kUsualRate);
  // Not at the restart itself, after which the old frame may still be asked about, and would be fused again.
  if (handle.next.index == 0) engine.scan(ScanOrder::End);
  frames.id = handle.next;
  frames.time_s = time_s;
  engine.push(std::move(frames));
  ++handle.next.index;
  engine.run({.tracks = true});
}

void read_labels(voxscope_engine& handle, const CallerArray& array) {
  const DeviceView<const u32> own = handle.engine.ask(&Pipeline::device_labels);
  u32* target = array.as_labels(own.extent);
  if (array.on_gpu) gpu_of(handle).synchronise();
  handle.engine.device().synchronise();
  // Either device's copies find out for themselves where memory lies.
  Device& mover = array.on_gpu ? gpu_of(handle) : handle.engine.device();
  copy(mover, packed(target, own.extent), own);
  mover.synchronise();
}

FrameResult counted(Engine& engine) {
  FrameResult result = engine.run({});
  if (!result.objects) throw StatusError(VOXSCOPE_NO_INPUT, "a volume has objects only with the setting 3d");
  return result;
}

}  // namespace

voxscope_status voxscope_engine_stream(voxscope_engine* engine, void** stream) {
  return guarded([&] { *given(stream, "stream") = gpu_of(*given(engine, "engine")).native_stream(); });
}

voxscope_status voxscope_push_array(voxscope_engine* engine, const voxscope_array* frame, int32_t order,
                                    double time_s) {
  return voxscope_push_arrays(engine, frame, order, time_s, nullptr, nullptr, nullptr);
}

voxscope_status voxscope_push_arrays(voxscope_engine* engine, const voxscope_array* frame, int32_t order,
                                     double time_s, const voxscope_array* labels, const voxscope_array* depth,
                                     const double* pose) {
  return guarded([&] {
    voxscope_engine& handle = *given(engine, "engine");
    FrameSet frames{image_of(handle, frame, order)};
    if (labels != nullptr) {
      const CallerArray array = plane_beside(frames, labels, "labels");
      frames.masks = image_of(handle, array.view, PixelFormat::Labels32, array.on_gpu);
    }
    if (depth != nullptr) add_depth(handle, frames, depth);
    if (pose != nullptr) frames.pose = argument([&] { return caller_pose(pose); });
    push(handle, std::move(frames), time_s);
  });
}

voxscope_status voxscope_push_frame(voxscope_engine* engine, const void* pixels, int32_t width,
                                    int32_t height, ptrdiff_t stride, int32_t format) {
  using enum VoxelType;
  static constexpr std::array<std::pair<VoxelType, int>, VOXSCOPE_RGBA8 + 1> kTypesAndChannels{
      {{U8, 1}, {U16, 1}, {F32, 1}, {U8, 3}, {U16, 3}, {U8, 3}, {U8, 4}, {U8, 4}}};
  return guarded([&] {
    voxscope_engine& handle = *given(engine, "engine");
    if (format < 0 || format > VOXSCOPE_RGBA8) {
      throw StatusError(
          VOXSCOPE_BAD_ARGUMENT,
          fmt::format("{} is no pixel format; use one from voxscope.h, such as VOXSCOPE_BGR8", format));
    }
    const auto [type, channels] = kTypesAndChannels.at(format);
    const auto sample = static_cast<i64>(bytes_per_voxel(type));
    CallerRows{{width, height}, stride}.check(channels * sample);
    const ArrayView picture{static_cast<const std::byte*>(given(pixels, "pixels")),
                            {width, height, channels},
                            {channels * sample, stride, sample},
                            type};
    const bool red_first = format == VOXSCOPE_RGB8 || format == VOXSCOPE_RGBA8;
    push(handle, {image_of(handle, picture, format_for(picture), false, red_first)}, NAN);
  });
}

voxscope_status voxscope_set_reference(voxscope_engine* engine, const voxscope_array* frame, int32_t order) {
  return guarded([&] {
    const Image image = image_of(*given(engine, "engine"), frame, order);
    change_settings(engine, [](Settings& settings, SettingLayers& layers) {
      if (settings.segments.reference.empty()) settings.segments.reference = "first";
      layers.take_edits(settings);
    });
    engine->engine.set_reference(copy_of(on_host(image).view));
  });
}

voxscope_status voxscope_preview(voxscope_engine* engine, const voxscope_array* const* frames, size_t count,
                                 int32_t order) {
  return guarded([&] {
    if (count == 0 || count > 255)
      throw StatusError(VOXSCOPE_BAD_ARGUMENT, "a preview takes 1 to 255 frames");
    Footage footage;
    for (const voxscope_array* frame : std::span(given(frames, "frames"), count)) {
      const FrameView view =
          footage.frames.emplace_back(copy_of(on_host(image_of(*given(engine, "engine"), frame, order)).view))
              .view;
      if (view.size != footage.frames[0].view.size || view.format != footage.frames[0].view.format)
        throw StatusError(VOXSCOPE_BAD_ARGUMENT, "a preview's frames must have one size and type");
      if (is_float(view.format)) footage.floats.add(view);
    }
    Image reference =
        engine->engine.settings().segments.reference == "median" ? median_of(footage.frames) : Image{};
    engine->engine.preview(std::move(footage), std::move(reference));
  });
}

const char* voxscope_chosen(voxscope_engine* engine) {
  const voxscope_status status = guarded([&] {
    const Engine& source = engine_of(engine);
    engine->problems = found_flags(source.settings(), source.found_settings());
  });
  return status == VOXSCOPE_OK ? engine->problems.c_str() : "";
}

voxscope_status voxscope_read_table(voxscope_engine* engine, voxscope_table* table) {
  return guarded([&] {
    *given(table, "table") = {};
    Engine& source = engine_of(engine);
    if (const std::shared_ptr<const Volume> volume = source.volume()) {
      *table =
          engine->table.of_objects(counted(source).objects->rows,
                                   volume->header(source.settings().measure.pixel_size), object_columns());
      return;
    }
    const FrameResult result = measured(engine);
    argument([&] { check_places(source.settings().measure, result.analysis->size); });
    *table = engine->table.of_segments(result.id.index, result.time_s, *result.analysis, *result.tracks,
                                       facts_of(source.settings(), nullptr),
                                       reported_segments(result, source.settings().tracks));
  });
}

voxscope_status voxscope_read_landmarks(voxscope_engine* engine, voxscope_table* table) {
  return guarded([&] {
    *given(table, "table") = {};
    if (!measured(engine).people)
      throw StatusError(VOXSCOPE_BAD_ARGUMENT, "only people have landmarks; set segment to people");
    Engine& source = engine->engine;
    const FrameResult result = source.run({.tracks = true, .landmarks = Landmarks::All});
    std::vector<LandmarkRow> rows =
        landmark_rows(*result.people, result.analysis->segments, result.tracks->numbers);
    std::erase_if(rows, [&](const LandmarkRow& row) {
      return result.tracks->lengths[row.segment] < source.settings().tracks.least_length;
    });
    *table = engine->table.of_landmarks(rows);
  });
}

voxscope_status voxscope_read_label_array(voxscope_engine* engine, const voxscope_array* labels) {
  return guarded([&] {
    Engine& source = engine_of(engine);
    const CallerArray array(labels, "labels");
    source.volume() ? counted(source) : measured(engine);
    read_labels(*engine, array);
  });
}

voxscope_status voxscope_read_labels(voxscope_engine* engine, uint32_t* labels, int32_t width, int32_t height,
                                     ptrdiff_t stride) {
  return guarded([&] {
    const CallerRows rows{{width, height}, stride};
    rows.check(sizeof(u32));
    if (const Size2 size = measured(engine).analysis->size; size != rows.size) {
      throw StatusError(
          width < size.width || height < size.height ? VOXSCOPE_TOO_SMALL : VOXSCOPE_BAD_ARGUMENT,
          fmt::format("the labels are {}x{} and the buffer is {}x{}", size.width, size.height, width,
                      height));
    }
    rows.write(given(labels, "labels"), engine->engine.ask(&Pipeline::labels));
  });
}
