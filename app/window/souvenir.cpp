#include "app/window/souvenir.hpp"

#include "app/export/scene_export.hpp"
#include "app/outputs/video_writer.hpp"
#include "app/window/calm_camera.hpp"

namespace voxscope {
namespace {

constexpr Size2 kGifSize{400, 400};
constexpr std::size_t kGifFrames = 40;
constexpr double kGifRate = 12.5;
constexpr int kSouvenirSamples = 2;  // On the CPU.

/// The box in which the figures stay while they turn about their middle.
Extent turning_room(const VoxelModel& model, const SceneFrame& stage) {
  const Vec3f size = stage.size.vec().as<float>(), own_middle = model.size.vec().as<float>() * 0.5F;
  Extent box{size, {}};
  for (const VoxelModel::Voxel& voxel : model.voxels) {
    // A model's axes are the stage's upright ones.
    const Vec3f own = Vec3i{voxel.x, voxel.y, voxel.z}.as<float>() + thrice(0.5F) - own_middle;
    const Vec3f at =
        size * 0.5F + stage.upright[0] * own.x + stage.upright[1] * own.y + stage.upright[2] * own.z;
    box = {least_of(box.low, at - thrice(0.5F)), greatest_of(box.high, at + thrice(0.5F))};
  }
  const Vec3f middle = mix(box.low, box.high, 0.5F), half = box.high - middle;
  const Vec3f reach{std::hypot(half.x, half.z), half.y, lesser(half.x, half.z)};
  return {(middle - reach) / size, (middle + reach) / size};
}

}  // namespace

Souvenir::Souvenir(Engine& engine, Work view, const std::filesystem::path& folder)
    : engine_(engine), view_(view), file_(folder / ("voxscope-" + local_time() + "-souvenir.png")) {}

void Souvenir::take_picture_and_mesh() {
  write_mesh_ = prepare_export(engine_, std::filesystem::path(file_).replace_extension(".glb"));
  const FrameResult shot = engine_.refine(view_, kSouvenirSamples);
  picture_ = shot.scene_picture.pixels;
  if (engine_.volume() || engine_.settings().view != View::Figures) return;
  const VoxelModel figures = engine_.ask(&Pipeline::scene_model);
  framing_ = close_up(shot.scene.frame, turning_room(figures, shot.scene.frame), kGifSize);
}

bool Souvenir::step() {
  if (!picture_) take_picture_and_mesh();
  constexpr double kStepSeconds = 0.1;
  const Settings shown = engine_.settings();
  Settings turning = shown;
  turning.orbit = {};
  // The wall would hide the figures for half of the turn.
  if (turning.figures.stage != Surroundings::None) turning.figures.stage = Surroundings::Floor;
  engine_.set_settings(turning);
  const auto restore = [&](Engine* engine) { engine->set_settings(shown); };
  const std::unique_ptr<Engine, decltype(restore)> however_it_ends(&engine_, restore);
  for (const Clock::time_point start = Clock::now();
       turn_.size() < kGifFrames && seconds_since(start) < kStepSeconds;) {
    const Work work{.scene_target = {kGifSize},
                    .yaw = 360.0F * static_cast<float>(turn_.size()) / kGifFrames,
                    .framing = framing_};
    turn_.push_back(engine_.refine(work, kSouvenirSamples).scene_picture.pixels);
    if (!turn_.back()) throw Error("the view was changed before the souvenir was made");
  }
  return turn_.size() < kGifFrames;
}

void Souvenir::write() const {
  write_image(file_, {picture_->pixels.data(), picture_->size});
  VideoWriter gif(std::filesystem::path(file_).replace_extension(".gif"), kGifRate);
  for (const Pixels& frame : turn_) gif.write({frame->pixels.data(), frame->size});
  gif.finish();
  write_mesh_();
}

}  // namespace voxscope
