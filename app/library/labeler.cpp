#include "app/library/boundary.hpp"
#include "app/library/caller_array.hpp"
#include "app/library/caller_table.hpp"
#include "gpu/objects/object_finder.hpp"

#include <memory>

using namespace voxscope;

struct voxscope_labeler {  // NOLINT(readability-identifier-naming): the C header names it
  std::unique_ptr<Device> device;
  ObjectFinder finder{*device};
  CallerTable table{};
};

namespace {

CallerArray array_for(const voxscope_labeler* labeler, const voxscope_array* given_array, const char* name) {
  const CallerArray array(given_array, name);
  if (array.on_gpu != given(labeler, "labeler")->device->is_cuda())
    throw Error(fmt::format("{}: it is on the {}, and the work is not", name, array.on_gpu ? "GPU" : "host"));
  return array;
}

}  // namespace

voxscope_status voxscope_labeler_create(int32_t device_type, voxscope_labeler** labeler) {
  return guarded([&] {
    *given(labeler, "labeler") = nullptr;
    if (device_type != VOXSCOPE_ON_HOST && device_type != VOXSCOPE_ON_GPU)
      throw StatusError(VOXSCOPE_BAD_ARGUMENT, "device_type must be VOXSCOPE_ON_HOST or VOXSCOPE_ON_GPU");
    *labeler = new voxscope_labeler{device_type == VOXSCOPE_ON_GPU ? make_cuda_device() : make_cpu_device()};
  });
}

void voxscope_labeler_destroy(voxscope_labeler* labeler) {
  const BorrowedThread thread;
  delete labeler;
}

voxscope_status voxscope_labeler_stream(voxscope_labeler* labeler, void** stream) {
  return guarded([&] { *given(stream, "stream") = given(labeler, "labeler")->device->native_stream(); });
}

voxscope_status voxscope_label(voxscope_labeler* labeler, const voxscope_array* mask, int32_t connectivity,
                               const voxscope_array* labels, uint32_t* count) {
  return guarded([&] {
    argument([&] {
      *given(count, "count") = 0;
      const CallerArray from = array_for(labeler, mask, "mask");
      u32* target = array_for(labeler, labels, "labels").as_labels(from.view.size);
      const bool is_solid = connectivity == 6 || connectivity == 18 || connectivity == 26;
      if (connectivity != 4 && connectivity != 8 && !(is_solid && from.dimensions == 3))
        throw Error(fmt::format("connectivity {} is not valid; give 4 or 8 in 2D, and 6, 18 or 26 in 3D",
                                connectivity));
      if (from.view.size.count() > 0)
        *count = labeler->finder.label(from.view, std::nullopt, connectivity, target).count;
    });
  });
}

voxscope_status voxscope_measure(voxscope_labeler* labeler, const voxscope_array* labels,
                                 const voxscope_array* values, voxscope_table* table) {
  return guarded([&] {
    argument([&] {
      *given(table, "table") = {};
      const CallerArray numbers = array_for(labeler, labels, "labels");
      const ArrayView brightness = values != nullptr ? array_for(labeler, values, "values").view
                                                     : ArrayView{.size = numbers.view.size};
      if (numbers.view.type >= VoxelType::F32) throw Error("labels: its elements must be integers");
      if (brightness.size != numbers.view.size) throw Error("the labels and the values differ in shape");
      const auto [rows, ids] = brightness.size.count() > 0
                                   ? labeler->finder.measure_any(numbers.view, brightness)
                                   : ObjectFinder::Measured{};
      *table = labeler->table.of_objects(
          rows, {}, object_columns(numbers.dimensions == 3, values != nullptr, false), ids);
    });
  });
}
