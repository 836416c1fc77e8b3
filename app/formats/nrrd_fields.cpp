#include "app/formats/nrrd_fields.hpp"

#include <fmt/core.h>

#include "app/formats/input_file.hpp"
#include "app/formats/nrrd_header.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace voxscope {
namespace {

constexpr std::size_t kMaxHeaderBytes = std::size_t{1} << 22;

// A misspelt "byte skip" must not pass for a field that does not matter.
constexpr std::string_view kKnownFields =
    " axismaxs axismins blocksize byteskip centerings centers content datafile dimension encoding endian "
    "kinds"
    " labels lineskip max measurementframe min number oldmax oldmin sampleunits sizes space spacedimension"
    " spacedirections spaceorigin spaceunits spacings thicknesses type units ";

/// The format allows "data file", "datafile" and any case.
std::string key_of(std::string_view name) {
  std::string key = lower_case(name);
  std::erase_if(key, [](char letter) { return kBlanks.find(letter) != std::string_view::npos; });
  return key;
}

/// Reads a line of at most `budget` bytes, which it lessens. False at the end.
bool next_line(std::istream& stream, std::string& line, std::size_t& budget) {
  line.clear();
  for (char letter = 0; budget > 0 && stream.get(letter);) {
    --budget;
    if (letter == '\n') return true;
    line += letter;
  }
  return !line.empty();
}

}  // namespace

NrrdFields::NrrdFields(std::istream& stream, const std::filesystem::path& file) : source_(file.string()) {
  std::string line;
  std::size_t budget = kMaxHeaderBytes;
  next_line(stream, line, budget);
  const std::string_view magic = trimmed(without_bom(line));
  if (magic != "NRRD00.01" && !(magic.size() == 8 && magic >= "NRRD0001" && magic <= "NRRD0005")) {
    throw Error(
        fmt::format("{}: not an NRRD file: its magic number is {}, not NRRD0001 to NRRD0005; convert it",
                    source_, excerpt(magic.substr(0, 12))));
  }
  const bool named_as_header = lower_extension(file) == ".nhdr";
  for (int number = 2; next_line(stream, line, budget); ++number) {
    const std::string_view text = trimmed(line);
    if (text.empty() && !named_as_header && !has("data file")) return;
    if (budget == 0) {
      throw Error(fmt::format("{}: the header is past the limit of {} MiB; a blank line must end it", source_,
                              kMaxHeaderBytes >> 20));
    }
    if (!text.empty() && !text.starts_with('#')) add(text, number);
  }
  if (!has("data file")) {
    throw Error(
        fmt::format("{}: the file is truncated: no data follows the header, and it names no \"data "
                    "file\"; save or copy it again",
                    source_));
  }
}

void NrrdFields::add(std::string_view line, int number) {
  if (has("data file") && words_of((*this)["data file"]).front() == "LIST") {
    listed_files_.emplace_back(line);
    return;
  }
  const std::size_t colon = line.find(':');
  if (line == kNrrdPicturesLine) marks_pictures_ = true;
  if (line.find(":=") < line.find(": ")) return;
  const std::string key = key_of(line.substr(0, colon));
  if (colon == std::string_view::npos || kKnownFields.find(' ' + key + ' ') == std::string_view::npos) {
    throw Error(fmt::format("{}: line {}: {} is no NRRD field; correct it, or start the line with #", source_,
                            number, excerpt(line)));
  }
  const std::string_view value = trimmed(line.substr(colon + 1));
  if (!value.empty() && !fields_.try_emplace(key, Field{std::string(value), number}).second) {
    throw Error(fmt::format("{}: line {}: {} repeats line {}'s field; keep one of them", source_, number,
                            excerpt(line), fields_.at(key).line));
  }
}

bool NrrdFields::has(std::string_view name) const { return fields_.contains(key_of(name)); }

void NrrdFields::require(std::string_view name) const {
  if (!has(name))
    throw Error(
        fmt::format("{}: the header has no \"{}\" field, which this data needs; add it", source_, name));
}

std::string_view NrrdFields::operator[](std::string_view name) const {
  require(name);
  return fields_.at(key_of(name)).value;
}

std::vector<std::string_view> NrrdFields::per_axis(std::string_view name) const {
  if (!has(name)) return {};
  std::vector<std::string_view> entries;
  for (std::string_view rest = (*this)[name]; !rest.empty();) {
    const std::size_t last = rest.starts_with('(') ? rest.find(')') : rest.find_first_of(kBlanks);
    entries.push_back(trimmed(rest.substr(0, lesser(last, rest.size()) + 1)));
    rest = trimmed(rest.substr(entries.back().size()));
  }
  const i64 dimension = integer("dimension", (*this)["dimension"], 1);
  if (std::ssize(entries) != dimension)
    refuse(name, fmt::format("it must have one entry for each of the {} axes", dimension));
  return entries;
}

i64 NrrdFields::integer(std::string_view name, std::string_view word, i64 least) const {
  const std::optional<i64> value = number_in<i64>(word);
  if (!value || *value < least)
    refuse(name,
           fmt::format("{} must be a whole number from {} that does not overflow", excerpt(word), least));
  return *value;
}

void NrrdFields::refuse(std::string_view name, std::string_view cause) const {
  const Field& field = fields_.at(key_of(name));
  throw Error(fmt::format("{}: line {}: {} {}: {}", source_, field.line, name, excerpt(field.value), cause));
}

}  // namespace voxscope
