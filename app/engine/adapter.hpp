#pragma once

#include "core/base/cached.hpp"
#include "core/base/error.hpp"
#include "core/settings/setting_table.hpp"
#include "gpu/adapt/animal_sizes.hpp"
#include "gpu/adapt/float_values.hpp"
#include "gpu/adapt/object_scale.hpp"

#include <memory>

namespace voxscope {

/// What could be seen of a source before it is played.
struct Footage {
  std::vector<Image> frames;  ///< From all over it, plain and alike. Without any, the first to come serves.
  FloatValues floats;         ///< Of the whole run.
  bool is_live = false;
  bool is_series = false;  ///< Of volumes, which share one choice.
  bool is_batch = false;   ///< Of pictures, whose choices the caller sums up at its end.
};

/// Finds values for the settings that are `auto`, by looking at the input.
///
/// Footage gives one choice for its source. Without it, a frame gives the choice, until one comes that does
/// not continue the scene.
class Adapter {
 public:
  struct Adapted {
    Settings settings;  ///< Nothing in them is left to be found.
    Image reference;    ///< If `--reference auto` has one.
  };

  /// Begins another source.
  void start(Footage footage);
  /// Returns whether the choice may have changed. Without `is_next`, only the settings are new.
  bool see(const FrameSet& frames, const Settings& asked, bool is_next);
  void see(std::shared_ptr<const Volume> volume);
  /// `reference` is one that was given. It looks again only if something has changed that the choice rests
  /// on.
  Adapted adapt(const Settings& asked, const Image& reference);

  /// What the user has not yet been told.
  std::vector<Problem> take_news() { return std::exchange(news_, {}); }
  /// For the end of a batch.
  std::optional<Problem> summary() const;

 private:
  struct Choice {
    SegmentSettings sizes;
    float diameter = 0;  ///< 0: nothing was seen.
    Image reference;
    std::vector<Vec2i> still;
    float slice_step = 0;  ///< In pixels, where slices look thick and the file does not say.
  };

  const std::vector<Image>& samples() const { return footage_.frames.empty() ? seen_ : footage_.frames; }
  void suit_floats(Settings& settings);
  Choice look(const Settings& settings, const Image& reference) const;
  void tell(const Choice& choice, const Settings& asked, const Settings& found);

  Footage footage_;
  std::shared_ptr<const Volume> volume_;
  std::vector<Image> seen_;
  std::vector<double> signature_;  ///< Of the latest frame.
  FrameView layout_;               ///< Of that frame, without its pixels.
  Stamp epoch_ = 0, sight_ = 0, told_ = 0;
  i64 frames_since_ = 0;  ///< The latest look.
  bool has_new_scene_ = false, has_told_sizes_ = false;
  std::string file_;
  FloatValues floats_;
  std::optional<Range<float>> told_floats_;
  Cached<Choice, Stamp, Settings, std::shared_ptr<const void>> choice_;
  std::vector<std::pair<float, std::string>> batch_;  ///< Diameters and flags.
  std::vector<Problem> news_;
};

/// Whether `settings` leave something to be found from what the frames show.
bool seeks_sizes(const Settings& settings);
bool seeks_empty_scene(const Settings& settings);
/// The flags that would pin what was found.
std::string found_flags(const Settings& asked, const Settings& found);

}  // namespace voxscope
