#pragma once

#include <optional>

#include "app/outputs/segment_rows.hpp"
#include "app/setup/options.hpp"

// The headless commands, a file each. Each returns its exit status, or throws an Error (status 1) or a
// UsageError (status 2).

namespace voxscope {

struct AnalyzeOptions {
  std::filesystem::path table = "-";
  std::string format;                          ///< "csv" or "jsonl". Empty: by the file's extension.
  std::string labels;                          ///< A file name with a %d. Empty: none.
  std::filesystem::path per_frame, per_track;  ///< Likewise, and the next.
  std::string send;
  std::filesystem::path landmarks;
  std::vector<int> channels;  ///< Those of --measure-channel.

  TableFormat table_format() const {
    if (format.empty()) return table_format_of(table);
    return format == "csv" ? TableFormat::Csv : TableFormat::JsonLines;
  }
};

constexpr Size2 kDefaultPictureSize{1280, 720};

int run_analyze(const CommonOptions& given, const AnalyzeOptions& outputs);
/// The part of analyze for sources that are each taken as one volume.
int analyze_volumes(const CommonOptions& options, const AnalyzeOptions& outputs);
int run_render(const CommonOptions& options, const std::filesystem::path& output, std::optional<Size2> size);
int run_export(const CommonOptions& options, const std::filesystem::path& output, bool has_stack_flag);
int run_calibrate(const CommonOptions& options, std::string_view board, const std::filesystem::path& output);
int run_info(const CommonOptions& options, bool json);
int run_sources(bool json);
int run_doctor(BackendChoice backend, bool json);
int run_tune(const CommonOptions& options, std::optional<Size2> size);

/// Parses the arguments, runs the window or a command, prints any error and returns the exit status.
int run_command_line(int count, const char* const* arguments);

}  // namespace voxscope
