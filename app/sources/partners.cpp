#include "app/sources/partners.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "app/sources/files/name_series.hpp"
#include "app/sources/files/picture_list.hpp"
#include "core/frames/stamps.hpp"

namespace voxscope {
namespace {

using Marks = std::vector<double>;  // A rising number or time for each frame.

double step_of(const Marks& marks) {
  const double step = usual_step(std::vector<long double>(marks.begin(), marks.end()));
  return step > 0 ? step : HUGE_VAL;
}

/// Counts from 0 in usual steps, so that only the gaps remain.
Marks ticks_of(const Marks& marks) {
  const double step = step_of(marks);
  Marks ticks{0};
  for (std::size_t index = 1; index < marks.size(); ++index)
    ticks.push_back(ticks.back() + std::max(1.0, std::round((marks[index] - marks[index - 1]) / step)));
  return ticks;
}

Marks shifted(Marks marks, double by) {
  for (double& mark : marks) mark += by;
  return marks;
}

Partners nearest_marks(const Marks& lead, const Marks& other) {
  const double reach = kPairedWithin * std::min(step_of(lead), step_of(other));
  Partners partners;
  for (const double mark : lead) {
    auto found = std::ranges::lower_bound(other, mark);
    if (found == other.end() || (found != other.begin() && mark - found[-1] < *found - mark)) --found;
    partners.push_back(std::abs(*found - mark) <= reach ? found - other.begin() : -1);
  }
  return partners;
}

Partners equal_names(const PictureList& lead, const PictureList& other) {
  std::map<std::string, i64> places;
  i64 count = 0;
  for (std::string& part : distinct_parts(other.files)) places.emplace(std::move(part), count++);
  Partners partners;
  for (const std::string& part : distinct_parts(lead.files)) {
    const auto found = places.find(part);
    partners.push_back(found != places.end() && !part.empty() ? found->second : -1);
  }
  return partners;
}

i64 pairs_in(const Partners& partners) { return std::ssize(partners) - std::ranges::count(partners, -1); }

/// One of the two sources. A video or a stack has no names, and counts its frames from 0.
struct Side : NameSeries {
  Side(Source& source, i64 frame_count) : list(source.pictures()), frames(frame_count) {
    if (list == nullptr) {
      counts.resize(frames);
      std::iota(counts.begin(), counts.end(), 0);
      return;
    }
    static_cast<NameSeries&>(*this) = series_in(list->files);
    if (!list->clocks_s.empty()) times_s = list->clocks_s;
    if (counts.empty()) counts = times_s;
  }

  /// Whether it has a counter beside its times that skips where they do, and so is the camera's own.
  bool has_frame_numbers() const {
    return step_of(counts) == 1 && ticks_of(counts) == ticks_of(times_s) && counts != times_s;
  }

  const PictureList* list;
  i64 frames;
};

/// The ways to pair two sides. Each gives nothing where it is in doubt.
class Matcher {
 public:
  Matcher(Side lead, Side other, PairBy rule)
      : lead_(std::move(lead)), other_(std::move(other)), rule_(rule) {}

  std::optional<Partners> match() const {
    const bool have_times = !lead_.times_s.empty() && !other_.times_s.empty();
    const bool have_counts = !lead_.counts.empty() && !other_.counts.empty();
    if (rule_ == PairBy::Start) {
      if (!have_counts) return Partners{};
      if (!have_times) return nearest_marks(ticks_of(lead_.counts), ticks_of(other_.counts));
      return nearest_marks(lead_.times_s, shifted(other_.times_s, lead_.times_s[0] - other_.times_s[0]));
    }
    if (have_times) {
      std::optional<Partners> partners = if_enough(nearest_marks(lead_.times_s, other_.times_s));
      if (partners || !lead_.has_frame_numbers() || !other_.has_frame_numbers()) return partners;
    }
    if (lead_.list != nullptr && other_.list != nullptr) return have_counts ? by_numbers() : by_words();
    return have_counts ? by_frame_numbers() : in_order();
  }

 private:
  std::optional<Partners> in_order() const {
    return lead_.frames == other_.frames ? std::optional(Partners{}) : std::nullopt;
  }

  /// A few may match by chance.
  std::optional<Partners> if_enough(Partners partners) const {
    const i64 least = rule_ == PairBy::Names ? 0 : std::min(lead_.frames, other_.frames) / 2;
    return pairs_in(partners) > least ? std::optional(std::move(partners)) : std::nullopt;
  }

  std::optional<Partners> by_words() const {
    Partners partners = equal_names(*lead_.list, *other_.list);
    return pairs_in(partners) == 0 ? in_order() : if_enough(std::move(partners));
  }

  std::optional<Partners> by_numbers() const {
    const Marks &lead = lead_.counts, &other = other_.counts;
    const Partners partners = nearest_marks(lead, other);
    if (rule_ == PairBy::Names) return if_enough(partners);
    const double step = step_of(lead), offset = other.front() - lead.front();
    const bool are_alike = ticks_of(lead) == ticks_of(other);
    // One counter may serve both, as in 1, 3, 5 and 2, 4, 6.
    if (are_alike && step == step_of(other) && std::abs(offset) <= kPairedWithin * step) return Partners{};
    // 0 to 7 and 1 to 8: one starts and ends a frame later, or counts from 1.
    const bool is_shifted = offset != 0 && other.back() - lead.back() == offset;
    if (is_shifted && pairs_in(partners) > 0) return std::nullopt;
    if (std::optional<Partners> named = if_enough(partners)) return named;
    return are_alike ? in_order() : std::nullopt;
  }

  /// For files beside a video or a stack, whose frames they may count from 0 or from 1.
  std::optional<Partners> by_frame_numbers() const {
    if (rule_ != PairBy::Names && ticks_of(lead_.counts) == ticks_of(other_.counts)) return Partners{};
    const bool leads = lead_.list != nullptr;
    if (!leads && other_.list == nullptr) return std::nullopt;
    const Marks& numbers = (leads ? lead_ : other_).counts;
    const double past_last = numbers.back() - (leads ? other_ : lead_).counts.back();
    const bool is_from_one = numbers.front() > 0 && past_last == 1;
    const bool is_from_zero = numbers.front() == 0 || (numbers.front() > 1 && past_last == 0);
    if (!is_from_one && !is_from_zero && rule_ != PairBy::Names) return std::nullopt;
    const double base = is_from_one ? 1 : 0;
    return if_enough(nearest_marks(lead_.counts, shifted(other_.counts, leads ? base : -base)));
  }

  Side lead_, other_;
  PairBy rule_;
};

bool times_its_frames(const Source& source) {
  const SourceInfo& info = source.info();
  return source.pictures() == nullptr && (info.fps > 0 || info.interval_s > 0 || info.endless);
}

}  // namespace

std::optional<Partners> find_partners(Source& leader, Source& partner, PairBy rule) {
  if (rule == PairBy::Order) return Partners{};
  if (times_its_frames(leader) && times_its_frames(partner)) return std::nullopt;
  const i64 frames = leader.count_frames().value_or(0), others = partner.count_frames().value_or(0);
  if (frames == 0 || others == 0 || (frames == 1 && others == 1)) return Partners{};
  if (std::optional<Partners> partners = Matcher({leader, frames}, {partner, others}, rule).match())
    return partners;
  throw Error(fmt::format(
      "it is not clear which of the {} frames of {} belong to which of the {} of {}; give --pair-by names if "
      "equal numbers do, start if both begin at one instant, or order if neither has dropped a frame",
      frames, leader.info().name, others, partner.info().name));
}

}  // namespace voxscope
