#include "ui/platform/embedded.hpp"

// The assembler reads each file; the build gives the paths.
#define VOXSCOPE_EMBED(name, path)                                                          \
  asm(".pushsection .rodata\n.balign 16\n" #name "_begin:\n.incbin \"" path "\"\n" #name    \
      "_end:\n.popsection");                                                                \
  extern "C" __attribute__((visibility("hidden"))) const char name##_begin[], name##_end[]; \
  std::string_view name() { return {name##_begin, name##_end}; }

namespace voxscope::ui::embedded {

VOXSCOPE_EMBED(regular_font, FONT)
VOXSCOPE_EMBED(bold_font, BOLD_FONT)
VOXSCOPE_EMBED(vertex_shader, SHADERS "/picture.vert")
VOXSCOPE_EMBED(fragment_shader, SHADERS "/picture.frag")

}  // namespace voxscope::ui::embedded
