#include <cmath>

#include <fmt/core.h>

#include "app/sources/openers.hpp"
#include "core/base/error.hpp"

namespace voxscope {
namespace {

bool has_times(const SourceInfo& info) { return info.fps > 0 || info.interval_s > 0 || info.endless; }

/// Two sources as one. Every frame of the leader is given, with the partner's that is nearest in time.
class PairedSource final : public Source {
 public:
  /// `depth_scale` is set if the leader has distances and the partner the picture. Else they are the eyes.
  PairedSource(std::unique_ptr<Source> leader, std::unique_ptr<Source> partner,
               std::optional<float> depth_scale)
      : Source(leader->info().kind, {}, false),
        leader_(std::move(leader)),
        partner_(std::move(partner)),
        depth_scale_(depth_scale) {
    const SourceInfo &lead = leader_->info(), &other = partner_->info();
    if (lead.has_depth || lead.has_right || other.has_depth || other.has_right)
      throw Error(fmt::format("{}: it has a second image already; leave out --depth and --right",
                              picture().info().name));
    if (!depth_scale_ && lead.size != other.size) {
      throw Error(fmt::format("{} is {}x{} and {} is {}x{}; they must be of one size", lead.name,
                              lead.size.width, lead.size.height, other.name, other.size.width,
                              other.size.height));
    }
    info_ = picture().info();
    info_.kind = lead.kind;
    info_.fps = lead.fps;
    info_.interval_s = lead.interval_s;
    info_.frames = lead.frames;
    info_.endless = lead.endless;
    info_.seekable = lead.seekable && other.seekable;
    (depth_scale_ ? info_.has_depth : info_.has_right) = true;
  }

  std::optional<i64> count_frames() override { return leader_->count_frames(); }
  std::vector<CameraControl> controls() override { return picture().controls(); }
  void set_controls(const std::map<std::string, int>& values) override {
    picture().set_controls(values);
    if (!depth_scale_) partner_->set_controls(values);
  }

 private:
  Source& picture() { return depth_scale_ ? *partner_ : *leader_; }

  bool pairs_by_time(const Frame& frame, const Frame& lead) const {
    return (frame.clock_s && lead.clock_s) || (has_times(leader_->info()) && has_times(partner_->info()));
  }

  /// How long after the leader's frame the partner's comes. Sources without times pair by number.
  double lag_s(const Frame& frame, const Frame& lead) const {
    if (frame.clock_s && lead.clock_s) return *frame.clock_s - *lead.clock_s;
    return pairs_by_time(frame, lead) ? frame.time_s - lead.time_s
                                      : static_cast<double>(frame.index - lead.index);
  }

  i64 reposition(i64 index) override {
    leader_->seek(index);
    has_moved_ = true;
    return index;
  }

  void seek_partner_before(const Frame& lead) {
    i64 index = lead.index * partner_->info().frames.value_or(1) / greater<i64>(info_.frames.value_or(1), 1);
    for (i64 step = 1;; index -= step, step *= 2) {
      partner_->seek(index);
      nearest_ = partner_->read();
      if (index <= 0 || (nearest_ && lag_s(*nearest_, lead) <= 0)) break;
    }
    ahead_ = nullptr;
  }

  void advance_partner(const Frame& lead) {
    // Looking ahead in a live source would delay every frame.
    const SourceInfo& other = partner_->info();
    const double slack_s = other.endless && other.fps > 0 ? 0.5 / other.fps : 0;
    if (!nearest_) nearest_ = partner_->read();
    while (nearest_ && lag_s(*nearest_, lead) < -slack_s) {
      if (!ahead_) ahead_ = partner_->read();
      if (!ahead_ || lag_s(*ahead_, lead) > -lag_s(*nearest_, lead)) break;
      nearest_ = std::move(ahead_);
    }
  }

  Slot produce(i64 /*index*/) override {
    constexpr double kLongestLagSeconds = 0.1;
    const FrameHandle lead = leader_->read();
    if (lead && std::exchange(has_moved_, false)) seek_partner_before(*lead);
    if (lead) advance_partner(*lead);
    for (Source* part : {leader_.get(), partner_.get()}) adopt_problems(*part);
    if (!lead || !nearest_) return {};
    const double lag = lag_s(*nearest_, *lead);
    const double longest =
        greater(kLongestLagSeconds, partner_->info().fps > 0 ? 1 / partner_->info().fps : 0);
    if (std::abs(lag) > longest) {
      // Distances are right whatever their colours, but disparities from another instant are not.
      if (!depth_scale_ && lag < 0 && !ahead_) {
        warn(fmt::format("{} ends first, so the rest is left out", partner_->info().name), "");
        return {};
      }
      warn(fmt::format("{} has no frame for the time of some in {}, and its nearest serves",
                       partner_->info().name, leader_->info().name),
           "check that they were recorded together");
    }
    return joined(lead);
  }

  Slot joined(const FrameHandle& lead) const {
    struct Pair {
      Frame frame;
      FrameHandle picture;
    };
    const auto pair = std::make_shared<Pair>(Pair{*lead, depth_scale_ ? nearest_ : lead});
    pair->frame.view = pair->picture->view;
    if (depth_scale_) {
      pair->frame.depth = {lead->view, lead};
      pair->frame.depth_scale = *depth_scale_;
    } else {
      pair->frame.right = {nearest_->view, nearest_};
    }
    return {{pair, &pair->frame}};
  }

  std::unique_ptr<Source> leader_, partner_;
  std::optional<float> depth_scale_;
  FrameHandle nearest_, ahead_;
  bool has_moved_ = false;
};

}  // namespace

std::unique_ptr<Source> pair_with_depth(std::unique_ptr<Source> colour, std::unique_ptr<Source> depth,
                                        float units_per_metre) {
  return std::make_unique<PairedSource>(std::move(depth), std::move(colour), units_per_metre);
}

std::unique_ptr<Source> pair_eyes(std::unique_ptr<Source> left, std::unique_ptr<Source> right) {
  return std::make_unique<PairedSource>(std::move(left), std::move(right), std::nullopt);
}

}  // namespace voxscope
