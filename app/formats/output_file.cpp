#include "app/formats/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <optional>
#include <random>
#include <utility>

#include "core/base/text.hpp"

namespace voxscope {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxLinks = 40;

std::optional<int> descriptor_named(const fs::path& file) {
  std::error_code ignored;
  if (!fs::equivalent(file.parent_path(), "/proc/self/fd", ignored)) return std::nullopt;
  return number_in<int>(file.filename().string());
}

const char* remedy_for(int cause) {
  switch (cause) {
    case ENOSPC:
    case EDQUOT: return "free some space or write to another disk";
    case EFBIG: return "raise the limit on a file's size (ulimit -f), or write to another disk";
    case ENOENT: return "create its folder first";
    case EISDIR: return "give a file's name";
    case EPIPE: return "the program that was reading it has gone";
    default: return "choose a place that you can write to";
  }
}

/// Follows links to a file that need not exist yet, or to one of this process's descriptors.
fs::path behind_links(const fs::path& target) {
  fs::path file = target;
  std::error_code ignored;
  for (int links = 0; !descriptor_named(file) && fs::is_symlink(file, ignored); ++links) {
    if (links == kMaxLinks) fail_to_write(target, ELOOP);
    file = file.parent_path() / fs::read_symlink(file, ignored);
  }
  return file;
}

}  // namespace

fs::path resolved(const fs::path& file) {
  std::error_code failure;
  const fs::path real = fs::weakly_canonical(fs::absolute(behind_links(file)), failure);
  return failure ? file : real;
}

std::string identity_of(const fs::path& file) {
  struct stat status{};
  return stat(file.c_str(), &status) == 0 ? fmt::format("{}:{}", status.st_dev, status.st_ino)
                                          : resolved(file).string();
}

std::optional<int> own_descriptor(const fs::path& file) { return descriptor_named(behind_links(file)); }

void fail_to_write(const fs::path& file, int cause) {
  throw OutputError(
      fmt::format("{}: cannot write it: {}; {}", file.string(), std::strerror(cause), remedy_for(cause)));
}

OutputFile::OutputFile(fs::path target) : target_(std::move(target)), path_(target_) {
  const fs::path file = behind_links(target_);
  std::error_code ignored;
  if (const std::optional<int> own = descriptor_named(file)) {
    descriptor_ = fcntl(*own, F_DUPFD_CLOEXEC, 0);
  } else if (!file.has_filename() || (fs::exists(file, ignored) && !fs::is_regular_file(file, ignored))) {
    descriptor_ = open(file.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY);
  } else {
    destination_ = file;
    open_temporary();
  }
  if (descriptor_ < 0) fail_to_write(target_, errno);
}

void OutputFile::open_temporary() {
  struct stat old{};
  const bool replaces = stat(destination_.c_str(), &old) == 0;
  // Renaming would succeed over a read-only file, and would find a bad name only after all the work.
  if (replaces ? access(destination_.c_str(), W_OK) != 0 : errno != ENOENT) fail_to_write(target_, errno);
  std::random_device random;
  do {
    path_ = destination_.parent_path() /
            fmt::format(".voxscope-{:08x}{}", random(), target_.extension().string());
    descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  } while (descriptor_ < 0 && errno == EEXIST);
  if (descriptor_ >= 0 && replaces) fchmod(descriptor_, old.st_mode & 0777);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!published_ && !in_place()) unlink(path_.c_str());
}

void OutputFile::write(std::string_view bytes) { write(std::as_bytes(std::span(bytes))); }

void OutputFile::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail_to_write(target_, errno);
    if (written > 0) bytes = bytes.subspan(written);
  }
}

void OutputFile::rewrite_start(std::string_view bytes) {
  if (lseek(descriptor_, 0, SEEK_SET) < 0) fail_to_write(target_, errno);
  write(bytes);
  lseek(descriptor_, 0, SEEK_END);
}

void OutputFile::trim(i64 bytes) {
  if (!in_place() && ftruncate(descriptor_, bytes) != 0) fail_to_write(target_, errno);
}

void OutputFile::commit() {
  // Some file systems report a full disk only now.
  if (!in_place() && fdatasync(descriptor_) != 0 && errno != EINVAL) fail_to_write(target_, errno);
  if (close(std::exchange(descriptor_, -1)) != 0) fail_to_write(target_, errno);
  publish();
}

void OutputFile::publish() {
  if (!in_place() && !published_ && rename(path_.c_str(), destination_.c_str()) != 0)
    fail_to_write(target_, errno);
  published_ = true;
}

void check_output(const fs::path& file) {
  // Opening and closing a FIFO would end its reader.
  if (std::error_code ignored; !fs::is_fifo(file, ignored)) const OutputFile trial(file);
}

void write_file(const fs::path& file, std::string_view bytes) {
  OutputFile output(file);
  output.write(bytes);
  output.commit();
}

}  // namespace voxscope
