#pragma once

#include "app/formats/line_stream.hpp"
#include "app/outputs/segment_rows.hpp"
#include "app/tracking/survey.hpp"
#include "core/base/cached.hpp"

namespace voxscope {

/// Streams a row for each frame, for each track and for each landmark, as CSV or JSON Lines by the files'
/// names.
class SideTables {
 public:
  /// Any file may be empty, for no such table. The first frame's `facts` decide the columns.
  SideTables(const std::filesystem::path& per_frame, const std::filesystem::path& per_track,
             const std::filesystem::path& landmarks, const Settings& settings, const TableFacts& facts);

  void add(const FrameRows& rows);
  /// Writes the tracks that have not ended, and returns each line's crossings. Another source may follow.
  std::vector<Crossings> end_source();
  bool reader_gone() const {
    return frames_.reader_gone() || tracks_.reader_gone() || landmarks_.reader_gone();
  }

 private:
  struct Table {
    std::optional<LineStream> stream;
    TableFormat format = TableFormat::Csv;

    void write(const std::vector<TableCell>& cells, bool header = false) {
      if (stream) stream->write(line_of(cells, format, header));
    }
    bool reader_gone() const { return stream && stream->reader_gone(); }
  };

  struct Searched {
    std::size_t pixels = 0;
  };

  std::vector<TableCell> frame_cells(const FrameRows& rows);
  std::vector<TableCell> track_cells(const TrackSummary& track) const;
  void add_lines_and_file(std::vector<TableCell>& cells, const std::vector<Crossings>& crossings,
                          std::string file) const;
  void write_tracks(const std::vector<TrackSummary>& tracks);
  double searched_pixels(const Analysis& analysis);

  Settings settings_;
  bool has_scale_, has_file_;
  TableFacts facts_;  ///< Of the latest frame that a track can have ended on.
  TrackSurvey survey_{settings_.measure};
  Table frames_, tracks_, landmarks_;
  Cached<Searched, Size2, std::shared_ptr<const Remap>> searched_;
};

}  // namespace voxscope
