#include <cmath>

#include <fmt/core.h>

#include "app/sources/mask_frames.hpp"
#include "app/sources/mat.hpp"
#include "app/sources/openers.hpp"
#include "app/sources/partners.hpp"
#include "core/base/error.hpp"

namespace voxscope {
namespace {

/// Two sources as one. It gives each frame of the leader that has a partner, and leaves a gap for the others.
class PairedSource final : public Source {
 public:
  /// The leader is the depth source, or else the picture.
  PairedSource(std::unique_ptr<Source> leader, std::unique_ptr<Source> partner, SourceRole role,
               const SourceOptions& options)
      : Source(leader->info().kind, {}, options.pin),
        leader_(std::move(leader)),
        partner_(std::move(partner)),
        has_depth_(role == SourceRole::Depth),
        has_masks_(role == SourceRole::Masks),
        start_together_(options.pair_by == PairBy::Start) {
    const SourceInfo &lead = leader_->info(), &other = partner_->info();
    if (other.has_depth || other.has_right || (!has_masks_ && (lead.has_depth || lead.has_right)))
      throw Error(fmt::format("{}: it has a second image already; leave out --depth and --right",
                              picture().info().name));
    if (!has_depth_ && !has_masks_ && lead.size != other.size) {
      throw Error(fmt::format("{} is {}x{} and {} is {}x{}; they must be of one size", lead.name,
                              lead.size.width, lead.size.height, other.name, other.size.width,
                              other.size.height));
    }
    partners_ = find_partners(*leader_, *partner_, options.pair_by);
    info_ = picture().info();
    info_.kind = lead.kind;
    info_.fps = lead.fps;
    info_.interval_s = lead.interval_s;
    info_.frames = lead.frames;
    info_.endless = lead.endless;
    info_.seekable = lead.seekable && other.seekable;
    (has_depth_ ? info_.has_depth : (has_masks_ ? info_.has_masks : info_.has_right)) = true;
  }

  const PictureList* pictures() const override { return leader_->pictures(); }
  std::optional<i64> count_frames() override { return leader_->count_frames(); }
  std::vector<CameraControl> controls() override { return picture().controls(); }
  void set_controls(const std::map<std::string, int>& values) override {
    picture().set_controls(values);
    if (info_.has_right) partner_->set_controls(values);
  }

 private:
  Source& picture() { return has_depth_ ? *partner_ : *leader_; }

  /// How long after the leader's frame the partner's comes.
  double lag_s(const Frame& frame, const Frame& lead) const {
    if (frame.clock_s && lead.clock_s) return *frame.clock_s - *lead.clock_s;
    if (!frame.file_time || !lead.file_time) return frame.time_s - lead.time_s;
    const FileTime &own = *frame.file_time, &leads = *lead.file_time;
    const bool share_clock = own.is_broadcast == leads.is_broadcast && !start_together_;
    return own.since_start_s - leads.since_start_s + (share_clock ? own.start_s - leads.start_s : 0);
  }

  /// In a file the nearest frames alone are a pair. Live, the slower source's frame serves until its next.
  double longest_lag_s() const {
    const auto period_s = [](const Source& source) {
      constexpr double kUnknown = 0.15;
      const SourceInfo& info = source.info();
      return info.fps > 0 ? 1 / info.fps : greater(info.interval_s, kUnknown);
    };
    const auto [shorter, longer] = std::minmax({period_s(*leader_), period_s(*partner_)});
    return kPairedWithin * (info_.endless ? longer : shorter);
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

  /// Both return whether `nearest_` is now the frame's partner.
  bool find_by_time(const Frame& lead) {
    // Looking ahead in a live source would delay every frame.
    const SourceInfo& other = partner_->info();
    const double slack_s = other.endless && other.fps > 0 ? 0.5 / other.fps : 0;
    if (std::exchange(has_moved_, false)) seek_partner_before(lead);
    if (!nearest_) nearest_ = partner_->read();
    while (nearest_ && lag_s(*nearest_, lead) < -slack_s) {
      if (!ahead_) ahead_ = partner_->read();
      partner_ended_ = !ahead_;
      if (!ahead_ || lag_s(*ahead_, lead) > -lag_s(*nearest_, lead)) break;
      nearest_ = std::move(ahead_);
    }
    return nearest_ && std::abs(lag_s(*nearest_, lead)) <= longest_lag_s();
  }

  bool find_by_index(i64 lead) {
    const i64 wanted = partners_->empty() ? lead : (*partners_)[lesser(lead, std::ssize(*partners_) - 1)];
    if (wanted < 0) return false;
    if (nearest_ && nearest_->index == wanted) return true;
    if (partner_->info().seekable && !(nearest_ && nearest_->index + 1 == wanted)) partner_->seek(wanted);
    do nearest_ = partner_->read();
    while (nearest_ && nearest_->index < wanted);
    partner_ended_ = !nearest_ && partners_->empty();
    return nearest_ && nearest_->index == wanted;
  }

  Slot produce(i64 index) override {
    Slot slot;
    partner_ended_ = false;
    while (!slot.frame && !partner_ended_) {
      const FrameHandle lead = leader_->read();
      if (!lead) break;
      for (; index < lead->index; ++index) skip();
      if (partners_ ? find_by_index(lead->index) : find_by_time(*lead)) {
        slot = joined(lead);
      } else if (has_paired_ || !info_.endless) {
        warn(fmt::format("frames of {} that have no partner in {} are left out", leader_->info().name,
                         partner_->info().name),
             "");
      }
    }
    for (Source* part : {leader_.get(), partner_.get()}) adopt_problems(*part);
    has_paired_ = has_paired_ || slot.frame;
    if (has_paired_ || info_.endless) return slot;
    throw Error(
        fmt::format("{} and {} have no frames of one instant; if they begin together, give --pair-by start",
                    leader_->info().name, partner_->info().name));
  }

  Image masks_in(const FrameHandle& frame) {
    if (frame->view.format == PixelFormat::Labels32) return {frame->view, frame};
    const Slot slot = new_slot(frame->view.size, PixelFormat::Labels32);
    fill_with_masks(slot, frame->view, frame->provenance ? frame->provenance->file : partner_->info().name);
    return {slot.frame->view, slot.frame};
  }

  Slot joined(const FrameHandle& lead) {
    struct Pair {
      Frame frame;
      FrameHandle picture;
    };
    const auto pair = std::make_shared<Pair>(Pair{*lead, has_depth_ ? nearest_ : lead});
    pair->frame.view = pair->picture->view;
    if (has_depth_) {
      // Renderers save distances as three equal channels.
      const bool is_grey = !is_eight_bit(lead->view.format) && has_equal_channels(lead->view);
      const FrameHandle depth = is_grey ? channel_of(*lead, 1) : lead;
      pair->frame.depth = {depth->view, depth};
      pair->frame.masks = nearest_->masks;
    } else if (has_masks_) {
      pair->frame.masks = masks_in(nearest_);
    } else {
      pair->frame.right = {nearest_->view, nearest_};
    }
    return {{pair, &pair->frame}};
  }

  std::unique_ptr<Source> leader_, partner_;
  bool has_depth_, has_masks_, start_together_;
  std::optional<Partners> partners_;
  FrameHandle nearest_, ahead_;
  bool has_moved_ = false, has_paired_ = false, partner_ended_ = false;
};

}  // namespace

std::unique_ptr<Source> pair_sources(std::unique_ptr<Source> picture, std::unique_ptr<Source> second,
                                     SourceRole role, const SourceOptions& options) {
  if (role == SourceRole::Depth) std::swap(picture, second);
  return std::make_unique<PairedSource>(std::move(picture), std::move(second), role, options);
}

}  // namespace voxscope
