#pragma once

#include <filesystem>
#include <istream>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/portable.hpp"

namespace voxscope {

/// The lines of an NRRD header, before they are given a meaning. Names are as the format spells them.
class NrrdFields {
 public:
  /// Leaves the stream after the header.
  NrrdFields(std::istream& stream, const std::filesystem::path& file);

  bool has(std::string_view name) const;
  /// Throws an Error if the field is missing.
  void require(std::string_view name) const;
  /// The value of a field that is required.
  std::string_view operator[](std::string_view name) const;
  /// A field's entries, one per axis, of which a vector in brackets is one. None without the field.
  std::vector<std::string_view> per_axis(std::string_view name) const;
  /// A word of a field, which must be a whole number from `least`.
  i64 integer(std::string_view name, std::string_view word, i64 least) const;
  /// Throws an Error that gives the field's line and value.
  [[noreturn]] void refuse(std::string_view name, std::string_view cause) const;

  /// The lines after "data file: LIST".
  const std::vector<std::string>& listed_files() const { return listed_files_; }
  bool marks_pictures() const { return marks_pictures_; }

 private:
  struct Field {
    std::string value;
    int line;
  };

  void add(std::string_view line, int number);

  std::string source_;
  std::map<std::string, Field> fields_;
  std::vector<std::string> listed_files_;
  bool marks_pictures_ = false;
};

}  // namespace voxscope
