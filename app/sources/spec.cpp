#include "app/sources/spec.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "app/sources/source.hpp"
#include "core/base/text.hpp"

namespace voxscope {
namespace {

constexpr auto kNowhere = std::string_view::npos;

bool is_secret(std::string_view key) {
  const std::string name = lower_case(key);
  return std::ranges::any_of(
      std::initializer_list<const char*>{"pas", "pwd", "-pw", "token", "key", "secret", "auth", "sig"},
      [&](const char* word) { return name.find(word) != kNowhere; });
}

/// Many IP cameras take the password as a parameter, in the query or even in the path.
std::string without_secret_parameters(std::string url) {
  // In a pipeline the next "!" starts another element.
  const char* ending = is_gstreamer(url) ? " ! " : "&";
  for (std::size_t equals = url.find('='); equals != kNowhere; equals = url.find('=', equals + 1)) {
    const std::size_t key = url.find_last_of("/?&;= ", equals - 1) + 1;
    if (is_secret(std::string_view(url).substr(key, equals - key)))
      url.replace(equals + 1, std::min(url.find(ending, equals), url.size()) - equals - 1, "***");
  }
  return url;
}

}  // namespace

bool is_url(std::string_view spec) {
  const std::size_t end = spec.find("://");
  return end != kNowhere && end > 0 &&
         std::ranges::all_of(spec.substr(0, end), [](unsigned char c) { return std::isalnum(c) != 0; });
}

bool is_camera(const std::string& spec) {
  constexpr unsigned kVideoMajor = 81;
  struct stat status{};
  return spec.starts_with("camera:") || spec.starts_with("/dev/video") || spec.starts_with("/dev/v4l/") ||
         (stat(spec.c_str(), &status) == 0 && S_ISCHR(status.st_mode) &&
          major(status.st_rdev) == kVideoMajor);
}

bool is_gstreamer(std::string_view spec) { return spec.starts_with("gst:"); }

bool is_demo(std::string_view spec) { return spec == "demo" || spec.starts_with("demo:"); }

bool is_pattern(const std::string& spec) {
  std::error_code ignored;
  return spec.find_first_of("*?") != kNowhere && spec.find(":/") == kNowhere &&
         !std::filesystem::exists(spec, ignored);
}

bool is_tum_folder(const std::string& spec) {
  std::error_code ignored;
  return std::filesystem::exists(spec + "/rgb.txt", ignored) &&
         std::filesystem::exists(spec + "/depth.txt", ignored);
}

std::string display_name(std::string_view spec) {
  // Not is_url: a mistyped URL ends up in a message too.
  const std::size_t scheme_end = spec.find(":/");
  std::string name(spec);
  if (scheme_end == kNowhere) return is_gstreamer(spec) ? without_secret_parameters(name) : name;
  // People leave "@" and "/" in passwords unescaped, so everything up to the last "@" may be one.
  const std::size_t at = name.rfind('@');
  const std::size_t colon = name.find(':', scheme_end + 1);
  if (at != kNowhere && colon < at) name.replace(colon + 1, at - colon - 1, "***");
  return without_secret_parameters(name);
}

std::string without_passwords(std::string_view text) {
  std::string masked;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find(' ', start), text.size());
    const std::string_view word = text.substr(start, end - start);
    masked.append(word.find("***") == kNowhere ? display_name(word) : word).append(text.substr(end, 1));
  }
  return masked;
}

RawLayout parse_raw_layout(std::string_view text) {
  const std::size_t colon = text.find(':');
  const std::optional<Size2> size = size_in(text.substr(0, colon));
  for (const PixelFormat format :
       {PixelFormat::Grey8, PixelFormat::Grey16, PixelFormat::Float32, PixelFormat::Bgr8, PixelFormat::Bgr16})
    if (size && colon != kNowhere && text.substr(colon + 1) == name_of(format)) return {*size, format};
  throw UsageError(fmt::format("--raw: \"{}\" is not WxH:u8|u16|f32|bgr8|bgr16; try 1024x1000:u16", text));
}

}  // namespace voxscope
