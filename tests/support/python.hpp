#pragma once

#include <stdexcept>
#include <string>

#include "tests/support/process.hpp"

#define SKIP_WITHOUT_TIFFFILE() SKIP_UNLESS_WORKS("/usr/bin/python3 -c 'import tifffile'")

namespace voxscope::test {

/// Runs Python in `folder`, with `np` and tifffile's `imwrite`. In `ramp(*shape)` each picture of 2 rows and
/// 5 columns is filled with its own number.
inline void write_with_python(const ScratchFolder& folder, const std::string& script) {
  const Outcome outcome =
      run({"/usr/bin/python3", "-c",
           "import os, sys, numpy as np; from tifffile import imwrite; os.chdir(sys.argv[1])\n"
           "ramp = lambda *s: np.arange(np.prod(s), dtype='u2').repeat(10).reshape(*s, 2, 5)\n" +
               script,
           folder.path()});
  if (outcome.status != 0) throw std::runtime_error("Python failed: " + outcome.err);
}

}  // namespace voxscope::test
