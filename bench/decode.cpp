// Reads a source to its end and does nothing with the frames: the ceiling for `voxscope analyze`.

#include <cstdio>

#include "app/sources/source.hpp"

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("usage: voxscope-decode SOURCE\n", stderr);
    return 2;
  }
  try {
    const auto source = voxscope::open_source(argv[1]);
    long frames = 0;
    while (source->read()) ++frames;
    std::printf("%ld frames\n", frames);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "voxscope-decode: %s\n", error.what());
    return 1;
  }
}
