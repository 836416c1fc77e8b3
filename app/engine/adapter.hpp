#pragma once

#include "core/base/background.hpp"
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

  /// Seeking the empty scene can take seconds. `in_background`, `adapt` only starts that.
  explicit Adapter(bool in_background) : looks_in_background_(in_background) {}

  /// Begins another source.
  void start(Footage footage);
  /// Returns whether the choice may have changed. Without `is_next`, only the settings are new.
  bool see(const FrameSet& frames, const Settings& asked, bool is_next);
  void see(std::shared_ptr<const Volume> volume);
  /// `reference` is one that was given. It looks again only if something has changed that the choice rests
  /// on.
  Adapted adapt(const Settings& asked, const Image& reference);

  /// Whether the latest settings lack what it is still seeking, so that `adapt` must be called again.
  bool is_looking() const { return wanted_ != 0 && wanted_ != choice_.stamp; }
  /// Until that is worth calling.
  void wait() const {
    if (looking_.valid()) looking_.wait();
  }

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
  static Choice look(const std::vector<Image>& frames, const Volume* volume, const Settings& settings,
                     const Image& reference);
  void renew_choice(const Settings& settings, const Image& reference);
  void tell(const Choice& choice, const Settings& asked, const Settings& found);

  bool looks_in_background_;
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
  Version<Stamp, Settings, std::shared_ptr<const void>> inputs_;
  Stamp wanted_ = 0;  ///< Of those that the choice should be for. 0: none is needed.
  Stamped<Choice> choice_;
  std::future<Stamped<Choice>> looking_;
  std::vector<std::pair<float, std::string>> batch_;  ///< Diameters and flags.
  std::vector<Problem> news_;
};

/// Whether `settings` leave something to be found from what the frames show.
bool seeks_sizes(const Settings& settings);
bool seeks_empty_scene(const Settings& settings);
/// The flags that would pin what was found.
std::string found_flags(const Settings& asked, const Settings& found);

}  // namespace voxscope
