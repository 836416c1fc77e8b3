/* Calls every function of release 0.2.0 through that release's header, and prints what they give. */
#include <stdio.h>
#include <string.h>
#include <voxscope.h>

enum { kWidth = 64, kHeight = 48, kSide = 12, kMostSegments = 16 };

static unsigned digest(const void* data, size_t bytes) {
  unsigned sum = 0;
  for (size_t i = 0; i < bytes; ++i) sum = sum * 31 + ((const unsigned char*)data)[i];
  return sum;
}

static void push_squares(voxscope_engine* engine, int frame) {
  uint8_t pixels[kHeight][kWidth][3];
  memset(pixels, 20, sizeof pixels);
  for (int y = 0; y < 8; ++y) {
    for (int x = 0; x < 6; ++x)
      pixels[5 + 3 * frame + y][10 + x][0] = pixels[30 - 2 * frame + x][40 + y][1] = 250;
  }
  printf("push %d\n", voxscope_push_frame(engine, pixels, kWidth, kHeight, sizeof pixels[0], VOXSCOPE_RGB8));
}

static void print_frame(voxscope_engine* engine) {
  voxscope_segment rows[kMostSegments];
  size_t count = 0;
  printf("segments %d\n", voxscope_read_segments(engine, rows, kMostSegments, &count));
  for (const voxscope_segment* row = rows; row < rows + count; ++row) {
    printf("%u %u %d %u %d %d %d %d %.4f %.4f %.4f %.4f %.4f %.4f %.4f %.4f\n", row->id, row->track,
           row->class_index, row->area, row->left, row->top, row->width, row->height, row->x, row->y,
           row->red, row->green, row->blue, row->major, row->minor, row->angle);
  }
  uint32_t labels[kHeight][kWidth] = {{0}};
  int32_t width = 0;
  int32_t height = 0;
  voxscope_label_size(engine, &width, &height);
  const voxscope_status status = voxscope_read_labels(engine, labels[0], width, height, sizeof labels[0]);
  printf("labels %d %dx%d %u\n", status, width, height, digest(labels, sizeof labels));
}

static void print_pictures(voxscope_engine* engine) {
  uint8_t rgba[kHeight][kWidth][4] = {{{0}}};
  printf("set %d\n", voxscope_set(engine, "view", "segments"));
  voxscope_status status = voxscope_render(engine, rgba[0][0], kWidth, kHeight, sizeof rgba[0]);
  printf("2D %d %u\n", status, digest(rgba, sizeof rgba));

  uint8_t voxels[kSide * kSide * kSide];
  memset(voxels, 200, sizeof voxels);
  printf("volume %d\n", voxscope_push_volume(engine, voxels, kSide, kSide, kSide, VOXSCOPE_U8, NULL));
  printf("no 2D view %d\n", voxscope_render(engine, rgba[0][0], kWidth, kHeight, sizeof rgba[0]));
  voxscope_set(engine, "view", "volume");
  status = voxscope_render(engine, rgba[0][0], kWidth, kHeight, sizeof rgba[0]);
  printf("3D %d %d\n", status, rgba[kHeight / 2][kWidth / 2][1] > rgba[0][0][1] + 50);
}

int main(int count, char** arguments) {
  voxscope_engine* engine = NULL;
  size_t segments = 0;
  printf("version %d\n", strlen(voxscope_version()) > 0);
  printf("bad preset %d\n", voxscope_create("{", &engine));
  printf("error %d\n", strlen(voxscope_last_error()) > 0);
  printf("create %d\n", voxscope_create_from_file(arguments[count - 1], &engine));
  printf("no frame %d\n", voxscope_read_segments(engine, NULL, 0, &segments));
  printf("bad setting %d\n", voxscope_set(engine, "open", "-1"));
  printf("backend %d\n", strlen(voxscope_backend(engine)) > 0 && voxscope_problems(engine) != NULL);
  const char* const changes[] = {"{\"version\": 1}",
                                 "{\"version\": 1, \"segment\": \"motion\", \"view\": \"trails\"}",
                                 "{\"version\": 1, \"segment\": \"threshold\", \"range\": \"60:255\"}"};
  for (int round = 0; round < 3; ++round) {
    printf("configure %d\n", voxscope_configure(engine, changes[round]));
    printf("restart %d\n", voxscope_restart(engine));
    for (int frame = 0; frame < 8; ++frame) push_squares(engine, frame);
    print_frame(engine);
  }
  print_pictures(engine);
  voxscope_destroy(engine);
  return 0;
}
