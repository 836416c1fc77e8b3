#include "app/commands/batch_facts.hpp"

#include "app/formats/file_format.hpp"
#include "app/sources/files/picture_list.hpp"
#include "app/sources/spec.hpp"

namespace voxscope {
namespace {

/// A file that fails is reported when its turn comes.
template <class Files, class Test>
bool holds_for_any(const Files& files, const Test& test) {
  bool holds = false;
  for (auto file = files.begin(); file != files.end() && !holds; ++file)
    succeeds([&] { holds = test(*file); });
  return holds;
}

}  // namespace

bool states_pixel_size(const CommonOptions& options) {
  if (options.settings.measure.pixel_size || options.settings.oct.enabled || !options.raw.empty())
    return false;
  const auto states_it = [](const std::string& file) {
    if (std::error_code ignored;
        !std::filesystem::is_regular_file(file, ignored) || !format_of(file).is_stack())
      return false;
    const std::unique_ptr<StackReader> stack = open_stack(file);
    return stack->facts().spacing && !stack->facts().unit.empty();
  };
  return holds_for_any(options.sources(), [&](const std::string& source) {
    if (std::error_code ignored; !std::filesystem::is_directory(source, ignored) && !is_pattern(source))
      return !options.more_sources.empty() && states_it(source);
    return holds_for_any(list_pictures(source).files, states_it);
  });
}

bool has_time_points(const CommonOptions& options) {
  return holds_for_any(options.sources(), [&](const std::string& source) {
    CommonOptions own = options;
    own.source = source;
    const std::unique_ptr<StackReader> stack = open_volumes(own);
    return stack && !stack->facts().time_points.empty();
  });
}

std::unique_ptr<StackReader> open_volumes(const CommonOptions& options) {
  if (!opens_as_volume(options) || !format_of(options.source).is_stack()) return nullptr;
  return open_stack(options.source,
                    {.channel = options.settings.file.channel, .as_volume = true, .keeps_times = true});
}

}  // namespace voxscope
