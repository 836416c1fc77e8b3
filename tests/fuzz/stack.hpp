#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "app/formats/stack_reader.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace voxscope::fuzz {

/// The name of a file in memory that holds these bytes and no others.
inline std::string file_with(std::string_view bytes) {
  static const int kFile = memfd_create("fuzz", 0);
  require(ftruncate(kFile, 0) == 0 &&
          std::cmp_equal(pwrite(kFile, bytes.data(), bytes.size(), 0), bytes.size()));
  return "/proc/self/fd/" + std::to_string(kFile);
}

/// Reads a TIFF or FITS file as frames, as a volume and by its second channel.
inline void try_stack(const std::string& file) {
  for (const StackChoice choice : {StackChoice{}, {.as_volume = true}, {.channel = 2}}) {
    const auto stack = open_stack(file, choice);
    const StackFacts& facts = stack->facts();
    require(stack->count() > 0 && std::isfinite(facts.interval_s) && std::ranges::is_sorted(facts.times_s));
    require(facts.times_s.empty() || std::ssize(facts.times_s) == stack->count());
    const PlaneLayout last = stack->layout(stack->count() - 1);
    // Large ones take the same paths, and would slow the search.
    if (last.size.area() * stack->count() > 1 << 16) return;
    const std::size_t pitch = static_cast<std::size_t>(last.size.width) * bytes_per_pixel(last.format());
    std::vector<std::byte> pixels(pitch * last.size.height);
    stack->read_frame(stack->count() - 1, pixels.data(), pitch);
    require_whole(stack->read_volume());
  }
}

}  // namespace voxscope::fuzz
