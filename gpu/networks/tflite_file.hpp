#pragma once

#include <tflite_generated.h>

#include <string_view>
#include <vector>

#include "gpu/networks/model.hpp"

namespace voxscope {

/// Throws an Error about the part of a model that is named, unless the condition holds.
void expect_in_model(bool condition, std::string_view part);

/// An element of one of a file's lists, which may be missing or too short.
template <class T>
auto element_at(const flatbuffers::Vector<T>* list, i64 index) {
  expect_in_model(list != nullptr && index >= 0 && index < list->size(), "an index");
  return list->Get(index);
}

/// Checked access to the tensors of a .tflite file, whose bytes must outlive it.
class TfliteFile {
 public:
  explicit TfliteFile(std::string_view bytes);

  const tflite::Graph& graph() const { return *graph_; }
  tflite::Code code_of(const tflite::Operator& operation) const;
  /// A tensor's last four sides, with ones for any that it lacks.
  std::array<int, 4> sides_of(int tensor) const;
  TensorShape shape_of(int tensor) const;
  /// The `count` values of a constant, which may be stored as float16 and as sparse rows.
  std::vector<float> floats_of(int tensor, std::size_t count);
  std::vector<int> integers_of(int tensor, std::size_t count) const;

 private:
  const flatbuffers::Vector<u8>& bytes_of(const tflite::Tensor& tensor) const;

  const tflite::File* file_;
  const tflite::Graph* graph_;
  std::size_t floats_read_ = 0;
};

}  // namespace voxscope
