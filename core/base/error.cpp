#include "core/base/error.hpp"

namespace voxscope {

std::string Problem::text() const {
  std::string line = call.empty() ? explanation : call + ": " + explanation;
  if (!name.empty()) line += " (" + name + ")";
  if (!remedy.empty()) line += "; " + remedy;
  return line;
}

}  // namespace voxscope
