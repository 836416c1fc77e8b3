#include "app/outputs/object_rows.hpp"
#include <cmath>
#include <utility>

namespace voxscope {

void write_object_rows(const Objects& objects, const Volume& volume, const ObjectExtras& extras,
                       TableFormat format, bool with_header,
                       const std::function<bool(std::string_view)>& write) {
  constexpr std::size_t kPieceBytes = 1 << 16;
  const std::vector<const ObjectColumn*> columns = object_columns();
  std::vector<TableCell> cells;
  cells.reserve(columns.size());
  for (const ObjectColumn* column : columns) cells.push_back({column->name, {}});
  cells.push_back({"unit", volume.unit});
  cells.insert(cells.end(), extras.shared.begin(), extras.shared.end());
  const std::size_t first_extra = cells.size();
  for (const std::string& name : extras.names) cells.push_back({name, {}});
  const auto set = [&](std::size_t cell, double value) {
    // Ten digits would cut a large total short.
    if (std::abs(value) < 0x1p53 && value == std::floor(value)) {
      cells[cell].value = static_cast<i64>(value);
    } else {
      cells[cell].value = value;
    }
  };

  std::string text = with_header ? line_of(cells, format, true) : "";
  for (u32 row = 0; row < objects.rows.size(); ++row) {
    for (std::size_t index = 0; index < columns.size(); ++index)
      set(index, columns[index]->value({row + 1, objects.rows[row], volume}));
    for (std::size_t index = 0; index < extras.values.size(); ++index)
      set(first_extra + index, extras.values[index][row]);
    text += line_of(cells, format);
    if (text.size() > kPieceBytes && !write(std::exchange(text, {}))) return;
  }
  write(text);
}

}  // namespace voxscope
