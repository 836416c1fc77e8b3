#include "app/formats/nrrd_header.hpp"

#include <fmt/core.h>

#include <array>
#include <numeric>

#include "app/formats/nrrd_fields.hpp"
#include "app/formats/nrrd_space.hpp"
#include "core/base/text.hpp"

namespace voxscope {
namespace {

namespace fs = std::filesystem;

// In the order of their enumerations. The first spelling of each is the one to write.
constexpr std::array<std::string_view, 10> kTypeNames{
    "uint8,uchar,unsigned char,uint8_t",
    "int8,signed char,int8_t",
    "uint16,ushort,unsigned short,unsigned short int,uint16_t",
    "int16,short,short int,signed short,signed short int,int16_t",
    "uint32,uint,unsigned int,uint32_t",
    "int32,int,signed int,int32_t",
    "uint64,ulonglong,unsigned long long,unsigned long long int,uint64_t",
    "int64,longlong,long long,long long int,signed long long,signed long long int,int64_t",
    "float",
    "double"};
constexpr std::array<std::string_view, 4> kEncodingNames{"raw", "gzip,gz", "bzip2,bz2", "text,txt,ascii"};
constexpr std::array<std::string_view, 2> kEndianNames{"little", "big"};

template <std::size_t N>
std::size_t choice(const NrrdFields& fields, std::string_view name,
                   const std::array<std::string_view, N>& all) {
  const std::string value = lower_case(fields[name]);
  std::string expected;
  for (std::size_t index = 0; index < N; ++index) {
    const std::vector<std::string_view> spellings = words_of(all[index], ",");
    for (const std::string_view spelling : spellings)
      if (words_of(spelling) == words_of(value)) return index;
    expected += fmt::format("{}{}", index == 0 ? "" : ", ", spellings.front());
  }
  fields.refuse(name, "it must be one of " + expected);
}

/// The header's axes that make up the volume: one to three.
std::vector<std::size_t> axes_of(const NrrdFields& fields, const std::vector<i64>& sizes) {
  constexpr std::string_view kOneValue =
      "a volume has three axes and one value a voxel; keep one slice of the "
      "extra axis, for example with Teem's unu slice";
  const std::vector<std::string_view> kinds = fields.per_axis("kinds");
  for (std::size_t axis = 0; axis < kinds.size(); ++axis) {
    const std::string kind = lower_case(kinds[axis]);
    if (sizes[axis] > 1 && (kind.ends_with("color") || kind.ends_with("vector") || kind == "complex"))
      fields.refuse("kinds", kOneValue);
  }
  std::vector<std::size_t> axes(sizes.size());
  std::iota(axes.begin(), axes.end(), 0);
  for (std::size_t axis = axes.size(); axis-- > 0 && axes.size() > 3;)
    if (sizes[axis] == 1) axes.erase(axes.begin() + static_cast<std::ptrdiff_t>(axis));
  if (axes.size() > 3) fields.refuse("sizes", kOneValue);
  return axes;
}

/// The names that "slice%03d.raw 1 20 1" stands for. None if the words are not of that form.
std::vector<std::string> numbered_files(const NrrdFields& fields,
                                        const std::vector<std::string_view>& words) {
  const std::string_view pattern = words.front();
  const std::size_t percent = pattern.find('%');
  const std::size_t letter = pattern.find('d', percent);
  if (words.size() < 4 || letter == std::string_view::npos) return {};
  const std::string_view digits = pattern.substr(percent + 1, letter - percent - 1);
  const std::optional<u8> width = digits.empty() ? 0 : number_in<u8>(digits);
  const auto first = number_in<int>(words[1]);
  const auto last = number_in<int>(words[2]);
  const auto step = number_in<int>(words[3]);
  const i64 steps = first && last && step && *step != 0 ? (i64{*last} - *first) / *step : -1;
  if (!width || steps < 0 || steps >= kMaxVolumeSide || pattern.size() > 4096) {
    fields.refuse("data file",
                  fmt::format("it must be a pattern with %d, then the first number, the last and "
                              "the step, for at most {} files",
                              kMaxVolumeSide));
  }
  std::vector<std::string> names;
  for (i64 index = 0; index <= steps; ++index) {
    const i64 number = *first + index * *step;
    const std::string text = digits.starts_with('0') ? fmt::format("{:0{}}", number, greater<int>(*width, 1))
                                                     : fmt::format("{:{}}", number, *width);
    names.push_back(fmt::format("{}{}{}", pattern.substr(0, percent), text, pattern.substr(letter + 1)));
  }
  return names;
}

std::vector<fs::path> data_files_of(const NrrdFields& fields, const fs::path& file, Size3 size) {
  if (!fields.has("data file")) return {};
  const std::vector<std::string_view> words = words_of(fields["data file"]);
  std::vector<std::string> names =
      words.front() == "LIST" ? fields.listed_files() : numbered_files(fields, words);
  if (names.empty()) names.emplace_back(fields["data file"]);
  const std::size_t rows = size.count() / size.x;
  const std::size_t slices = size.z;
  if (slices % names.size() != 0 && names.size() != rows)
    fields.refuse("data file", fmt::format("{} files cannot share {} slices equally", names.size(), slices));
  std::vector<fs::path> files;
  files.reserve(names.size());
  for (const std::string& name : names) files.push_back(file.parent_path() / name);
  return files;
}

}  // namespace

std::string_view nrrd_name_of(VoxelType type) {
  return words_of(kTypeNames.at(static_cast<std::size_t>(type)), ",").front();
}

NrrdHeader parse_nrrd_header(std::istream& stream, const fs::path& file) {
  const NrrdFields fields(stream, file);
  NrrdHeader header;
  Volume& shape = header.shape;
  shape.type = static_cast<VoxelType>(choice(fields, "type", kTypeNames));
  fields.require("sizes");
  std::vector<i64> sizes;
  for (const std::string_view word : fields.per_axis("sizes"))
    sizes.push_back(fields.integer("sizes", word, 1));
  const std::vector<std::size_t> axes = axes_of(fields, sizes);
  const auto side = [&](std::size_t axis) { return axis < axes.size() ? sizes[axes[axis]] : 1; };
  check_volume_size(side(0), side(1), side(2), shape.type, file.string());
  shape.size = {static_cast<int>(side(0)), static_cast<int>(side(1)), static_cast<int>(side(2))};
  read_nrrd_space(fields, axes, shape);
  shape.is_picture_stack = fields.marks_pictures();

  header.encoding = static_cast<NrrdEncoding>(choice(fields, "encoding", kEncodingNames));
  if (header.encoding != NrrdEncoding::Text && bytes_per_voxel(shape.type) > 1)
    header.big_endian = choice(fields, "endian", kEndianNames) == 1;
  if (fields.has("line skip")) header.line_skip = fields.integer("line skip", fields["line skip"], 0);
  if (fields.has("byte skip")) {
    header.byte_skip =
        fields.integer("byte skip", fields["byte skip"], header.encoding == NrrdEncoding::Text ? 0 : -1);
  }
  header.data_files = data_files_of(fields, file, shape.size);
  return header;
}

}  // namespace voxscope
