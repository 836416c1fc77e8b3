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
  VOXSCOPE_BAD_ARGUMENT =
      1,                  /* A null pointer, a wrong size, format or setting, or a bad or missing preset. */
  VOXSCOPE_NO_INPUT = 2,  /* Push a frame first. A volume has no segments or 2D view. */
  VOXSCOPE_TOO_SMALL = 3, /* The caller's buffer cannot hold the result. */
  VOXSCOPE_OUT_OF_MEMORY = 4,
  VOXSCOPE_FAILED = 5 /* Anything else, such as a backend, or a file that a setting names. */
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
/* Changes settings as these flags would on the command line, where "dark" chooses the threshold, or on
 * failure none. A list's name stands once for each item, or with a NULL value for no items. */
voxscope_status voxscope_set_flags(voxscope_engine* engine, size_t count, const char* const* names,
                                   const char* const* values);

/* "cuda" or "cpu". It becomes "cpu" if the GPU fails. */
const char* voxscope_backend(const voxscope_engine* engine);
/* The log of fallbacks and warnings, one a line. Valid until the next call on this engine. */
const char* voxscope_problems(voxscope_engine* engine);
/* The same without the notes, such as which backend is in use. */
const char* voxscope_warnings(voxscope_engine* engine);

/* Copies a frame, then labels, measures and tracks it. Frames are counted at the "fps" setting, or at 30. */
voxscope_status voxscope_push_frame(voxscope_engine* engine, const void* pixels, int32_t width,
                                    int32_t height, ptrdiff_t stride, int32_t format);
/* Copies packed voxels, x fastest and z up, to show in place of frames. `spacing` is a voxel's three sides,
 * or NULL for cubes. */
voxscope_status voxscope_push_volume(voxscope_engine* engine, const void* voxels, int32_t x, int32_t y,
                                     int32_t z, int32_t type, const float* spacing);
/* Makes the next frame the first of a new sequence: tracks, backgrounds, scenes and a scan start again. */
voxscope_status voxscope_restart(voxscope_engine* engine);

/* Sets *count to the latest frame's segments and copies them. With `segments` NULL it only counts.
 * A track has no row, here or in a table, until it has reached "min-track-length". */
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
/* Writes the "view" setting's scene as `voxscope export` does, in the format that the name ends in. */
voxscope_status voxscope_export(voxscope_engine* engine, const char* path);

/* Where an array lies, and the kinds of its elements. The numbers are DLPack's. */
enum { VOXSCOPE_ON_HOST = 1, VOXSCOPE_ON_GPU = 2 };
enum { VOXSCOPE_INT = 0, VOXSCOPE_UINT = 1, VOXSCOPE_FLOAT = 2, VOXSCOPE_BOOL = 6 };

/* It has the layout of DLPack's DLTensor, so a pointer to one of those can be given. */
typedef struct voxscope_array {
  void* data;
  int32_t device_type, device_id; /* The id of a GPU must be 0. */
  int32_t dimensions;             /* 2 or 3. */
  uint8_t type_code, type_bits;
  uint16_t type_lanes;    /* 1. */
  const int64_t* shape;   /* Slowest first: y, x or z, y, x. */
  const int64_t* strides; /* In elements, or NULL if they are packed. */
  uint64_t byte_offset;
} voxscope_array;

enum { VOXSCOPE_WHOLE = 0, VOXSCOPE_REAL = 1, VOXSCOPE_TEXT = 2 };

typedef struct voxscope_column {
  const char* name;
  int32_t kind;
  const double* numbers;    /* One for each row, unless it is text. */
  const char* const* texts; /* Else these. */
} voxscope_column;

/* Its memory belongs to the engine or the labeler that gave it, until their next table. */
typedef struct voxscope_table {
  size_t row_count, column_count;
  const voxscope_column* columns;
} voxscope_table;

/* The cudaStream_t on which arrays on the GPU are read and written. Make it wait for the work that fills
 * them. */
voxscope_status voxscope_engine_stream(voxscope_engine* engine, void** stream);
/* As voxscope_push_frame, for an array of y, x and perhaps 1, 3 or 4 channels. Their `order` is VOXSCOPE_RGB8
 * or VOXSCOPE_BGR8, whatever the type. If `time_s` is NaN, frames are counted at the "fps" setting, or at 30.
 */
voxscope_status voxscope_push_array(voxscope_engine* engine, const voxscope_array* frame, int32_t order,
                                    double time_s);
/* Likewise, with what another program knows of the frame. Each of the three may be NULL.
 * labels: y, x of whole numbers. Each value but 0 is one segment, whatever "segment" is set to.
 * depth:  y, x of floats in metres or integers in millimetres, unless "depth-scale" is set. 0 is no reading.
 * pose:   a 4x4 matrix on the host, row by row, from the camera (x right, y down, z forwards) to the world.
 */
voxscope_status voxscope_push_arrays(voxscope_engine* engine, const voxscope_array* frame, int32_t order,
                                     double time_s, const voxscope_array* labels, const voxscope_array* depth,
                                     const double* pose);
/* Gives the empty scene that frames are compared with. */
voxscope_status voxscope_set_reference(voxscope_engine* engine, const voxscope_array* frame, int32_t order);
/* Gives 1 to 255 frames of one size and type, from all over the sequence that comes next. The settings that
 * are "auto", and the reference "median", are then found from them and not from its first frame. */
voxscope_status voxscope_preview(voxscope_engine* engine, const voxscope_array* const* frames, size_t count,
                                 int32_t order);
/* What was found for the settings that are "auto", as flags. Valid until the next call on this engine. */
const char* voxscope_chosen(voxscope_engine* engine);
/* Every column that `voxscope analyze` has for the frame, or with the setting "3d" for the volume. */
voxscope_status voxscope_read_table(voxscope_engine* engine, voxscope_table* table);
/* Copies the labels of either into packed 32-bit integers. */
voxscope_status voxscope_read_label_array(voxscope_engine* engine, const voxscope_array* labels);
/* With "segment" set to "people": the frame's rows of `voxscope analyze --landmarks`. Faces and hands are
 * followed from frame to frame for as long as it is called for each. */
voxscope_status voxscope_read_landmarks(voxscope_engine* engine, voxscope_table* table);

/* Labels and measures the arrays of one device, and keeps its working memory. It belongs to one thread at a
 * time. */
typedef struct voxscope_labeler voxscope_labeler;

voxscope_status voxscope_labeler_create(int32_t device_type, voxscope_labeler** labeler);
/* NULL is allowed. */
void voxscope_labeler_destroy(voxscope_labeler* labeler);
/* As voxscope_engine_stream. It is NULL on the host. */
voxscope_status voxscope_labeler_stream(voxscope_labeler* labeler, void** stream);
/* Numbers the connected elements that are not 0, in raster order, into packed 32-bit integers of the same
 * shape. `connectivity` is 4 or 8, or in 3D also 6, 18 or 26. */
voxscope_status voxscope_label(voxscope_labeler* labeler, const voxscope_array* mask, int32_t connectivity,
                               const voxscope_array* labels, uint32_t* count);
/* A row for each label that occurs, but 0. `values` may be NULL. */
voxscope_status voxscope_measure(voxscope_labeler* labeler, const voxscope_array* labels,
                                 const voxscope_array* values, voxscope_table* table);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
