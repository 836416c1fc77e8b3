/* Tracks a bright square through three frames. Build: cc track_square.c -lvoxscope */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <voxscope.h>

enum { WIDTH = 64, HEIGHT = 48, SIDE = 10, MAX_SEGMENTS = 16 };

static void check(voxscope_status status) {
  if (status == VOXSCOPE_OK) return;
  fprintf(stderr, "voxscope: %s\n", voxscope_last_error());
  exit(1);
}

int main(void) {
  voxscope_engine* engine = NULL;
  check(voxscope_create("{\"version\": 1, \"segment\": \"threshold\", \"range\": \"128:255\"}", &engine));

  for (int frame = 0; frame < 3; ++frame) {
    uint8_t pixels[HEIGHT][WIDTH] = {{0}};
    for (int y = 20; y < 20 + SIDE; ++y) memset(&pixels[y][5 + 8 * frame], 255, SIDE);
    check(voxscope_push_frame(engine, pixels, WIDTH, HEIGHT, sizeof pixels[0], VOXSCOPE_GREY8));

    voxscope_segment segments[MAX_SEGMENTS];
    size_t count = 0;
    check(voxscope_read_segments(engine, segments, MAX_SEGMENTS, &count));
    for (size_t i = 0; i < count; ++i) {
      const voxscope_segment* s = &segments[i];
      printf("frame %d: track %u, area %u, at %.1f, %.1f\n", frame, s->track, s->area, s->x, s->y);
    }
  }
  voxscope_destroy(engine);
  return 0;
}
