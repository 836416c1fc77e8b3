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

/// What a setting is for. That decides where it has an effect, and what it outlasts.
enum class Role : u32 {
  kNone = 0,
  kOfInput = 1U << 0,   ///< It suits one input, and could make nothing of another.
  kOfRig = 1U << 1,     ///< It describes the source or the machine, and outlasts a change of preset.
  kSetsMode = 1U << 2,  ///< Its flag chooses its `mode` whatever a preset says.
  // It has an effect only...
  kWindow = 1U << 3,
  kCamera = 1U << 4,
  kFiles = 1U << 5,
  kSpectra = 1U << 6,
  kFrames = 1U << 7,  ///< On frames as they are read, so not on a volume that is read whole.
  kSegments = 1U << 8,
  kTables = 1U << 9,
  kCounting = 1U << 10,
  kPictures = 1U << 11,
  kAnyScene = 1U << 12,
  kFlatPictures = 1U << 13,
  kVideos = 1U << 14,
  // ...and in spite of those, also...
  kObjects = 1U << 15,      ///< On a volume's objects.
  kScan = 1U << 16,         ///< On a trajectory.
  kProportions = 1U << 17,  ///< On the shape of a stack.
  kTakesAuto = 1U << 18,    ///< It is a size that can be kAuto.
};
constexpr Role operator|(Role a, Role b) { return Role{static_cast<u32>(a) | static_cast<u32>(b)}; }

struct Setting {
  std::string_view group;  ///< "Segments", "Relief", ...
  std::string_view name;   ///< The flag without its dashes, and the preset's key.
  std::string_view label;  ///< Beside its widget.
  std::string_view help;
  SettingField (*field)(Settings&);
  Range<double> limits{};  ///< Of a number, or of each number in a compound value.
  std::vector<std::string_view> choices{};
  Role roles{};                       ///< Its own and its group's.
  std::optional<SegmentMode> mode{};  ///< That its flag stands for, in place of one that covers the frame.
  std::string_view form{};  ///< Its syntax, where its type does not tell. METRES also takes mm, cm or m.

  bool has(Role role) const { return (roles | role) == roles; }
  /// Whether it is a list, whose flag is given once for each item.
  bool repeats() const;
  /// Whether its flag takes no value, and has a twin that starts with --no-.
  bool is_switch() const;
  /// The form of its value, such as "0..255", "LO:HI|auto" or "4|8".
  std::string syntax() const;
  /// Its value as the flag takes it: one text, or one for each item of a list.
  std::vector<std::string> texts(const Settings& settings) const;
  /// The reverse. Throws an Error that quotes the text and says what is wrong, and then changes nothing.
  void assign(Settings& settings, std::span<const std::string> texts) const;
  /// The words of a command line that give it its value.
  std::vector<std::string> flags(const Settings& settings) const;
  void copy(const Settings& from, Settings& to) const;
  bool differs(const Settings& a, const Settings& b) const;
  void reset(Settings& settings) const { copy({}, settings); }
  /// Whether it is a size that is left to be found.
  bool is_auto(const Settings& settings) const;
  /// It must have that role.
  void make_auto(Settings& settings) const;
  bool is_default(const Settings& settings) const { return !differs(settings, {}); }
};

std::span<const Setting> all_settings();
/// Throws an Error if there is no such setting.
const Setting& setting_named(std::string_view name);

/// Those that belong to the present input, by their role or by their value.
std::vector<const Setting*> settings_of_input(const Settings& settings);

/// A line for a POSIX shell: `voxscope`, then `arguments`, then the flags that turn the defaults into
/// `settings`.
std::string command_line(std::vector<std::string> arguments, const Settings& settings);

constexpr std::size_t kMaxName = 64;
/// Throws an Error that says why `name` cannot name a colour class, a zone or a line.
void check_name(std::string_view name);

}  // namespace voxscope
