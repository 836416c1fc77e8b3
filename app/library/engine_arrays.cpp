// The functions that give an engine arrays, and take arrays and tables from it.

#include "app/library/caller_array.hpp"
#include "app/library/engine_handle.hpp"
#include "gpu/image/host_copy.hpp"
#include "gpu/objects/gather.hpp"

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
  using enum PixelFormat;
  const bool is_grey = picture.size.z == 1;
  if (picture.type >= VoxelType::F32) return is_grey ? Float32 : BgrFloat32;
  if (picture.type == VoxelType::U8) return is_grey ? Grey8 : Bgr8;
  return is_grey ? Grey16 : Bgr16;
}

void gather(Device& device, const ArrayView& picture, bool red_first, std::byte* pixels, u32* lost) {
  const auto run = [&]<class To>(To* to) {
    for_each(device, kernels::kInspect, {picture.size.x, picture.size.y},
             GatherPixel<To>{picture, lesser(picture.size.z, 3), red_first, to, lost});
    device.synchronise();
  };
  const PixelFormat format = format_for(picture);
  if (is_float(format)) return run(reinterpret_cast<float*>(pixels));
  return is_eight_bit(format) ? run(reinterpret_cast<u8*>(pixels)) : run(reinterpret_cast<u16*>(pixels));
}

/// A packed copy, which stays on the GPU if both it and the engine are there.
Image image_of(voxscope_engine& handle, const voxscope_array* frame, int order) {
  const CallerArray array(frame, "frame");
  const ArrayView picture = argument([&] { return picture_in(array); });
  if (order != VOXSCOPE_RGB8 && order != VOXSCOPE_BGR8)
    throw StatusError(VOXSCOPE_BAD_ARGUMENT, "order must be VOXSCOPE_RGB8 or VOXSCOPE_BGR8");
  FrameView view{.size = {picture.size.x, picture.size.y}, .format = format_for(picture)};
  view.pitch = view.row_bytes();

  Image image;
  u32 lost = 0;
  if (array.on_gpu) {
    Device& gpu = gpu_of(handle);
    const auto slot = handle.gpu_slots.take(gpu);
    // A row more, to take the mark.
    const Size3 rows{static_cast<int>(view.pitch), view.size.height};
    slot->resize(Size3{rows.x, rows.y + 1});
    u32* mark = reinterpret_cast<u32*>(slot->view().row(rows.y));
    clear_memory(gpu, mark, 32);
    gather(gpu, picture, order == VOXSCOPE_RGB8, slot->data(), mark);
    image = {{slot->data(), view.size, view.pitch, view.format, true}, slot};
    lost = download_one(gpu, mark);
  } else {
    const std::shared_ptr<PinnedMemory> slot = free_slot(handle, view.pitch * view.size.height);
    gather(*make_cpu_device(), picture, order == VOXSCOPE_RGB8, slot->data(), &lost);
    image = {{slot->data(), view.size, view.pitch, view.format}, slot};
  }
  if (lost != 0)
    throw StatusError(VOXSCOPE_BAD_ARGUMENT,
                      "frame: its integers must lie from 0 to 65535; give other values as floats");
  return image;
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
  return guarded([&] {
    Engine& target = engine_of(engine);
    constexpr double kUsualRate = 30;
    if (!std::isfinite(time_s))
      time_s = static_cast<double>(engine->next.index) / target.settings().file.fps.value_or(kUsualRate);
    target.push({image_of(*engine, frame, order), engine->next, time_s});
    ++engine->next.index;
    target.run({.tracks = true});
  });
}

voxscope_status voxscope_set_reference(voxscope_engine* engine, const voxscope_array* frame, int32_t order) {
  return guarded([&] {
    Engine& target = engine_of(engine);
    const Image image = image_of(*engine, frame, order);
    Settings settings = target.settings();
    if (settings.segments.reference.empty()) settings.segments.reference = "first";
    target.set_settings(settings);
    target.set_reference(copy_of(on_host(image).view));
  });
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
    *table = engine->table.of_segments(result.id.index, result.time_s, *result.analysis, *result.tracks,
                                       facts_of(source.settings(), nullptr));
  });
}

voxscope_status voxscope_read_label_array(voxscope_engine* engine, const voxscope_array* labels) {
  return guarded([&] {
    Engine& source = engine_of(engine);
    const CallerArray array(labels, "labels");
    source.volume() ? counted(source) : measured(engine);
    const DeviceView<const u32> own = source.ask([](Pipeline& pipeline) { return pipeline.device_labels(); });
    u32* target = array.as_labels(own.extent);
    if (array.on_gpu) gpu_of(*engine).synchronise();
    source.device().synchronise();
    // Either device's copies find out for themselves where memory lies.
    Device& mover = array.on_gpu ? gpu_of(*engine) : source.device();
    copy(mover, packed(target, own.extent), own);
    mover.synchronise();
  });
}
