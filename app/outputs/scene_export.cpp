#include "app/outputs/scene_export.hpp"

#include "app/formats/input_file.hpp"
#include "app/formats/nrrd.hpp"
#include "app/formats/vox.hpp"

namespace voxscope {

bool is_scene_output(const std::filesystem::path& file) {
  return lower_extension(file) == ".vox" || lower_extension(file) == ".nrrd";
}

std::function<void()> prepare_export(Engine& engine, const std::filesystem::path& file) {
  if (!is_scene_output(file))
    throw Error(file.string() + ": a scene cannot be written as this; end the name in .vox or .nrrd");
  const bool has_scene = engine.volume() || (engine.frames() != nullptr && is_3d(engine.settings().view));
  if (!has_scene)
    throw Error(file.string() + ": there is no scene to write; open a source and choose a 3D view");

  const bool as_values = lower_extension(file) == ".nrrd";
  if (as_values && engine.volume()) return [file, volume = engine.volume()] { write_nrrd(file, *volume); };
  if (as_values)
    return [file, volume = engine.ask([](Pipeline& pipeline) { return pipeline.scene_values(); })] {
      write_nrrd(file, volume);
    };
  return [file, model = engine.ask([](Pipeline& pipeline) { return pipeline.scene_model(); })] {
    // Whatever is written must open again.
    if (!model.voxels.empty())
      check_volume_size(model.size.x, model.size.y, model.size.z, VoxelType::U8, file.string());
    write_vox(file, model);
  };
}

}  // namespace voxscope
