/* Calls every function that release 0.3.0 added, through that release's header. */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <voxscope.h>

enum { kWidth = 32, kHeight = 24 };

static int failures = 0;

static void expect(int holds, const char* claim) {
  if (!holds) fprintf(stderr, "not so: %s (%s)\n", claim, voxscope_last_error());
  failures += !holds;
}
#define EXPECT(claim) expect(claim, #claim)

static double first_in(const voxscope_table* table, const char* name) {
  for (size_t index = 0; index < table->column_count && table->row_count > 0; ++index)
    if (strcmp(table->columns[index].name, name) == 0) return table->columns[index].numbers[0];
  return NAN;
}

static voxscope_array array_of(void* data, uint8_t bits) {
  static const int64_t kShape[] = {kHeight, kWidth};
  const voxscope_array array = {data, VOXSCOPE_ON_HOST, 0, 2, VOXSCOPE_UINT, bits, 1, kShape, NULL, 0};
  return array;
}

int main(void) {
  /* A patch of 6 by 4 pixels on a ground that is as bright in its right half. */
  uint8_t ground[kHeight][kWidth];
  uint8_t pixels[kHeight][kWidth];
  uint32_t labels[kHeight][kWidth] = {{0}};
  for (int y = 0; y < kHeight; ++y) {
    for (int x = 0; x < kWidth; ++x) {
      ground[y][x] = x < kWidth / 2 ? 0 : 200;
      pixels[y][x] = x >= 3 && x < 9 && y >= 5 && y < 9 ? 200 : ground[y][x];
    }
  }
  const voxscope_array empty = array_of(ground, 8);
  const voxscope_array frame = array_of(pixels, 8);
  const voxscope_array labelled = array_of(labels, 32);
  voxscope_table table = {0};

  voxscope_engine* engine = NULL;
  EXPECT(voxscope_create("{\"version\": 1, \"segment\": \"threshold\", \"fps\": 4}", &engine) == VOXSCOPE_OK);
  EXPECT(voxscope_set(engine, "range", "100:255") == VOXSCOPE_OK);
  EXPECT(voxscope_set(engine, "class", "none=rgb:1-2,1-2,1-2") == VOXSCOPE_OK); /* It leaves the mode. */
  EXPECT(voxscope_set_reference(engine, &empty, VOXSCOPE_RGB8) == VOXSCOPE_OK);
  for (int push = 0; push < 3; ++push)
    EXPECT(voxscope_push_array(engine, &frame, VOXSCOPE_RGB8, NAN) == VOXSCOPE_OK);
  EXPECT(voxscope_read_table(engine, &table) == VOXSCOPE_OK && table.row_count == 1);
  EXPECT(first_in(&table, "area") == 24 && first_in(&table, "x") == 5.5 && first_in(&table, "time_s") == 0.5);
  EXPECT(voxscope_read_label_array(engine, &labelled) == VOXSCOPE_OK);
  EXPECT(labels[5][3] == 1 && labels[0][kWidth - 1] == 0);
  EXPECT(voxscope_engine_stream(engine, NULL) != VOXSCOPE_OK);
  voxscope_destroy(engine);

  voxscope_labeler* labeler = NULL;
  void* stream = labels;
  uint32_t count = 0;
  EXPECT(voxscope_labeler_create(VOXSCOPE_ON_HOST, &labeler) == VOXSCOPE_OK);
  EXPECT(voxscope_labeler_stream(labeler, &stream) == VOXSCOPE_OK && stream == NULL);
  EXPECT(voxscope_label(labeler, &frame, 8, &labelled, &count) == VOXSCOPE_OK && count == 2);
  EXPECT(labels[0][kWidth - 1] == 1 && labels[5][3] == 2);
  EXPECT(voxscope_measure(labeler, &labelled, &frame, &table) == VOXSCOPE_OK && table.row_count == 2);
  EXPECT(first_in(&table, "area") == 384 && first_in(&table, "mean_intensity") == 200);
  voxscope_labeler_destroy(labeler);
  return failures;
}
