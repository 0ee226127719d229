/* The C API, for other languages. Strings are UTF-8 and end in a NUL.
 *
 * Any number of threads may compile with one compiler at once, and may share a request that none of them changes. */
#ifndef HLSL2X_HLSL2X_H
#define HLSL2X_HLSL2X_H

#include <stddef.h>

#include "hlsl2x/api.h"

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-use-using, readability-identifier-naming): this is C. */
typedef struct hlsl2x_compiler hlsl2x_compiler;
typedef struct hlsl2x_request hlsl2x_request;
typedef struct hlsl2x_result hlsl2x_result;

typedef enum hlsl2x_status { HLSL2X_SUCCESS, HLSL2X_SHADER_ERROR, HLSL2X_INTERNAL_ERROR } hlsl2x_status;
typedef enum hlsl2x_task { HLSL2X_COMPILE, HLSL2X_CHECK, HLSL2X_PREPROCESS, HLSL2X_DUMP_TREE } hlsl2x_task;
typedef enum hlsl2x_format { HLSL2X_FORMAT_CLANG, HLSL2X_FORMAT_MSVC, HLSL2X_FORMAT_JSON } hlsl2x_format;

/* Returns the bytes of the file at `path` and sets `size`, or returns NULL if there is no such file. The bytes are
 * copied before the next call, and calls never overlap. They come from a thread of the library's own. */
typedef const char* (*hlsl2x_file_reader)(void* context, const char* path, size_t* size);
/* NOLINTEND(modernize-use-using, readability-identifier-naming) */

HLSL2X_API const char* hlsl2x_version(void);
/* What hlsl2x_request_set takes, for a binding to declare: a JSON array of objects with "name", "help" and "value",
 * which is a placeholder, the choices as "a|b", or empty for a switch. NULL if memory runs out. */
HLSL2X_API const char* hlsl2x_settings(void);

/* With a NULL reader, files come from the disk. A compiler reads each file once, and remembers it.
 * Every function that makes an object returns NULL if memory runs out. */
HLSL2X_API hlsl2x_compiler* hlsl2x_compiler_create(hlsl2x_file_reader reader, void* context);
HLSL2X_API void hlsl2x_compiler_destroy(hlsl2x_compiler* compiler);

/* With NULL for `source`, the file at `path` is read. */
HLSL2X_API hlsl2x_request* hlsl2x_request_create(hlsl2x_task task, const char* path, const char* source, size_t size);
/* Takes a long option of the command line without its dashes, such as "target" and "msl". A switch takes "true",
 * "false" or NULL for true. Returns NULL, or what is wrong; that text lasts until the next call with this request. */
HLSL2X_API const char* hlsl2x_request_set(hlsl2x_request* request, const char* name, const char* value);
HLSL2X_API void hlsl2x_request_destroy(hlsl2x_request* request);

HLSL2X_API hlsl2x_result* hlsl2x_compile(const hlsl2x_compiler* compiler, const hlsl2x_request* request);

/* Compiles the `count` stages of one program so that they fit each other, and puts a result for each in `results`.
 * Either all succeed or none has an output. Returns 0, with no results, if memory runs out; otherwise 1. */
HLSL2X_API int hlsl2x_link(const hlsl2x_compiler* compiler, const hlsl2x_request* const* stages, size_t count,
                           hlsl2x_result** results);

/* What these return lasts as long as the result. */
HLSL2X_API hlsl2x_status hlsl2x_result_status(const hlsl2x_result* result);
HLSL2X_API const char* hlsl2x_result_output(const hlsl2x_result* result, size_t* size);
HLSL2X_API const char* hlsl2x_result_diagnostics(const hlsl2x_result* result, hlsl2x_format format);
/* "vertex", "pixel" and so on; NULL unless the compile came as far as choosing one entry point. */
HLSL2X_API const char* hlsl2x_result_stage(const hlsl2x_result* result);
/* JSON; NULL unless a compile succeeded. */
HLSL2X_API const char* hlsl2x_result_reflection(const hlsl2x_result* result);
/* The files read, the source first; NULL past the last. */
HLSL2X_API const char* hlsl2x_result_dependency(const hlsl2x_result* result, size_t index);
HLSL2X_API void hlsl2x_result_destroy(hlsl2x_result* result);

#ifdef __cplusplus
}
#endif

#endif
