#include "gpu/networks/models.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>
#include <zlib.h>

#include <fstream>

#include "core/base/error.hpp"

namespace voxscope {
namespace {

/// Crops, anchors and ranges suit these very files, and a changed weight would go unnoticed by any reader.
struct ModelFile {
  std::string_view name;
  std::size_t bytes;
  unsigned long crc;
};
constexpr std::array<ModelFile, kModelCount> kModelFiles{
    {{"pose_detection.tflite", 2959046, 0xC13114C3},
     {"pose_landmark_full.tflite", 6440512, 0xFECD3A27},
     {"face_landmark.tflite", 1242398, 0xFE66FBA3},
     {"hand_recrop.tflite", 123792, 0xAD0621D3},
     {"hand_landmark_lite.tflite", 2071597, 0xB37B412F}}};

std::string read_model_file(const std::filesystem::path& path, const ModelFile& expected) {
  const auto refuse = [&](std::string_view reason) {
    return Error(fmt::format("cannot use the model {}: {}; {}", path.string(), reason, kHowToGetModels));
  };
  std::error_code error;
  const std::size_t size = std::filesystem::file_size(path, error);
  if (error) throw refuse(error.message());
  std::string bytes(expected.bytes, 0);
  std::ifstream file(path, std::ios::binary);
  if (!file) throw refuse(std::generic_category().message(errno));
  file.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  if (size != expected.bytes ||
      crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) != expected.crc)
    throw refuse("it is damaged, or of another version");
  return bytes;
}

/// The shared library that this code is in, or else the program.
std::filesystem::path own_binary() {
  Dl_info info{};
  link_map* object = nullptr;
  dladdr1(&kModelFiles, &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  std::error_code ignored;
  return std::filesystem::canonical(
      object != nullptr && object->l_name[0] != 0 ? object->l_name : "/proc/self/exe", ignored);
}

}  // namespace

std::string_view file_name_of(ModelName name) { return kModelFiles.at(static_cast<int>(name)).name; }

Models::Models(const std::filesystem::path& folder) {
  for (int i = 0; i < kModelCount; ++i)
    files_.at(i) = read_model_file(folder / kModelFiles.at(i).name, kModelFiles.at(i));
}

std::optional<std::filesystem::path> installed_models_folder() {
  // From a build folder or the Python package, from bin or lib, and from a folder of lib.
  for (const char* way : {"models", "../share/voxscope/models", "../../share/voxscope/models"}) {
    std::filesystem::path folder = (own_binary().parent_path() / way).lexically_normal();
    std::error_code ignored;
    if (exists(folder / kModelFiles[0].name, ignored)) return folder;
  }
  return std::nullopt;
}

std::shared_ptr<const Models> load_models(const std::filesystem::path& folder) {
  if (!folder.empty()) return std::make_shared<const Models>(folder);
  static const auto kInstalled = [] {
    const auto installed = installed_models_folder();
    if (!installed) throw Error(fmt::format("the person models are not installed; {}", kHowToGetModels));
    return std::make_shared<const Models>(*installed);
  }();
  return kInstalled;
}

}  // namespace voxscope
