#include "app/calibration/lens.hpp"

#include <algorithm>
#include <numbers>

#include <opencv2/calib3d.hpp>

namespace voxscope {
namespace {

/// The tangent of 88 degrees. No pinhole shows so much.
constexpr double kFarthest = 28;

/// Where a picture's centre should be along one axis, so that `low` to `high` around it show best.
float centre_for(double own, double low, double high, int side) {
  const double shows_low = -0.5 - low, shows_high = side - 0.5 - high;
  return static_cast<float>(clamped(own, lesser(shows_low, shows_high), greater(shows_low, shows_high)));
}

}  // namespace

bool Lens::is_pinhole() const {
  return model == Model::Brown && xi == 0 && alpha == 0 && matrix(0, 1) == 0 &&
         std::ranges::all_of(distortion, [](double coefficient) { return coefficient == 0; });
}

Pinhole Lens::pinhole() const {
  const cv::Matx33f floats = matrix;
  return {floats(0, 0), floats(1, 1), floats(0, 2), floats(1, 2)};
}

Correction::Correction(Lens lens, Size2 size, const cv::Matx33d& turn)
    : lens_(std::move(lens)), size_(size), turn_(turn), reach_(find_reach()), extent_(find_extent()) {}

Correction::Points Correction::pixels_of(Points points) const {
  for (cv::Point2d& point : points) {
    if (lens_.xi == 0 && lens_.alpha == 0) break;
    const double square = point.dot(point), depth = 1 + lens_.xi * std::sqrt(square + 1);
    point /= lens_.alpha * std::sqrt(lens_.beta * square + depth * depth) + (1 - lens_.alpha) * depth;
  }
  Points bent;
  if (lens_.model == Lens::Model::Fisheye) {
    cv::fisheye::distortPoints(points, bent, cv::Matx33d::eye(), lens_.distortion);
  } else if (lens_.model == Lens::Model::Fov) {
    const double angle = lens_.distortion[0];
    for (const cv::Point2d point : points) {
      const double radius = greater(cv::norm(point), 1e-9);
      bent.push_back(point * std::atan(2 * radius * std::tan(angle / 2)) / (angle * radius));
    }
  } else {
    std::vector<cv::Point3d> rays;
    cv::convertPointsToHomogeneous(points, rays);
    cv::projectPoints(rays, cv::Vec3d(), cv::Vec3d(), cv::Matx33d::eye(), lens_.distortion, bent);
  }
  cv::transform(bent, points, lens_.matrix.get_minor<2, 3>(0, 0));
  return points;
}

bool Correction::is_on_sensor(cv::Point2d pixel) const {
  return pixel.x >= -0.5 && pixel.x <= size_.width - 0.5 && pixel.y >= -0.5 && pixel.y <= size_.height - 0.5;
}

double Correction::find_reach() const {
  constexpr int kDirections = 16, kSteps = 800;
  constexpr double kShrinking = 0.99;
  const cv::Point2d centre{lens_.matrix(0, 2), lens_.matrix(1, 2)};
  double reach = kFarthest;
  for (int direction = 0; direction < kDirections; ++direction) {
    const double angle = 2 * std::numbers::pi * direction / kDirections;
    const cv::Point2d outwards{std::cos(angle), std::sin(angle)};
    Points line;
    for (int step = kSteps; step >= 0; --step)
      line.push_back(outwards * kFarthest * std::pow(kShrinking, step));
    const Points pixels = pixels_of(line);
    std::size_t last = 0;
    while (last + 1 < line.size() &&
           (pixels[last + 1] - centre).dot(outwards) > (pixels[last] - centre).dot(outwards))
      ++last;
    reach = lesser(reach, cv::norm(line[last]));
  }
  return reach;
}

cv::Rect2d Correction::find_extent() const {
  constexpr int kPerSide = 64, kHalvings = 32;
  // Along the rays towards the sensor's rim, by bisection. Undistorting the rim diverges for wide lenses.
  Points directions;
  const cv::Matx33d inverse = lens_.matrix.inv();
  for (int step = 0; step <= kPerSide; ++step) {
    const double along = static_cast<double>(step) / kPerSide;
    for (const cv::Point2d rim : {cv::Point2d(along, 0), {along, 1}, {0, along}, {1, along}}) {
      const cv::Vec3d ray = inverse * cv::Vec3d(rim.x * size_.width - 0.5, rim.y * size_.height - 0.5, 1);
      directions.push_back(cv::Point2d(ray[0], ray[1]) / greater(std::hypot(ray[0], ray[1]), 1e-9));
    }
  }
  Points outline(directions.size()), tried(directions.size());
  for (int halving = 1; halving <= kHalvings; ++halving) {
    for (std::size_t i = 0; i < tried.size(); ++i)
      tried[i] = outline[i] + directions[i] * std::ldexp(reach_, -halving);
    const Points pixels = pixels_of(tried);
    for (std::size_t i = 0; i < tried.size(); ++i)
      if (is_on_sensor(pixels[i])) outline[i] = tried[i];
  }
  cv::Point2d low{HUGE_VAL, HUGE_VAL}, high = -low;
  for (const cv::Point2d point : outline) {
    const cv::Vec3d ray = turn_ * cv::normalize(cv::Vec3d(point.x, point.y, 1));
    const cv::Point2d seen = cv::Point2d(ray[0], ray[1]) / greater(ray[2], 1 / kFarthest);
    low = {lesser(low.x, seen.x), lesser(low.y, seen.y)};
    high = {greater(high.x, seen.x), greater(high.y, seen.y)};
  }
  return {low, high};
}

Pinhole Correction::widest(double least_scale) const {
  if (is_idle(lens_.pinhole())) return lens_.pinhole();
  constexpr double kStep = 1e-4;
  const Points middle = pixels_of({{0, 0}, {kStep, 0}, {0, kStep}});
  const double fx = (middle[1].x - middle[0].x) / kStep, fy = (middle[2].y - middle[0].y) / kStep;
  const double scale = clamped(
      lesser(size_.width / (fx * extent_.width), size_.height / (fy * extent_.height)), least_scale, 1.0);
  return centred({static_cast<float>(fx * scale), static_cast<float>(fy * scale)});
}

Pinhole Correction::centred(Pinhole pinhole) const {
  const double fx = pinhole.fx, fy = pinhole.fy;
  const cv::Vec3d axis = turn_ * cv::Vec3d(0, 0, 1);
  const cv::Point2d low = extent_.tl(), high = extent_.br();
  pinhole.cx = centre_for(lens_.matrix(0, 2) - fx * axis[0] / axis[2], fx * low.x, fx * high.x, size_.width);
  pinhole.cy = centre_for(lens_.matrix(1, 2) - fy * axis[1] / axis[2], fy * low.y, fy * high.y, size_.height);
  return pinhole;
}

bool Correction::is_idle(const Pinhole& pinhole) const {
  constexpr double kPixels = 0.01;
  const Pinhole own = lens_.pinhole();
  const cv::Vec4d gaps(own.fx - pinhole.fx, own.fy - pinhole.fy, own.cx - pinhole.cx, own.cy - pinhole.cy);
  return lens_.is_pinhole() && cv::norm(gaps) + own.fx * cv::norm(turn_ - cv::Matx33d::eye()) < kPixels;
}

std::shared_ptr<const Remap> Correction::remap(const Pinhole& pinhole) const {
  if (is_idle(pinhole)) return nullptr;
  const auto remap = std::make_shared<Remap>(size_);
  const auto fixed = [](double at, int side) {
    return static_cast<int>(std::lround((at > 0 ? lesser(at, side - 1.0) : 0) * kRemapOne));
  };
  const cv::Matx33d to_lens =
      turn_.t() * cv::Matx33d(pinhole.fx, 0, pinhole.cx, 0, pinhole.fy, pinhole.cy, 0, 0, 1).inv();
  cv::parallel_for_({0, size_.height}, [&](const cv::Range& rows) {
    Points points(size_.width);
    std::vector<bool> is_beyond(size_.width);
    for (int y = rows.start; y < rows.end; ++y) {
      for (int x = 0; x < size_.width; ++x) {
        const cv::Vec3d ray = to_lens * cv::Vec3d(x, y, 1);
        const double least_depth = std::sqrt(ray[0] * ray[0] + ray[1] * ray[1]) / reach_;
        is_beyond[x] = ray[2] < least_depth;
        points[x] = cv::Point2d(ray[0], ray[1]) / greater(ray[2], least_depth);
      }
      const Points pixels = pixels_of(points);
      for (int x = 0; x < size_.width; ++x) {
        const Vec2i nearest{fixed(pixels[x].x, size_.width), fixed(pixels[x].y, size_.height)};
        (*remap)(x, y) = is_beyond[x] || !is_on_sensor(pixels[x]) ? in_margin(nearest) : nearest;
      }
    }
  });
  return remap;
}

}  // namespace voxscope
