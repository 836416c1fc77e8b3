#include "app/setup/face_finder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect.hpp>
#include <tuple>
#include <utility>
#include <vector>

#include "core/base/error.hpp"

namespace voxscope {
namespace {

struct Candidate {
  Rect box;
  int votes = 0;
};

/// A quick search proposes places, and a close look at each decides. That finds more faces than one
/// strict search does, and fewer that are not there.
class Cascade {
 public:
  explicit Cascade(std::filesystem::path file) : file_(std::move(file)) {}

  std::vector<Face> find(HostView<const u8> picture) {
    const std::scoped_lock lock(mutex_);
    if (classifier_.empty()) load();
    // OpenCV has no read-only matrix.
    const cv::Mat grey(picture.extent.y, picture.extent.x, CV_8U, const_cast<u8*>(picture.data),
                       picture.pitch);
    std::vector<Candidate> candidates;
    for (const cv::Rect& place : propose(grey)) candidates.push_back(look_closely(grey, place));
    std::ranges::stable_sort(candidates, std::greater{}, &Candidate::votes);

    constexpr int kFewestVotes = 6;
    constexpr int kClearVotes = 12;
    std::vector<Face> faces;
    for (const auto& [box, votes] : candidates) {
      if (votes >= std::max(kFewestVotes, candidates.front().votes / 3))
        faces.push_back({box, votes >= kClearVotes});
    }
    return faces;
  }

 private:
  void load() {
    try {
      if (classifier_.load(file_.string())) return;
    } catch (const cv::Exception&) {  // NOLINT(bugprone-empty-catch): its text names only OpenCV's source.
    }
    throw Error(fmt::format("{} is not an OpenCV cascade", file_.string()));
  }

  std::vector<cv::Rect> propose(const cv::Mat& grey) {
    constexpr double kScaleStep = 1.2;
    constexpr int kSmallest = 22;
    std::vector<cv::Rect> hits;
    classifier_.detectMultiScale(grey, hits, kScaleStep, 0, 0, {kSmallest, kSmallest});
    // OpenCV's threads give them in any order.
    std::ranges::sort(hits, {}, [](const cv::Rect& hit) { return std::tuple(hit.width, hit.y, hit.x); });
    // Grouping drops a lone hit, so each counts twice.
    std::vector<cv::Rect> places = hits;
    places.insert(places.end(), hits.begin(), hits.end());
    cv::groupRectangles(places, 1, 0.25);
    return places;
  }

  /// Counts the hits on small copies of a place: upright, tilted both ways, and mirrored.
  Candidate look_closely(const cv::Mat& grey, cv::Rect place) {
    constexpr int kPatch = 48;
    constexpr int kFace = 30;
    constexpr double kTilt = 16;
    const cv::Point2f centre = cv::Point2f(place.tl() + place.br()) / 2;
    int votes = 0;
    cv::Point3d sum;  // Of the hits' offsets from the centre, and their widths.
    for (const double angle : {0.0, -kTilt, kTilt}) {
      // At twice the size, since warping does not average.
      cv::Mat warp = cv::getRotationMatrix2D(centre, angle, 2.0 * kFace / place.width);
      warp.at<double>(0, 2) += kPatch - centre.x;
      warp.at<double>(1, 2) += kPatch - centre.y;
      cv::Mat large;
      cv::Mat patch;
      cv::Mat mirrored;
      cv::warpAffine(grey, large, warp, {2 * kPatch, 2 * kPatch}, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
      cv::resize(large, patch, {kPatch, kPatch}, 0, 0, cv::INTER_AREA);
      cv::flip(patch, mirrored, 1);
      for (const int handedness : {1, -1}) {
        std::vector<cv::Rect> hits;
        classifier_.detectMultiScale(handedness > 0 ? patch : mirrored, hits, 1.07, 0, 0,
                                     {kFace * 3 / 4, kFace * 3 / 4}, {kFace * 4 / 3, kFace * 4 / 3});
        for (const cv::Rect& hit : hits) {
          sum += cv::Point3d(handedness * (hit.x + (hit.width - kPatch) / 2.0),
                             hit.y + (hit.height - kPatch) / 2.0, hit.width);
          ++votes;
        }
      }
    }
    const cv::Point3d mean = sum * (static_cast<double>(place.width) / kFace / std::max(votes, 1));
    return {{cvRound(centre.x + mean.x - mean.z / 2), cvRound(centre.y + mean.y - mean.z / 2),
             cvRound(mean.z), cvRound(mean.z)},
            votes};
  }

  std::filesystem::path file_;
  std::mutex mutex_;
  cv::CascadeClassifier classifier_;
};

}  // namespace

std::filesystem::path installed_face_cascade() { return VOXSCOPE_FACE_CASCADE; }

FaceFinder make_face_finder(const std::filesystem::path& cascade) {
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(cascade, unreadable)) return {};
  return
      [shared = std::make_shared<Cascade>(cascade)](HostView<const u8> grey) { return shared->find(grey); };
}

}  // namespace voxscope
