#include "app/formats/tiff.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "app/formats/tiff_description.hpp"

namespace voxscope {
namespace {

using Samples = TiffDescription::Samples;

/// Chooses, among a file's pages and their samples, the pictures of one sequence.
class TiffReader final : public StackReader {
 public:
  TiffReader(const std::filesystem::path& file, const StackChoice& choice)
      : StackReader(file.string()), file_(open(file.c_str(), O_RDONLY | O_CLOEXEC), file, "rm") {
    list_pages();
    turn_to(0);
    TiffDescription description = describe_tiff(file_, static_cast<int>(offsets_.size()));
    values_ = description.values;
    values_.are_data = values_.are_data || choice.as_masks;
    facts_ = std::move(description.facts);
    place_pages(description);
    choose_channel(description, choice);
    std::ranges::stable_sort(pictures_, {}, [](const Picture& picture) {
      return std::tuple(picture.place.series, picture.place.time, picture.place.slice);
    });
    choose_sequence(choice);
    if (facts_.time_points.empty()) time_pictures();
  }

  int count() const override { return static_cast<int>(pictures_.size()); }
  PlaneLayout layout(int index) override {
    return page(pictures_.at(index).page).layout(pictures_[index].sample);
  }

 private:
  struct Picture {
    int page = 0;
    PagePlace place;
    std::optional<int> sample;
  };

  std::vector<std::byte> decode(int index) override {
    const Picture& picture = pictures_.at(index);
    return page(picture.page).decode(picture.sample, offsets_.size() == 1 ? picture.page : 0);
  }

  void turn_to(std::size_t index) {
    if (TIFFCurrentDirOffset(file_.handle()) != offsets_.at(index) &&
        TIFFSetSubDirectory(file_.handle(), offsets_[index]) == 0)
      file_.refuse(fmt::format("page {} is damaged", index + 1));
  }

  TiffPage page(int index) {
    turn_to(offsets_.size() == 1 ? 0 : index);
    return {file_, values_};
  }

  void note(Severity severity, std::string explanation, std::string remedy) {
    facts_.notes.push_back(
        {.severity = severity, .explanation = std::move(explanation), .remedy = std::move(remedy)});
  }

  void list_pages() {
    TIFF* handle = file_.handle();
    if (handle == nullptr) file_.refuse("it is not a TIFF, or is truncated");
    for (;;) {
      const bool is_extra =
          (file_.tag<u32>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
      if (!is_extra) offsets_.push_back(TIFFCurrentDirOffset(handle));
      if (TIFFLastDirectory(handle) != 0) break;
      if (TIFFReadDirectory(handle) == 0)
        file_.refuse(fmt::format("it is truncated or damaged after page {}", offsets_.size()));
    }
    if (!offsets_.empty()) return;
    u16 count = 0;
    if (const u64* hidden = nullptr; TIFFGetField(handle, TIFFTAG_SUBIFD, &count, &hidden) != 0)
      throw Error(
          name_ +
          ": it lists only a preview, as camera raw files such as DNG and NEF do; export it as a TIFF");
    offsets_.push_back(TIFFCurrentDirOffset(handle));
  }

  void place_pages(const TiffDescription& description) {
    constexpr i64 kMostUnlisted = 1 << 22;
    const i64 pages = greater(std::ssize(offsets_), description.stated_pages);
    // Past 4 GiB, ImageJ lists only the first page.
    if (pages > std::ssize(offsets_) &&
        (offsets_.size() > 1 || pages > kMostUnlisted || !page(0).starts_run_of(pages)))
      file_.refuse(fmt::format("it is truncated: it lists {} of its {} pages", offsets_.size(), pages));
    for (int index = 0; index < pages; ++index)
      pictures_.push_back({index, description.places.empty() ? place_along(description.axes, index)
                                                             : description.places[index]});
  }

  void take_samples_as_pictures(int samples) {
    std::vector<Picture> all;
    for (const Picture& picture : pictures_)
      for (int sample = 0; sample < samples; ++sample) all.push_back({picture.page, picture.place, sample});
    pictures_ = std::move(all);
  }

  /// Channels are counted through a page's samples, and then through the pages that are channels.
  void choose_channel(const TiffDescription& description, const StackChoice& choice) {
    constexpr int kMostUnnamedChannels = 3;
    const TiffPage first = page(0);
    std::set<i64> paged;
    for (const Picture& picture : pictures_) paged.insert(picture.place.channel);
    const Samples kind = first.samples() > 1 ? description.samples : Samples::AsTagged;
    const int samples = kind == Samples::Pictures ? 1 : first.samples();
    const bool is_colour = first.is_colour() && (kind == Samples::AsTagged || kind == Samples::Unnamed);
    facts_.channels = static_cast<int>(lesser<std::size_t>(paged.size() * samples, 1 << 30));
    check_channel(choice.channel, facts_.channels, name_);
    if (kind == Samples::Pictures) take_samples_as_pictures(first.samples());

    // Where channels are all that a file has, they are often a stack that was saved without axes.
    const bool by_sample = pictures_.size() == 1 && samples > 1 &&
                           (kind == Samples::Unnamed ? choice.as_volume || !is_colour
                                                     : choice.as_volume && !is_colour && !first.has_alpha());
    const bool by_page =
        paged.size() > 1 && paged.size() == pictures_.size() &&
        (choice.as_volume || (!description.names_channels && paged.size() > kMostUnnamedChannels));
    if (!choice.channel && (by_sample || by_page)) {
      if (by_sample) take_samples_as_pictures(samples);
      return note(Severity::Note,
                  fmt::format("it has {} channels and no other axis, so they are taken as {}",
                              pictures_.size(), choice.as_volume ? "slices" : "frames"),
                  "--channel chooses one");
    }

    const int channel = choice.channel.value_or(1) - 1;
    const i64 kept = *std::next(paged.begin(), channel / samples);
    std::erase_if(pictures_, [&](const Picture& picture) { return picture.place.channel != kept; });
    if (samples > 1 && (choice.channel || !is_colour))
      for (Picture& picture : pictures_) picture.sample = channel % samples;
    if (choice.channel || facts_.channels <= (is_colour ? 3 : 1)) return;
    if (kind == Samples::Unnamed && is_colour && pictures_.size() == 1) {
      note(Severity::Warning,
           fmt::format("its {} planes are tagged as colours, so only three are read", samples),
           "--view volume stacks them all, and --channel chooses one");
    } else {
      note(Severity::Note,
           fmt::format("it has {} channels, and {}", facts_.channels,
                       is_colour ? "the first three are read as colour" : "the first is read"),
           "--channel chooses another");
    }
  }

  void list_time_points() {
    const PagePlace start = pictures_.front().place;
    for (int index = 0; index < count(); ++index) {
      const PagePlace &place = pictures_[index].place, &before = pictures_[greater(index - 1, 0)].place;
      if (index == 0 || place.series != before.series || place.time != before.time) {
        TimePoint& point = facts_.time_points.emplace_back(TimePoint{index});
        if (facts_.interval_s > 0)
          point.time_s = facts_.interval_s * static_cast<double>(place.time - start.time);
        if (place.time_s && start.time_s) point.time_s = *place.time_s - *start.time_s;
      }
      ++facts_.time_points.back().count;
    }
    facts_.interval_s = 0;
  }

  void choose_sequence(const StackChoice& choice) {
    const bool as_volume = choice.as_volume;
    const PagePlace first = pictures_.front().place;
    const auto is_later = [&](const Picture& picture) {
      return picture.place.series != first.series || picture.place.time != first.time;
    };
    const i64 slices = std::ranges::find_if(pictures_, is_later) - pictures_.begin();
    if (slices == count() || pictures_[slices - 1].place.slice == first.slice) return;
    if (choice.keeps_times) return list_time_points();
    note(Severity::Warning,
         fmt::format("it holds several times or series of {} slices, and {}", slices,
                     as_volume ? "only the first is read" : "each slice is taken as a frame"),
         "analyze --3d measures them all");
    if (as_volume) pictures_.resize(slices);
    facts_.interval_s = as_volume ? 0 : facts_.interval_s / static_cast<double>(slices);
  }

  /// OME may give the time at which each picture was taken.
  void time_pictures() {
    const PagePlace &first = pictures_.front().place, &last = pictures_.back().place;
    if (first.time == last.time) return;
    std::vector<double> times;
    for (const Picture& picture : pictures_) {
      if (!picture.place.time_s || !first.time_s) return;
      const double time = *picture.place.time_s - *first.time_s;
      if (!times.empty() && (time <= times.back() || time > 1e15)) return;
      times.push_back(time);
    }
    facts_.interval_s = times.back() / (count() - 1);
    facts_.times_s = std::move(times);
  }

  TiffFile file_;
  std::vector<u64> offsets_;  ///< Of the listed pages, since finding a page by number walks all before it.
  TiffValues values_;
  std::vector<Picture> pictures_;
};

}  // namespace

std::unique_ptr<StackReader> open_tiff(const std::filesystem::path& file, const StackChoice& choice) {
  return std::make_unique<TiffReader>(file, choice);
}

}  // namespace voxscope
