#pragma once

#include <initializer_list>
#include <optional>
#include <set>

#include "app/calibration/entries.hpp"

// Every tool names a calibration's parts in its own way. Here they get one name each.

namespace voxscope {

struct Field : Entry {
  std::string kind;    ///< A name from the table in fields.cpp. Empty: it is not known.
  std::string camera;  ///< "left", "right", "colour", "depth" or a number. Empty: the file does not say.
  std::string key;     ///< Its last key, as lower-case letters and digits.
  std::string unit;    ///< Of a length, if its key ends in one.
  /// Its path names a direction: 1 from left to right or from depth to colour, and -1 the other way.
  int direction = 0;

  /// Throws an Error unless all its words are numbers, and as many as one of `counts` if any are given.
  std::vector<double> numbers(std::initializer_list<std::size_t> counts = {}) const;
  /// Its words, as lower-case letters and digits.
  std::string text() const;
  bool is_true() const { return text() == "1" || text() == "true" || text() == "yes"; }
};

class Fields {
 public:
  /// With `camera`, all of them are that camera's.
  void add(const std::vector<Entry>& entries, const std::string& camera = "");

  const std::vector<Field>& all() const { return fields_; }
  /// The cameras that have a field of this kind.
  std::set<std::string> cameras_with(std::string_view kind) const;
  /// Null if that camera has none. Throws an Error if it has two that differ.
  const Field* own(std::string_view camera, std::string_view kind) const;
  /// The camera's own, else the one that belongs to no camera.
  const Field* find(std::string_view camera, std::string_view kind) const;
  /// The first, whichever camera's it is.
  const Field* any(std::string_view kind) const;
  std::optional<double> number(std::string_view camera, std::string_view kind) const;

 private:
  std::vector<Field> fields_;
};

}  // namespace voxscope
