#include "app/calibration/board_views.hpp"

#include <algorithm>
#include <numbers>

#include <fmt/core.h>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include "app/calibration/rig.hpp"
#include "app/formats/output_file.hpp"
#include "app/sources/mat.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/camera/depth_input.hpp"
#include "gpu/image/host_copy.hpp"

namespace voxscope {
namespace {

constexpr std::size_t kFewestViews = 6, kUsualViews = 15, kMostViews = 40;
constexpr Size2 kCoverageCells{8, 6};

using Points = std::vector<std::vector<cv::Point2f>>;

std::vector<Vec2f> corners_in(const FrameView& frame, Size2 board) {
  constexpr double kSearchedSide = 1024;
  cv::Mat grey = as_mat(frame).clone(), small;
  if (grey.channels() == 3) cv::cvtColor(grey, grey, cv::COLOR_BGR2GRAY);
  cv::normalize(grey, grey, 0, 255, cv::NORM_MINMAX, CV_8U);
  const double scale = lesser(1.0, kSearchedSide / greater(grey.cols, grey.rows));
  std::vector<cv::Point2f> found;
  if (lesser(grey.cols, grey.rows) * scale < 32) return {};
  cv::resize(grey, small, {}, scale, scale, cv::INTER_AREA);
  if (!cv::findChessboardCorners(
          small, {board.width, board.height}, found,
          cv::CALIB_CB_ADAPTIVE_THRESH | cv::CALIB_CB_NORMALIZE_IMAGE | cv::CALIB_CB_FAST_CHECK))
    return {};
  double spacing = HUGE_VAL;
  for (cv::Point2f& corner : found) corner /= scale;
  for (std::size_t i = 1; i < found.size(); ++i) {
    spacing = lesser(spacing, cv::norm(found[i] - found[i - 1]));
    if (std::cmp_greater_equal(i, board.width))
      spacing = lesser(spacing, cv::norm(found[i] - found[i - board.width]));
  }
  const int reach = clamped(static_cast<int>(spacing / 3), 2, 15);
  cv::cornerSubPix(grey, found, {reach, reach}, {-1, -1},
                   {cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 40, 0.005});
  std::vector<Vec2f> corners;
  corners.reserve(found.size());
  for (const cv::Point2f corner : found) corners.push_back({corner.x, corner.y});
  return corners;
}

/// The mean distance between like corners, in pixels. A board can be found from either end.
double gap_between(const std::vector<Vec2f>& one, const std::vector<Vec2f>& other) {
  if (one.empty() || one.size() != other.size()) return HUGE_VAL;
  double straight = 0, reversed = 0;
  for (std::size_t i = 0; i < one.size(); ++i) {
    const Vec2f mirror = other[other.size() - 1 - i];
    straight += std::hypot(one[i].x - other[i].x, one[i].y - other[i].y);
    reversed += std::hypot(one[i].x - mirror.x, one[i].y - mirror.y);
  }
  return lesser(straight, reversed) / static_cast<double>(one.size());
}

Points points_of(const std::vector<BoardView>& views, int eye) {
  Points points;
  for (const BoardView& view : views) {
    points.emplace_back();
    for (const Vec2f corner : view.corners.at(eye)) points.back().emplace_back(corner.x, corner.y);
  }
  return points;
}

/// A focal length shows only in how a board's tilt changes its shape.
void check_tilts(const std::vector<cv::Mat>& turns) {
  constexpr double kLeastDegrees = 12;
  std::vector<cv::Vec3d> normals;
  double least_cosine = 1;
  for (const cv::Mat& turn : turns) {
    cv::Matx33d rotation;
    cv::Rodrigues(turn, rotation);
    normals.push_back(rotation * cv::Vec3d(0, 0, 1));
    for (const cv::Vec3d& other : normals)
      least_cosine = lesser(least_cosine, std::abs(other.dot(normals.back())));
  }
  if (const double degrees = std::acos(least_cosine) * 180 / std::numbers::pi; degrees < kLeastDegrees)
    throw Error(fmt::format(
        "the views are too similar: the board's tilt differs by only {:.0f} degrees; tilt it every way",
        degrees));
}

/// As OpenCV's calibration gives it.
struct Solution {
  Size2 size;
  std::array<cv::Mat, 2> matrices{}, distortions{};
  cv::Mat rotation{}, translation{};  ///< Empty for one camera.

  Lens lens(int eye) const {
    return {size, cv::Matx33d(matrices.at(eye)), Lens::Model::Brown, distortions.at(eye)};
  }
};

std::string yaml_of(const Solution& rig, double error) {
  cv::FileStorage yaml(".yml", cv::FileStorage::WRITE | cv::FileStorage::MEMORY);
  yaml << "image_width" << rig.size.width << "image_height" << rig.size.height;
  if (rig.rotation.empty()) {
    yaml << "camera_matrix" << rig.matrices[0] << "distortion_coefficients" << rig.distortions[0];
  } else {
    yaml << "M1" << rig.matrices[0] << "D1" << rig.distortions[0] << "M2" << rig.matrices[1] << "D2"
         << rig.distortions[1];
    yaml << "R" << rig.rotation << "T" << rig.translation;
  }
  yaml << "avg_reprojection_error" << error;
  return yaml.releaseAndGetString();
}

/// Throws an Error if the pair could not be used.
double baseline_of(const Solution& rig) {
  if (rig.translation.at<double>(0) > std::abs(rig.translation.at<double>(1)))
    throw Error("the second camera is left of the first; calibrate again with --swap-eyes");
  const Motion motion{cv::Matx33d(rig.rotation), cv::Vec3d(rig.translation), true};
  return model_of({rig.lens(0), rig.lens(1), motion}, {.size = rig.size, .is_pair = true, .is_cropped = true})
      .baseline_m;
}

}  // namespace

Board parse_board(std::string_view text) {
  const std::size_t colon = lesser(text.find(':'), text.size());
  const Size2 corners = size_in(text.substr(0, colon)).value_or(Size2{});
  const std::optional<Length> side = length_in(text.substr(lesser(colon + 1, text.size())));
  const std::optional<double> ratio = side ? length_ratio(side->unit, "m") : std::nullopt;
  if (constexpr Range<int> kCorners{3, 100};
      !kCorners.contains(corners.width) || !kCorners.contains(corners.height) || !ratio) {
    throw UsageError(
        fmt::format("--board {} is not valid; give the inner corners, 3 to 100 each way, and a square's "
                    "side, as in 9x6:25mm",
                    excerpt(text)));
  }
  return {corners, side->value * *ratio};
}

BoardView find_board(const FrameSet& frames, const Board& board) {
  check_images(frames);
  BoardView view{
      frames.id.index, frames.colour.view.size, {corners_in(on_host(frames.colour).view, board.corners)}};
  auto& [left, right] = view.corners;
  if (!frames.right || left.empty()) return view;
  right = corners_in(frames.right.view, board.corners);
  const auto run = [](const std::vector<Vec2f>& corners) {
    return normalised({corners.back().x - corners.front().x, corners.back().y - corners.front().y, 0});
  };
  // A square board can also be found a quarter turn round.
  const float agreement = right.empty() ? 0 : dot(run(left), run(right));
  if (agreement < 0) std::ranges::reverse(right);
  if (std::abs(agreement) < 0.8F) view.corners = {};
  return view;
}

BoardViews::BoardViews(const Board& board)
    : board_(board),
      guide_{.corners_across = board.corners.width,
             .coverage = HostImage<u8>(kCoverageCells),
             .advice = "Show the whole board"} {}

void BoardViews::offer(const BoardView& view, bool must_rest) {
  if (!views_.empty() && view.size != views_.front().size)
    throw Error("the frames' size has changed; calibrate at one size");
  const std::vector<Vec2f>& corners = view.corners[0];
  const double side = greater(view.size.width, view.size.height);
  const bool rests = gap_between(corners, std::exchange(guide_.corners, corners)) < side / 400;
  const auto is_alike = [&](const BoardView& other) {
    return gap_between(corners, other.corners[0]) < side / 40;
  };
  sightings_ += corners.empty() ? 0 : 1;
  if (corners.empty()) {
    guide_.advice = "Show the whole board";
  } else if (views_.size() == kMostViews || std::ranges::any_of(views_, is_alike)) {
    guide_.advice =
        is_complete() ? "That is enough" : "Tilt the board, and move it to where the picture is dark";
  } else if (must_rest && !rests) {
    guide_.advice = "Hold it still";
  } else {
    take(view);
  }
}

void BoardViews::take(const BoardView& view) {
  views_.push_back(view);
  for (const Vec2f corner : view.corners[0]) {
    guide_.coverage(clamped(static_cast<int>(corner.x) * kCoverageCells.width / view.size.width, 0,
                            kCoverageCells.width - 1),
                    clamped(static_cast<int>(corner.y) * kCoverageCells.height / view.size.height, 0,
                            kCoverageCells.height - 1)) = 1;
  }
  guide_.views = static_cast<int>(views_.size());
  guide_.has_enough = views_.size() >= kFewestViews;
  guide_.advice = "Good";
}

bool BoardViews::is_complete() const {
  const auto covered = static_cast<std::size_t>(std::ranges::count(guide_.coverage.pixels, 1));
  return views_.size() == kMostViews ||
         (views_.size() >= kUsualViews && 4 * covered >= 3 * kCoverageCells.area());
}

CalibrationReport BoardViews::save(const std::filesystem::path& file) const {
  const Size2 grid = board_.corners;
  if (sightings_ == 0)
    throw Error(fmt::format("no frame shows a board with {}x{} inner corners; count where four squares meet",
                            grid.width, grid.height));
  if (views_.size() < kFewestViews) {
    throw Error(
        fmt::format("the views are too {}: {} of the {} frames with the board can be used, and {} are "
                    "needed; hold it still in more places",
                    std::cmp_less(sightings_, kFewestViews) ? "few" : "similar", views_.size(), sightings_,
                    kFewestViews));
  }
  std::vector<cv::Point3f> flat;
  for (int y = 0; y < grid.height; ++y)
    for (int x = 0; x < grid.width; ++x) flat.emplace_back(x * board_.square_m, y * board_.square_m, 0);
  const std::vector boards(views_.size(), flat);
  Solution rig{views_.front().size};
  const cv::Size size{rig.size.width, rig.size.height};
  cv::Mat errors;
  const auto calibrate = [&](int eye) {
    std::vector<cv::Mat> turns, shifts;
    const double error =
        cv::calibrateCamera(boards, points_of(views_, eye), size, rig.matrices.at(eye),
                            rig.distortions.at(eye), turns, shifts, cv::noArray(), cv::noArray(), errors);
    check_tilts(turns);
    return error;
  };
  double error = calibrate(0);
  const bool is_pair = !views_.front().corners[1].empty();
  if (is_pair) {
    calibrate(1);
    cv::Mat essential, fundamental;
    error =
        cv::stereoCalibrate(boards, points_of(views_, 0), points_of(views_, 1), rig.matrices[0],
                            rig.distortions[0], rig.matrices[1], rig.distortions[1], size, rig.rotation,
                            rig.translation, essential, fundamental, errors, cv::CALIB_USE_INTRINSIC_GUESS);
  }
  const double baseline_m = is_pair ? baseline_of(rig) : 0;
  write_file(file, yaml_of(rig, error));
  CalibrationReport report{fmt::format("{} views, error {:.3f} px, focal length {:.1f} px", views_.size(),
                                       error, rig.matrices[0].at<double>(0, 0)),
                           {},
                           error > 1};
  if (is_pair) report.summary += fmt::format(", baseline {:.1f} mm", 1000 * baseline_m);
  for (int row = 0; row < errors.rows; ++row)
    report.views += fmt::format("frame {}: error {:.3f} px\n", views_[row].frame,
                                cv::norm(errors.row(row)) / std::sqrt(errors.cols));
  return report;
}

}  // namespace voxscope
