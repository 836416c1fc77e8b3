#include "gpu/networks/tflite_file.hpp"

#include <bit>
#include <cstring>
#include <string>

#include "core/base/error.hpp"

namespace voxscope {
namespace {

constexpr i64 kMostTensorValues = 1 << 21;
constexpr std::size_t kMostWeights = 1 << 23;

template <class T>
std::vector<T> values_in(const flatbuffers::Vector<u8>& bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
  return values;
}

std::vector<float> widened_halves(const std::vector<u16>& halves) {
  std::vector<float> values(halves.size());
  for (std::size_t i = 0; i < halves.size(); ++i) {
    // The bits move to their places in a float, and the product makes up for the exponent's bias.
    values[i] = std::bit_cast<float>((halves[i] & 0x8000U) << 16 | (halves[i] & 0x7FFFU) << 13) * 0x1p112F;
  }
  return values;
}

/// Spreads values that are stored as compressed sparse rows.
std::vector<float> densified(const std::vector<float>& stored, const tflite::Axis& axis, std::size_t count,
                             u32 row_length) {
  const auto index = [](const tflite::Shorts* shorts, const tflite::Bytes* bytes, i64 at) -> u32 {
    if (shorts != nullptr) return element_at(shorts->values(), at);
    return element_at(bytes != nullptr ? bytes->values() : nullptr, at);
  };
  std::vector<float> values(count);
  u32 next = 0;
  for (u32 row = 0; row < count / row_length; ++row) {
    for (const u32 end = index(axis.row_starts_as_Shorts(), axis.row_starts_as_Bytes(), row + 1); next < end;
         ++next) {
      const u32 column = index(axis.columns_as_Shorts(), axis.columns_as_Bytes(), next);
      expect_in_model(next < stored.size() && column < row_length, "a sparse row");
      values[row * row_length + column] = stored[next];
    }
  }
  return values;
}

}  // namespace

void expect_in_model(bool condition, std::string_view part) {
  if (!condition) throw Error("this is not one of the person models: " + std::string(part) + " does not fit");
}

TfliteFile::TfliteFile(std::string_view bytes) {
  flatbuffers::Verifier verifier(reinterpret_cast<const u8*>(bytes.data()), bytes.size());
  expect_in_model(tflite::VerifyFileBuffer(verifier), "the file's structure");
  file_ = tflite::GetFile(bytes.data());
  graph_ = element_at(file_->graphs(), 0);
}

tflite::Code TfliteFile::code_of(const tflite::Operator& operation) const {
  // Older files have only the short code.
  const tflite::OperatorCode& code = *element_at(file_->codes(), operation.code());
  return greater(code.code(), static_cast<tflite::Code>(code.short_code()));
}

std::array<int, 4> TfliteFile::sides_of(int tensor) const {
  const flatbuffers::Vector<int>* listed = element_at(graph_->tensors(), tensor)->shape();
  expect_in_model(listed != nullptr && listed->size() <= 4, "a tensor's rank");
  std::array<int, 4> sides{1, 1, 1, 1};
  i64 count = 1;
  for (u32 axis = 0; axis < listed->size(); ++axis) {
    count *= sides.at(4 - listed->size() + axis) = listed->Get(axis);
    expect_in_model(count > 0 && count <= kMostTensorValues, "a tensor's size");
  }
  return sides;
}

TensorShape TfliteFile::shape_of(int tensor) const {
  const auto [batch, height, width, channels] = sides_of(tensor);
  expect_in_model(batch == 1 && channels <= kMostTensorChannels, "a tensor's shape");
  return {width, height, channels};
}

const flatbuffers::Vector<u8>& TfliteFile::bytes_of(const tflite::Tensor& tensor) const {
  const flatbuffers::Vector<u8>* bytes = element_at(file_->buffers(), tensor.buffer())->bytes();
  expect_in_model(bytes != nullptr, "a constant");
  return *bytes;
}

std::vector<float> TfliteFile::floats_of(int tensor, std::size_t count) {
  const tflite::Tensor& constant = *element_at(graph_->tensors(), tensor);
  expect_in_model((floats_read_ += count) <= kMostWeights, "the number of weights");
  std::vector<float> values = constant.element() == tflite::Element::Float16
                                  ? widened_halves(values_in<u16>(bytes_of(constant)))
                                  : values_in<float>(bytes_of(constant));
  if (constant.sparsity() != nullptr)
    values = densified(values, *element_at(constant.sparsity()->axes(), 3), count, sides_of(tensor)[3]);
  expect_in_model(values.size() == count, "a constant's size");
  return values;
}

std::vector<int> TfliteFile::integers_of(int tensor, std::size_t count) const {
  std::vector<int> values = values_in<int>(bytes_of(*element_at(graph_->tensors(), tensor)));
  expect_in_model(values.size() == count, "a constant's size");
  return values;
}

}  // namespace voxscope
