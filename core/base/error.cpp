#include "core/base/error.hpp"

namespace voxscope {

std::string Problem::text() const {
  std::string line = call.empty() ? explanation : call + ": " + explanation;
  if (!name.empty()) line += " (" + name + ")";
  if (!remedy.empty()) line += "; " + remedy;
  return line;
}

Problem warning(std::string stage, std::string explanation, std::string remedy) {
  return {Severity::Warning, std::move(stage), {}, {}, std::move(explanation), std::move(remedy)};
}

Problem remark(std::string stage, std::string explanation, std::string remedy) {
  return {Severity::Note, std::move(stage), {}, {}, std::move(explanation), std::move(remedy)};
}

}  // namespace voxscope
