#include "app/export/scene_export.hpp"

#include <fmt/core.h>

#include "app/export/cube_mesh.hpp"
#include "app/export/glb.hpp"
#include "app/formats/geometry_files.hpp"
#include "app/formats/input_file.hpp"
#include "app/formats/nrrd.hpp"
#include "app/formats/vox.hpp"
#include "app/formats/world_file.hpp"
#include "core/base/text.hpp"

namespace voxscope {

namespace {

bool ends_in(const std::filesystem::path& file, std::string_view extensions) {
  return std::ranges::count(words_of(extensions), lower_extension(file)) > 0;
}

/// The sides of a cube of the scene's model: in a volume's own unit, and else 1.
Vec3f cube_sides(const Engine& engine, const SceneFrame& frame) {
  float scale = 1;
  if (const auto& volume = engine.volume()) {
    const float width = volume->header(engine.settings().measure.pixel_size).spacing.x * volume->size.x;
    scale = width / std::abs(frame.spacing.x * frame.size.x);
  }
  const auto [x, y, z] = frame.upright_axes();
  return Vec3f{std::abs(frame.spacing[x]), std::abs(frame.spacing[y]), std::abs(frame.spacing[z])} * scale;
}

void write_mesh(const std::filesystem::path& file, const Mesh& mesh, const Placement& placement) {
  if (ends_in(file, ".glb")) return write_glb(file, mesh, placement);
  (ends_in(file, ".ply") ? write_ply : write_stl)(file, mesh);
}

std::function<void()> prepare_cubes(Engine& engine, const std::filesystem::path& file,
                                    const SceneFrame& frame) {
  VoxelModel model = engine.ask(&Pipeline::scene_model);
  if (model.voxels.empty()) throw Error(file.string() + ": the scene is empty, so it has no mesh");
  const Placement placement{{1, 0, 0}, frame.z_up ? Vec3f{0, 0, 1} : Vec3f{0, 1, 0}};
  return [file, placement, sides = cube_sides(engine, frame), model = std::move(model)] {
    write_mesh(file, ends_in(file, ".stl") ? cube_mesh(watertight(model), sides) : cube_mesh(model, sides),
               placement);
  };
}

std::function<void()> prepare_mesh(Engine& engine, const std::filesystem::path& file) {
  const SceneReport scene = engine.run({.scene = true}).scene;
  if (!scene.metric) return prepare_cubes(engine, file, scene.frame);
  Mesh mesh = engine.ask(&Pipeline::scene_mesh);
  if (mesh.vertices.empty()) {
    throw Error(file.string() +
                ": the scene is empty; check the depth's scale and range, and that the voxel size suits the "
                "distance");
  }
  if (ends_in(file, ".stl") && mesh.triangles.empty())
    throw Error(file.string() + ": points have no surface; write .ply, or choose the world");
  const Placement placement{scene.frame.upright[0], scene.frame.upright[2]};
  return [file, placement, mesh = std::move(mesh)] { write_mesh(file, mesh, placement); };
}

std::function<void()> prepare_writing(Engine& engine, const std::filesystem::path& file) {
  if (ends_in(file, kWorldExtension)) {
    const Scan* scan = engine.backed_up_scan(true);
    return [file, copy = scan != nullptr ? *scan : Scan{}] { write_world(file, copy); };
  }
  if (ends_in(file, ".pfm")) {
    const Settings& settings = engine.settings();
    const View view = view_for_export(file, is_3d(settings.view) ? settings.side_view : settings.view);
    return [file, image = engine.ask(&Pipeline::depth_values, view)] { write_pfm(file, image); };
  }
  if (!engine.has_scene() || engine.input_size().empty())
    throw Error(file.string() + ": there is no scene to write; open a source and choose a 3D view");

  if (is_mesh_output(file)) return prepare_mesh(engine, file);
  const bool as_values = lower_extension(file) == ".nrrd";
  if (as_values && engine.volume())
    return [file, volume = engine.volume(), sides = engine.settings().measure.pixel_size] {
      sides ? write_nrrd(file, Volume(*volume).with_sides(sides)) : write_nrrd(file, *volume);
    };
  if (as_values) return [file, volume = engine.ask(&Pipeline::scene_values)] { write_nrrd(file, volume); };
  return [file, model = engine.ask(&Pipeline::scene_model)] {
    // Whatever is written must open again.
    if (!model.voxels.empty())
      check_volume_size(model.size.x, model.size.y, model.size.z, VoxelType::U8, file.string());
    write_vox(file, model);
  };
}

/// What a file made from this scene would lack. Empty: nothing.
std::string lack_of(const SceneReport& scene, bool is_of_voxels) {
  if (scene.world && scene.world->clipped_frames > 0) {
    return fmt::format(
        "what {} frames saw, since the world was full or they lay over 6e7 voxels from the first; "
        "raise --world-memory or --voxel-size, or narrow --depth-range",
        scene.world->clipped_frames);
  }
  if (!is_of_voxels || !scene.metric || !scene.metric->is_cut) return {};
  return "what lies far from the camera, since the world is too large for one grid; raise --voxel-size, or "
         "export .ply";
}

}  // namespace

bool is_scene_output(const std::filesystem::path& file) {
  return is_mesh_output(file) || ends_in(file, ".vox .nrrd .pfm .vxworld");
}

bool is_mesh_output(const std::filesystem::path& file) { return ends_in(file, ".glb .ply .stl"); }

View view_for_export(const std::filesystem::path& file, View shown) {
  if (ends_in(file, kWorldExtension)) return View::World;
  if (ends_in(file, ".pfm")) return shown == View::Disparity ? shown : View::Depth;
  return shown;
}

void check_scene_output(const std::filesystem::path& file) {
  if (is_scene_output(file)) return;
  throw Error(
      file.string() +
      ": a scene cannot be written as this; end the name in .vox, .nrrd, .glb, .ply, .stl, .pfm or .vxworld");
}

std::function<void()> prepare_export(Engine& engine, const std::filesystem::path& file) {
  check_scene_output(file);
  std::function<void()> write = prepare_writing(engine, file);
  const bool is_world = engine.settings().view == View::World && !ends_in(file, ".pfm");
  const std::string lack =
      is_world ? lack_of(engine.run({.scene = true}).scene, ends_in(file, ".vox .nrrd")) : "";
  if (lack.empty()) return write;
  return [file, write = std::move(write), lack] {
    write();
    throw IncompleteOutput(fmt::format("{} is written, but lacks {}", file.string(), lack));
  };
}

}  // namespace voxscope
