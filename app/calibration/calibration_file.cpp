#include "app/calibration/calibration_file.hpp"

#include <map>

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include "app/calibration/rig.hpp"
#include "app/formats/input_file.hpp"
#include "core/base/cached.hpp"
#include "core/base/text.hpp"

namespace voxscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxBytes = std::size_t{4} << 20;

/// All these formats are lists of numbers under names.
class Entries {
 public:
  void read(const fs::path& file) {
    const std::string whole = read_file(file, kMaxBytes);
    const std::string_view text = trimmed(without_bom(whole));
    const std::string_view first = text.substr(0, text.find_first_of(":\r\n"));
    if (!text.starts_with('#') && !text.starts_with('<') && first.find('=') != std::string_view::npos)
      return read_assignments(text);
    const YAML::Node root = YAML::Load(std::string(text));
    if (!root.IsMap()) return;
    for (const auto& entry : root) {
      const std::string key = lower_case(entry.first.Scalar());
      const YAML::Node value =
          entry.second.IsMap() && entry.second["data"] ? entry.second["data"] : entry.second;
      if (value.IsScalar()) words_[key] = {value.Scalar()};
      for (std::size_t index = 0; value.IsSequence() && index < value.size(); ++index)
        words_[key].push_back(value[index].Scalar());
    }
  }

  std::string word(const std::string& key) const {
    return words_.contains(key) ? words_.at(key).front() : "";
  }

  /// Those under the first of `keys` that is there, as a column. Empty if none is.
  cv::Mat_<double> numbers(std::initializer_list<const char*> keys, std::initializer_list<int> counts) const {
    for (const char* key : keys) {
      if (!words_.contains(key)) continue;
      cv::Mat_<double> values;
      for (const std::string& text : words_.at(key)) {
        values.push_back(number_in<double>(text).value_or(NAN));
        if (!std::isfinite(values(values.rows - 1)))
          throw Error(fmt::format("{} has {}, which is no number", key, excerpt(text)));
      }
      if (std::ranges::count(counts, values.rows) == 0)
        throw Error(fmt::format("{} has {} numbers where {} are usual", key, values.rows, *counts.begin()));
      return values;
    }
    return {};
  }

  cv::Mat matrix(std::initializer_list<const char*> keys, int columns = 3) const {
    const cv::Mat values = numbers(keys, {3 * columns});
    return values.empty() ? values : values.reshape(1, 3);
  }

  double number(std::initializer_list<const char*> keys) const {
    const cv::Mat_<double> values = numbers(keys, {1});
    return values.empty() ? 0 : values(0);
  }

  int count(std::initializer_list<const char*> keys) const {
    return static_cast<int>(clamped(number(keys), 0.0, 1e6));
  }

 private:
  void read_assignments(std::string_view text) {
    for (const std::string_view line : words_of(text, "\r\n")) {
      const std::vector<std::string_view> words = words_of(line, "=[]; \t");
      if (words.size() > 1) words_[lower_case(words[0])].assign(words.begin() + 1, words.end());
    }
  }

  std::map<std::string, std::vector<std::string>> words_;
};

/// The file beside it that has the other word in its name, if there is one.
std::optional<fs::path> sibling(const fs::path& file, std::string_view word, std::string_view other) {
  std::string name = file.filename();
  const std::size_t at = name.rfind(word);
  if (at == std::string::npos) return std::nullopt;
  const fs::path found = file.parent_path() / name.replace(at, word.size(), other);
  std::error_code ignored;
  return fs::exists(found, ignored) ? std::optional(found) : std::nullopt;
}

constexpr std::initializer_list<int> kDistortionCounts{5, 4, 8, 12, 14};

Lens lens_in(const Entries& entries) {
  Lens lens{entries.matrix({"m1", "k1", "camera_matrix", "cameramatrix", "k", "cam0"}),
            entries.numbers({"d1", "distortion_coefficients", "dist_coeffs", "distcoeffs", "d"},
                            kDistortionCounts)};
  lens.projection = entries.matrix({"projection_matrix", "p"}, 4);
  if (!lens.projection.empty()) lens.rectification = entries.matrix({"rectification_matrix", "r"});
  return lens;
}

Rig rig_in(const fs::path& file) {
  Entries entries;
  entries.read(file);
  if (!entries.matrix({"m1", "r1"}).empty() && (entries.word("m1").empty() || entries.word("t").empty())) {
    for (const auto& other :
         {sibling(file, "intrinsics", "extrinsics"), sibling(file, "extrinsics", "intrinsics")})
      if (other) entries.read(*other);
  }
  Rig rig{{entries.count({"image_width", "width"}), entries.count({"image_height", "height"})},
          lens_in(entries)};
  const std::string model = entries.word("distortion_model");
  rig.is_fisheye = model == "equidistant" || model == "fisheye" || entries.word("fisheye_model") == "1";
  rig.right = {entries.matrix({"m2", "k2"}), entries.numbers({"d2"}, kDistortionCounts)};
  if (!rig.right.matrix.empty()) {
    rig.rotation = entries.matrix({"r"});
    rig.translation = entries.numbers({"t"}, {3});
  }
  if (const auto right = sibling(file, "left", "right"); right && !rig.left.projection.empty()) {
    Entries other;
    other.read(*right);
    rig.right = lens_in(other);
  }
  rig.disparities = entries.count({"ndisp"});
  if (!entries.word("cam0").empty()) {
    rig.baseline_m = entries.number({"baseline"}) / 1000;
    rig.disparity_offset = entries.number({"doffs"});
  }
  if (rig.left.matrix.empty() && rig.disparities == 0)
    throw Error("it has no camera matrix; give OpenCV's YAML, ROS's camera_info or Middlebury's calib.txt");
  return rig;
}

template <class Action>
auto naming(const fs::path& file, const Action& action) {
  try {
    return action();
  } catch (const YAML::Exception& error) {
    throw Error(
        fmt::format("{}: line {} is not valid YAML: {}", file.string(), error.mark.line + 1, error.msg));
  } catch (const cv::Exception& error) {
    throw Error(fmt::format("{}: its numbers describe no camera ({})", file.string(), error.err));
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", file.string(), error.what()));
  }
}

}  // namespace

Calibration read_calibration(const fs::path& file) {
  check_input(file);
  const Rig rig = naming(file, [&] { return rig_in(file); });
  return [file, rig, latest = Cached<CameraModel, Size2, bool>()](Size2 frame,
                                                                  bool is_pair) mutable -> CameraModel {
    return latest.get(frame, is_pair,
                      [&] { return naming(file, [&] { return model_of(rig, frame, is_pair); }); });
  };
}

}  // namespace voxscope
