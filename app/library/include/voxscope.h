/* libvoxscope: voxscope's engine without the window. docs/library.md is its manual.
 *
 * An engine belongs to one thread at a time; different engines may run on different threads. No function
 * keeps a pointer that it is given. A stride is the bytes from one row to the next, and is negative for
 * rows stored bottom first; the pointer is always to the top row. */
#ifndef VOXSCOPE_H
#define VOXSCOPE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* What every function that can fail returns. voxscope_last_error says more. */
typedef int32_t voxscope_status;
enum {
  VOXSCOPE_OK = 0,
  VOXSCOPE_BAD_ARGUMENT = 1, /* A null pointer, or a wrong size, stride, format, setting or preset. */
  VOXSCOPE_NO_INPUT = 2,     /* Push a frame first. A volume has no labels, segments or 2D view. */
  VOXSCOPE_TOO_SMALL = 3,    /* The caller's buffer cannot hold the result. */
  VOXSCOPE_OUT_OF_MEMORY = 4,
  VOXSCOPE_FAILED = 5 /* Anything else, such as a backend or a file that cannot be had. */
};

/* Pixel formats, named in the order of their bytes. Alpha is ignored. */
enum {
  VOXSCOPE_GREY8 = 0,
  VOXSCOPE_GREY16 = 1,
  VOXSCOPE_FLOAT32 = 2,
  VOXSCOPE_BGR8 = 3,
  VOXSCOPE_BGR16 = 4,
  VOXSCOPE_RGB8 = 5,
  VOXSCOPE_BGRA8 = 6,
  VOXSCOPE_RGBA8 = 7
};

/* Voxel types. */
enum {
  VOXSCOPE_U8 = 0,
  VOXSCOPE_I8 = 1,
  VOXSCOPE_U16 = 2,
  VOXSCOPE_I16 = 3,
  VOXSCOPE_U32 = 4,
  VOXSCOPE_I32 = 5,
  VOXSCOPE_U64 = 6,
  VOXSCOPE_I64 = 7,
  VOXSCOPE_F32 = 8,
  VOXSCOPE_F64 = 9
};

/* One row of `voxscope analyze`. Its layout will not change: 96 bytes with no padding. */
typedef struct voxscope_segment {
  uint32_t id; /* Its label, from 1. */
  uint32_t track;
  int32_t class_index; /* Into the settings' classes, or -1. */
  uint32_t area;
  int32_t left, top, width, height;
  double x, y;
  double red, green, blue;
  double major, minor, angle;
} voxscope_segment;

typedef struct voxscope_engine voxscope_engine;

/* Such as "1.2.0". */
const char* voxscope_version(void);
/* Why this thread's latest call failed, in UTF-8; empty if it did not. Valid until its next call. */
const char* voxscope_last_error(void);

/* `preset` is a preset file's JSON text, or NULL for the defaults. On failure *engine is NULL. */
voxscope_status voxscope_create(const char* preset, voxscope_engine** engine);
voxscope_status voxscope_create_from_file(const char* preset_path, voxscope_engine** engine);
/* NULL is allowed. */
void voxscope_destroy(voxscope_engine* engine);

/* Changes the settings that a preset's JSON text lists, or on failure none. */
voxscope_status voxscope_configure(voxscope_engine* engine, const char* preset);
/* Changes one setting, given as its flag's name and value: ("min-area", "300"). A list is replaced by
 * that one item. Unlike their flags, "range" and "class" leave "segment" as it is. */
voxscope_status voxscope_set(voxscope_engine* engine, const char* name, const char* value);

/* "cuda" or "cpu". It becomes "cpu" if the GPU fails. */
const char* voxscope_backend(const voxscope_engine* engine);
/* The log of fallbacks and warnings, one a line. Valid until the next call on this engine. */
const char* voxscope_problems(voxscope_engine* engine);

/* Copies a frame, then labels, measures and tracks it. */
voxscope_status voxscope_push_frame(voxscope_engine* engine, const void* pixels, int32_t width,
                                    int32_t height, ptrdiff_t stride, int32_t format);
/* Copies packed voxels, x fastest and z up, to show in place of frames. `spacing` is a voxel's three sides,
 * or NULL for cubes. */
voxscope_status voxscope_push_volume(voxscope_engine* engine, const void* voxels, int32_t x, int32_t y,
                                     int32_t z, int32_t type, const float* spacing);
/* Makes the next frame the first of a new sequence: tracks, backgrounds and scenes start again. */
voxscope_status voxscope_restart(voxscope_engine* engine);

/* Sets *count to the latest frame's segments and copies them. With `segments` NULL it only counts. */
voxscope_status voxscope_read_segments(voxscope_engine* engine, voxscope_segment* segments, size_t capacity,
                                       size_t* count);
/* The size of the labels: the frame's, or with OCT its depth image's. */
voxscope_status voxscope_label_size(voxscope_engine* engine, int32_t* width, int32_t* height);
/* Copies each pixel's segment id, 0 for background, into a buffer of exactly that size. */
voxscope_status voxscope_read_labels(voxscope_engine* engine, uint32_t* labels, int32_t width, int32_t height,
                                     ptrdiff_t stride);
/* Draws the "view" setting as RGBA bytes. A 2D view is scaled to fit, and transparent beyond the frame. */
voxscope_status voxscope_render(voxscope_engine* engine, uint8_t* rgba, int32_t width, int32_t height,
                                ptrdiff_t stride);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
