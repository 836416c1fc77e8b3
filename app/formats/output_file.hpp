#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/base/error.hpp"
#include "core/base/portable.hpp"

namespace voxscope {

/// A failure to write, or a refusal to. Unlike a bad source, it ends a batch.
class OutputError : public Error {
 public:
  using Error::Error;
};

/// A file that appears whole or not at all. Bytes go to a temporary beside the target, which `commit`
/// renames and the destructor otherwise removes. Symbolic links are followed. A target that is no
/// regular file (/dev/stdout, a device, a FIFO) is written in place.
///
/// Every failure is an Error that names the target and the cause.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path target);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  /// Appends, without buffering.
  void write(std::string_view bytes);
  void write(std::span<const std::byte> bytes);
  /// Replaces the first bytes, for a header that depends on what follows. Not for a file in place.
  void rewrite_start(std::string_view bytes);
  /// Gives the file its name before it is whole, for a format that is of use so far as it goes.
  void publish();
  /// Flushes to the disk, closes, and gives the file its name.
  void commit();

  const std::filesystem::path& target() const { return target_; }
  bool in_place() const { return destination_.empty(); }

  // For libraries that do their own writing, which must end before `commit`.
  /// The file being written. It has the target's extension.
  const std::filesystem::path& path() const { return path_; }
  /// Stays this object's to close.
  int descriptor() const { return descriptor_; }
  /// Cuts off what lies beyond `bytes`.
  void trim(i64 bytes);

 private:
  void open_temporary();

  std::filesystem::path target_;
  std::filesystem::path destination_;  ///< The target behind its links. Empty: in place.
  std::filesystem::path path_;
  int descriptor_ = -1;
  bool published_ = false;
};

/// One spelling for all the paths to a file, which need not exist.
std::filesystem::path resolved(const std::filesystem::path& file);
/// Likewise, and also the same for all hard links to it. It is only for comparing.
std::string identity_of(const std::filesystem::path& file);

/// This process's descriptor that a name such as /dev/stdout or /dev/fd/3 stands for. Sharing it, rather
/// than opening the name, keeps a shell's ">>" and works for sockets.
std::optional<int> own_descriptor(const std::filesystem::path& file);

/// Throws now if the file could not be created, for a command that would otherwise find out at its end.
void check_output(const std::filesystem::path& file);

/// Writes a whole file through an OutputFile.
void write_file(const std::filesystem::path& file, std::string_view bytes);

/// Throws the Error for a write to `file` that failed with this `errno`, with its remedy.
[[noreturn]] void fail_to_write(const std::filesystem::path& file, int cause);

}  // namespace voxscope
