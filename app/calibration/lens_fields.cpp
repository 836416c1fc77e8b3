#include "app/calibration/lens_fields.hpp"

#include <algorithm>
#include <array>
#include <regex>

#include <fmt/core.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace voxscope {
namespace {

using Numbers = std::vector<double>;

constexpr const char* kFisheyeNames = "(opencv|pinhole)?(fisheye|equi(distant)?|kannalabrandt|kb)[48]?";

/// What a file says of a lens's kind.
struct ModelNames {
  std::optional<Lens::Model> model;
  std::string sphere;  ///< "omni", "ds", "eucm", or empty.
  bool is_stated = false;
};

bool matches(const std::string& text, const char* pattern) {
  return std::regex_match(text, std::regex(pattern));
}

void add_name(ModelNames& names, const Field& field, bool is_realsense) {
  static const std::regex prefix("^(rs2)?distortion");
  std::string name = std::regex_replace(field.text(), prefix, "");
  if (field.kind == "fisheye") name = field.is_true() ? "fisheye" : "pinhole";
  if (is_realsense && matches(name, "[01245]")) name = name == "5" ? "fisheye" : "pinhole";
  std::optional<Lens::Model> model;
  if (matches(name, kFisheyeNames)) {
    model = Lens::Model::Fisheye;
  } else if (matches(name,
                     "plumbbob|rational(polynomial)?|(pinhole)?rad(ial)?tan(gential)?8?|(full)?opencv|"
                     "(inverse|modified)?brown(conrady)?")) {
    model = Lens::Model::Brown;
  } else if (name == "fov") {
    model = Lens::Model::Fov;
  } else if (matches(name, "omni|mei|ds|eucm")) {
    names.sphere = name == "mei" ? "omni" : name;
  } else if (!matches(name, "(simple)?pinhole|perspective|rectified|none|")) {
    throw Error(
        fmt::format("{} is {}, which is no known lens model; give plumb_bob, rational_polynomial, "
                    "equidistant, fov, omni, ds "
                    "or eucm",
                    field.name(), excerpt(field.words[0])));
  }
  if (model && names.model && model != names.model)
    throw Error(fmt::format("{} names another lens model than a key before it; keep one", field.name()));
  if (model) names.model = model;
  names.is_stated = true;
}

ModelNames model_names(const Fields& fields, const std::string& camera) {
  static const std::regex fisheye(kFisheyeNames);
  const Field* centre = fields.find(camera, "cx");
  ModelNames names;
  for (const Field& field : fields.all()) {
    if (field.camera != camera && !field.camera.empty()) continue;
    // The key may be any, as in "lens: fisheye", but a camera's own name proves nothing.
    const bool says_fisheye = field.words.size() == 1 && std::regex_match(field.text(), fisheye) &&
                              !matches(field.key, ".*(name|id|topic|label)");
    if (field.kind == "model" || field.kind == "fisheye" || says_fisheye)
      add_name(names, field, centre != nullptr && centre->key == "ppx");
  }
  return names;
}

/// The numbers of a matrix as they are listed, without the fourth column and row that some tools add.
cv::Matx33d listed_matrix(const Field& field) {
  const Numbers numbers = field.numbers({9, 12, 16});
  const std::size_t columns = numbers.size() == 9 ? 3 : 4;
  cv::Matx33d matrix;
  for (std::size_t at = 0; at < 9; ++at) matrix.val[at] = numbers[at / 3 * columns + at % 3];
  return matrix;
}

bool is_upper(const cv::Matx33d& matrix) {
  return std::abs(matrix(1, 0)) + std::abs(matrix(2, 0)) + std::abs(matrix(2, 1)) +
             std::abs(matrix(2, 2) - 1) <
         1e-6;
}

cv::Matx33d matrix_of(const Field& field) {
  const cv::Matx33d matrix = listed_matrix(field);
  if (is_upper(matrix)) return matrix;
  if (is_upper(matrix.t())) return matrix.t();
  throw Error(fmt::format("{} is no camera matrix, which is fx 0 cx, 0 fy cy, 0 0 1", field.name()));
}

/// Kalibr lists the parameters of a sphere before fx, fy, cx and cy.
void read_matrix(const Fields& fields, const std::string& camera, const std::string& sphere, Lens& lens) {
  const auto required = [&](const char* kind) {
    if (const std::optional<double> number = fields.number(camera, kind)) return *number;
    throw Error(fmt::format("it has no {}, which the rest of the lens needs", kind));
  };
  std::vector<std::pair<const char*, double*>> spheres;
  if (sphere == "omni" || sphere == "ds" || (sphere.empty() && fields.find(camera, "xi") != nullptr))
    spheres.emplace_back("xi", &lens.xi);
  if (sphere == "ds" || sphere == "eucm") spheres.emplace_back("alpha", &lens.alpha);
  if (sphere == "eucm") spheres.emplace_back("beta", &lens.beta);

  const Field *matrix = fields.own(camera, "matrix"), *focal = fields.own(camera, "focal"),
              *centre = fields.own(camera, "centre");
  Numbers four;
  if (matrix != nullptr && matrix->words.size() == spheres.size() + 4) {
    four = matrix->numbers();
    for (const auto& [kind, value] : spheres) *value = four.front(), four.erase(four.begin());
    spheres.clear();
  } else if (matrix != nullptr) {
    lens.matrix = matrix_of(*matrix);
  } else if (fields.own(camera, "fx") != nullptr) {
    four = {required("fx"), required("fy"), required("cx"), required("cy")};
  } else if (focal != nullptr && centre != nullptr) {
    four = {focal->numbers()[0], focal->numbers()[1], centre->numbers()[0], centre->numbers()[1]};
  } else if (const Field* projection = fields.own(camera, "projection")) {
    lens.matrix = matrix_of(*projection);
  } else {
    throw Error("it has a focal length and no principal point");
  }
  for (const auto& [kind, value] : spheres) *value = required(kind);
  if (!four.empty())
    lens.matrix = {four[0], fields.number(camera, "skew").value_or(0), four[2], 0, four[1], four[3], 0, 0, 1};
  if (!(lens.matrix(0, 0) > 0 && lens.matrix(1, 1) > 0))
    throw Error("its focal length is not above 0, so the camera was never calibrated");
}

/// Coefficients under their own names, in OpenCV's order. Empty if there are none.
Numbers named_coefficients(const Fields& fields, const std::string& camera, const ModelNames& names) {
  const auto has = [&](const char* kind) { return fields.own(camera, kind) != nullptr; };
  std::vector kinds{"k1", "k2", "p1", "p2", "k3", "k4", "k5", "k6", "s1", "s2", "s3", "s4", "taux", "tauy"};
  if (std::ranges::none_of(kinds, has)) return {};
  const bool seems_fisheye = !names.is_stated && has("k4") && !has("p1") && !has("k5");
  if (names.model == Lens::Model::Fisheye || seems_fisheye) {
    // Camodocal counts them from k2.
    kinds = has("k1") ? std::vector{"k1", "k2", "k3", "k4", "k5"} : std::vector{"k2", "k3", "k4", "k5"};
    for (const char* kind : {"k6", "p1", "p2"}) kinds.push_back(kind);
  }
  Numbers values;
  for (const char* kind : kinds) values.push_back(has(kind) ? fields.own(camera, kind)->numbers()[0] : 0);
  if (seems_fisheye) values.resize(4);
  return values;
}

Numbers coefficients_in(const Fields& fields, const std::string& camera, const ModelNames& names) {
  if (const Field* list = fields.own(camera, "distortion")) return list->numbers();
  const Field *radial = fields.own(camera, "radial"), *tangential = fields.own(camera, "tangential");
  if (radial == nullptr && tangential == nullptr) return named_coefficients(fields, camera, names);
  Numbers values = radial != nullptr ? radial->numbers({2, 3, 4, 6}) : Numbers(2);
  const Numbers two = tangential != nullptr ? tangential->numbers({2}) : Numbers(2);
  values.insert(names.model == Lens::Model::Fisheye ? values.end() : values.begin() + 2, two.begin(),
                two.end());
  values.resize(8);
  return values;
}

/// Four coefficients are a fisheye's as often as an ordinary lens's, whose last two are always small.
bool are_surely_brown(const Lens& lens) {
  constexpr double kMostTangential = 0.02, kNarrow = 0.9, kBarrel = -0.15;
  const Numbers& values = lens.distortion;
  const Pinhole pinhole = lens.pinhole();
  return lens.is_pinhole() ||
         (greater(std::abs(values[2]), std::abs(values[3])) < kMostTangential &&
          (values[0] < kBarrel || std::hypot(pinhole.cx / pinhole.fx, pinhole.cy / pinhole.fy) < kNarrow));
}

void read_distortion(const Fields& fields, const std::string& camera, const ModelNames& names, Lens& lens) {
  Numbers& values = lens.distortion = coefficients_in(fields, camera, names);
  if (values.empty() && std::ranges::count(cameras_in(fields), "") == 0)
    values = coefficients_in(fields, "", names);
  if (values.size() == 4 && !names.is_stated && lens.xi == 0 && !are_surely_brown(lens)) {
    throw Error(
        "its four distortion coefficients may be a fisheye's or an ordinary lens's; add the key "
        "distortion_model, "
        "as equidistant or plumb_bob");
  }
  lens.model = names.model.value_or(Lens::Model::Brown);
  const std::size_t most =
      lens.model == Lens::Model::Brown ? 14 : (lens.model == Lens::Model::Fisheye ? 4 : 1);
  while (values.size() > most && values.back() == 0) values.pop_back();
  constexpr std::array<std::size_t, 7> kBrownCounts{0, 2, 4, 5, 8, 12, 14};
  if (lens.model == Lens::Model::Brown ? std::ranges::count(kBrownCounts, values.size()) == 0
                                       : values.size() != most) {
    throw Error(fmt::format("it has {} distortion coefficients, and its lens model takes {}", values.size(),
                            most == 14 ? "4, 5, 8, 12 or 14" : std::to_string(most)));
  }
  values.resize(most);
  if (lens.model == Lens::Model::Fov && values[0] == 0) lens.model = Lens::Model::Brown, values.resize(4);
}

}  // namespace

std::vector<std::string> cameras_in(const Fields& fields) {
  std::set<std::string> cameras;
  for (const char* kind : {"matrix", "fx", "focal"}) cameras.merge(fields.cameras_with(kind));
  // A projection alone describes a picture that is rectified already.
  if (cameras.empty() && fields.any("rotation") == nullptr) cameras = fields.cameras_with("projection");
  // ORB-SLAM repeats the rectified pinhole beside both eyes.
  if (cameras.size() > 2) cameras.erase("");
  return {cameras.begin(), cameras.end()};
}

void check_distortion_is_known(const Fields& fields) {
  static const std::regex related("dist(?!ance)|coef|radial|tangential"), unrelated("undist|error|std|dev");
  static const std::regex known("distortion|radial|tangential|[kp][1-6]");
  const std::vector<std::string> cameras = cameras_in(fields);
  const bool has_any = std::ranges::any_of(
      fields.all(), [](const Field& field) { return std::regex_match(field.kind, known); });
  for (const Field& field : fields.all()) {
    const auto is_fraction = [](const std::string& word) {
      const double number = number_in<double>(word).value_or(0);
      return number != std::floor(number);
    };
    if (std::ranges::none_of(field.words, is_fraction)) continue;
    if (std::regex_match(field.kind, known) && !field.camera.empty() &&
        std::ranges::count(cameras, field.camera) == 0)
      throw Error(fmt::format("{} belongs to no camera matrix; name the two alike", field.name()));
    const std::string name = lower_case(field.name());
    if (!field.kind.empty() || std::regex_search(name, unrelated)) continue;
    constexpr std::array<std::size_t, 4> kUsualCounts{4, 5, 8, 14};
    if (std::regex_search(name, related) ||
        (!has_any && std::ranges::count(kUsualCounts, field.words.size()) > 0)) {
      throw Error(fmt::format(
          "{} may be distortion, in a form that is not known; name it distortion_coefficients and list it in "
          "OpenCV's order, or remove it",
          field.name()));
    }
  }
}

Size2 size_in(const Fields& fields, const std::string& camera, const Pinhole& pinhole) {
  const auto side = [](double number) { return static_cast<int>(clamped(number, 0.0, 1e6)); };
  const Field *width = fields.own(camera, "width"), *height = fields.own(camera, "height");
  if (width != nullptr && height != nullptr) return {side(width->numbers()[0]), side(height->numbers()[0])};
  const Field* both = fields.own(camera, "size");
  // A size for the whole file is the picture's.
  if (both == nullptr) return camera.empty() || camera == "depth" ? Size2{} : size_in(fields, "", pinhole);
  if (both->words.size() == 1) return size_in(both->words[0]).value_or(Size2{});
  // MATLAB and NumPy put the height first.
  const Size2 size{side(both->numbers()[0]), side(both->numbers()[1])};
  return (size.width > size.height) == (pinhole.cx >= pinhole.cy) ? size : Size2{size.height, size.width};
}

Lens lens_in(const Fields& fields, const std::string& camera) {
  const ModelNames names = model_names(fields, camera);
  Lens lens;
  read_matrix(fields, camera, names.sphere, lens);
  // MATLAB counts pixels from 1.
  if (const Field* radial = fields.own(camera, "radial");
      radial != nullptr && radial->path.back() == "RadialDistortion")
    lens.matrix(0, 2) -= 1, lens.matrix(1, 2) -= 1;
  read_distortion(fields, camera, names, lens);
  lens.size = size_in(fields, camera, lens.pinhole());
  return lens;
}

bool is_transposed(const Fields& fields, const std::string& camera) {
  const Field* matrix = fields.own(camera, "matrix");
  return matrix != nullptr && matrix->words.size() >= 9 && !is_upper(listed_matrix(*matrix));
}

}  // namespace voxscope
