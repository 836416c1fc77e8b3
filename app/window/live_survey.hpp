#pragma once

#include "app/engine/engine.hpp"
#include "app/tracking/survey.hpp"

namespace voxscope {

/// Counts the lines' crossings while the window plays. It starts again with the tracks, or when the lines
/// change.
class LiveSurvey {
 public:
  /// A frame that has been counted already changes nothing.
  const std::vector<Crossings>& follow(const FrameResult& shown, const MeasureSettings& settings) {
    if (!survey_ || shown.id.epoch != latest_.epoch || settings.lines != lines_) {
      survey_.emplace(MeasureSettings{.lines = lines_ = settings.lines});
      latest_ = {shown.id.epoch, -1};
    }
    if (shown.tracks && shown.id.index > latest_.index && !lines_.empty()) {
      survey_->add({shown.id.index, shown.time_s, shown.analysis->segments, *shown.tracks});
      latest_ = shown.id;
    }
    return survey_->totals();
  }

 private:
  std::optional<TrackSurvey> survey_;
  std::vector<NamedPlace> lines_;
  FrameId latest_;
};

}  // namespace voxscope
