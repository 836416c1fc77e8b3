#include "app/formats/fits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <cstring>
#include <map>

#include "app/formats/input_file.hpp"
#include "core/base/text.hpp"

namespace voxscope {
namespace {

constexpr i64 kBlockBytes = 2880, kCardBytes = 80, kMaxHeaderBlocks = 1000;

class FitsReader final : public StackReader {
 public:
  FitsReader(const std::filesystem::path& file, const StackChoice& choice)
      : StackReader(file.string()), stream_(open_input(file)) {
    check_channel(choice.channel, 1, name_);
    read_header();
    if (!cards_.contains("SIMPLE")) refuse("it is not a FITS file; check that another program opens it");
    if (number("NAXIS") == 0) read_header();
    if (number("NAXIS") < 2 || (cards_.contains("XTENSION") && cards_["XTENSION"] != "IMAGE"))
      refuse("this FITS file starts with a table, a spectrum or a compressed image; unpack it with funpack");
    check_frame_size(whole("NAXIS1"), whole("NAXIS2"), name_);
    size_ = {whole("NAXIS1"), whole("NAXIS2")};
    for (int axis = 3; axis <= whole("NAXIS"); ++axis)
      count_ = lesser<i64>(count_ * whole(fmt::format("NAXIS{}", axis)), INT_MAX);
    choose_types();

    start_ = stream_.tellg();
    const i64 end = start_ + count_ * picture_bytes();
    const i64 length = stream_.seekg(0, std::ios::end).tellg();
    if (length < end) refuse("the file is truncated; copy or download it again");
    if (length > end + kBlockBytes) {
      facts_.notes.push_back(remark("", "only its first image is read, and more follows"));
    }
  }

  int count() const override { return static_cast<int>(count_); }
  PlaneLayout layout(int /*index*/) override { return {size_, type_}; }

 private:
  [[noreturn]] void refuse(std::string_view cause) const { throw Error(fmt::format("{}: {}", name_, cause)); }

  void read_header() {
    cards_.clear();
    std::array<char, kBlockBytes> block{};
    for (int blocks = 0; blocks < kMaxHeaderBlocks && stream_.read(block.data(), block.size()); ++blocks) {
      for (i64 at = 0; at < kBlockBytes; at += kCardBytes) {
        const std::string_view card(&block.at(at), kCardBytes);
        const std::string key(trimmed(card.substr(0, 8)));
        if (key == "END") return;
        if (card[8] == '=') cards_.try_emplace(key, trimmed(card.substr(9, card.find('/', 9) - 9), " '"));
      }
    }
    refuse("the FITS header is truncated, or no image follows it; copy or download it again");
  }

  double number(const std::string& key, std::optional<double> otherwise = {}) {
    if (otherwise && !cards_.contains(key)) return *otherwise;
    std::string text = cards_[key];
    std::ranges::replace(text, 'D', 'E');  // Fortran's exponent.
    const std::optional<double> value = number_in<double>(text);
    if (!value || !std::isfinite(*value))
      refuse(fmt::format("its {}, {}, is not a number; save it again", key, excerpt(cards_[key])));
    return *value;
  }

  int whole(const std::string& key) {
    const double value = number(key);
    if (value < 1 || value > INT_MAX)
      refuse(fmt::format("its {} of {} is not valid; save it again", key, value));
    return static_cast<int>(value);
  }

  void choose_types() {
    using enum VoxelType;
    const std::map<double, VoxelType> types{{8, U8}, {16, I16}, {32, I32}, {64, I64}, {-32, F32}, {-64, F64}};
    if (!types.contains(number("BITPIX"))) refuse("its BITPIX is not valid; save it again");
    stored_ = types.at(number("BITPIX"));
    zero_ = number("BZERO", 0);
    scale_ = number("BSCALE", 1);
    type_ = zero_ == 0 && scale_ == 1 ? stored_ : F64;
    // The format has no unsigned types, and stores them with an offset.
    if (scale_ == 1 && stored_ == I16 && zero_ == 0x8000) type_ = U16;
    if (scale_ == 1 && stored_ == I32 && zero_ == 0x80000000) type_ = U32;
  }

  i64 picture_bytes() const { return static_cast<i64>(size_.area() * bytes_per_voxel(stored_)); }

  std::vector<std::byte> decode(int index) override {
    std::vector<std::byte> stored(picture_bytes());
    stream_.seekg(start_ + index * picture_bytes());
    // Rows run from the bottom.
    const i64 row_bytes = picture_bytes() / size_.height;
    for (i64 y = size_.height - 1; y >= 0; --y)
      if (!stream_.read(reinterpret_cast<char*>(&stored[y * row_bytes]), row_bytes))
        throw unreadable(name_, EIO);
    const auto sample = static_cast<i64>(bytes_per_voxel(stored_));
    for (auto at = stored.begin(); at != stored.end(); at += sample) std::reverse(at, at + sample);
    if (zero_ == 0 && scale_ == 1) return stored;

    std::vector<std::byte> values(layout(index).bytes());
    const auto convert = [&]<class To>(To* to) {
      with_voxel_type(stored_, [&](auto zero) {
        const auto* from = reinterpret_cast<const decltype(zero)*>(stored.data());
        for (std::size_t i = 0; i < size_.area(); ++i)
          to[i] = static_cast<To>(zero_ + scale_ * static_cast<double>(from[i]));
      });
    };
    if (type_ == VoxelType::U16) convert(reinterpret_cast<u16*>(values.data()));
    if (type_ == VoxelType::U32) convert(reinterpret_cast<u32*>(values.data()));
    if (type_ == VoxelType::F64) convert(reinterpret_cast<double*>(values.data()));
    return values;
  }

  std::ifstream stream_;
  std::map<std::string, std::string> cards_;
  Size2 size_;
  i64 count_ = 1, start_ = 0;
  VoxelType stored_ = VoxelType::U8, type_ = VoxelType::U8;
  double zero_ = 0, scale_ = 1;
};

}  // namespace

std::unique_ptr<StackReader> open_fits(const std::filesystem::path& file, const StackChoice& choice) {
  return std::make_unique<FitsReader>(file, choice);
}

}  // namespace voxscope
