#pragma once

#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/settings/settings.hpp"

// Each setting's name, range and help, declared once. Flags, presets, the copied command line and the
// panels' widgets are all made from this table; the defaults are those of `Settings{}`.

namespace voxscope {

/// A field that takes one of its setting's `choices`.
class Choice {
 public:
  /// `values` lists what each choice stores. Empty: its own index, as in an enumeration.
  template <class T>
  explicit Choice(T& field, std::span<const int> values = {})
      : field_(&field),
        values_(values),
        read_([](const void* from) { return static_cast<int>(*static_cast<const T*>(from)); }),
        write_([](void* to, int value) { *static_cast<T*>(to) = static_cast<T>(value); }) {}

  int index() const;
  void select(int index) const;

 private:
  void* field_;
  std::span<const int> values_;
  int (*read_)(const void*);
  void (*write_)(void*, int);
};

/// Where a setting lives in one `Settings` value.
using SettingField =
    std::variant<bool*, int*, float*, Choice, std::string*, Size2*, Rect*, Vec3f*, Range<float>*,
                 std::optional<int>*, std::optional<float>*, std::optional<Range<double>>*,
                 std::optional<Range<float>>*, std::optional<Cubic>*, std::optional<Pinhole>*,
                 std::vector<ColourClass>*, std::map<std::string, int>*, BlockShapes*, Place*,
                 std::vector<NamedPlace>*, std::optional<PixelSize>*>;

struct Setting {
  std::string_view group;  ///< "Segments", "Relief", ...
  std::string_view name;   ///< The flag without its dashes, and the preset's key.
  std::string_view label;  ///< Beside its widget.
  std::string_view help;
  SettingField (*field)(Settings&);
  Range<double> limits{};  ///< Of a number, or of each number in a compound value.
  std::vector<std::string_view> choices{};
  bool of_input = false;    ///< It suits one input, and could make nothing of another.
  std::string_view form{};  ///< Its syntax, where its type does not tell. METRES also takes mm, cm or m.

  /// Whether it is a list, whose flag is given once for each item.
  bool repeats() const;
  /// The form of its value, such as "0..255", "LO:HI|auto" or "4|8".
  std::string syntax() const;
  /// Its value as the flag takes it: one text, or one for each item of a list.
  std::vector<std::string> texts(const Settings& settings) const;
  /// The reverse. Throws an Error that quotes the text and says what is wrong, and then changes nothing.
  void assign(Settings& settings, std::span<const std::string> texts) const;
  void reset(Settings& settings) const;
  bool is_default(const Settings& settings) const;
};

std::span<const Setting> all_settings();
/// Throws an Error if there is no such setting.
const Setting& setting_named(std::string_view name);

/// `settings` with those that belong to one input at their defaults.
Settings for_another_input(Settings settings);

/// The mode that a flag suggests where --segment is not given.
std::optional<SegmentMode> mode_chosen_by(std::string_view flag);

/// The flags that turn the defaults into `settings`, one argument each.
std::vector<std::string> flags_for(const Settings& settings);
/// A line for a POSIX shell: `voxscope`, then `arguments`, then the flags for `settings`.
std::string command_line(std::vector<std::string> arguments, const Settings& settings);

constexpr std::size_t kMaxName = 64;
/// Throws an Error that says why `name` cannot name a colour class, a zone or a line.
void check_name(std::string_view name);

}  // namespace voxscope
