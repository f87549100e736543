/* Tepui for a driver in C or C++. The compiler is a child process, `tepui compile --batch`, which this library starts,
 * keeps warm, and starts again if it dies.
 *
 * Compile tepui.c with the driver, and link with -ljansson -lresolv -pthread.
 */
#ifndef TEPUI_H
#define TEPUI_H

#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tepui_compiler tepui_compiler;

/* These two are laid out as VkSpecializationMapEntry and VkSpecializationInfo are. */
typedef struct tepui_map_entry {
  uint32_t constant_id;
  uint32_t offset;
  size_t size;
} tepui_map_entry;

typedef struct tepui_specialization {
  uint32_t entry_count;
  const tepui_map_entry *entries;
  size_t data_size;
  const void *data;
} tepui_specialization;

/* One stage of a program. Only the first three fields are required: leave the others zero. */
typedef struct tepui_source {
  const char *name;  /* What diagnostics call it, in UTF-8. Its extension gives a GLSL source's stage. */
  const void *bytes; /* SPIR-V, GLSL or NIR text. */
  size_t size;
  const char *stage; /* Such as "vertex". */
  const char *entry_point;
  const tepui_specialization *specialization;
  uint32_t subgroup_size;
  bool full_subgroups;
} tepui_source;

typedef enum tepui_status {
  TEPUI_OK,
  TEPUI_ERROR,       /* A fault in the sources or the options. */
  TEPUI_BAD_REQUEST, /* A request that the compiler could not read. */
  TEPUI_BUG,         /* A fault of the compiler's. */
  TEPUI_UNAVAILABLE, /* The compiler could not be started, or died twice on this request, or memory ran out here. */
} tepui_status;

typedef struct tepui_shader {
  const char *stage;
  uint8_t *code;
  size_t code_size;
  const json_t *launch; /* NULL for a target that has none. */
  const json_t *statistics;
} tepui_shader;

/* All that it points to lives until tepui_release(). */
typedef struct tepui_result {
  tepui_status status;
  const char *message; /* Unless the status is TEPUI_OK. */
  size_t shader_count;
  tepui_shader *shaders;
  json_t *answer; /* The whole answer, with "reflection" and "diagnostics". NULL if the compiler gave none. */
} tepui_result;

/* Starts the compiler. `command` is its argument list, which ends in NULL, and is copied: for instance
 * {"tepui", "compile", "--batch", NULL}. Returns NULL and sets errno if it cannot be started. */
tepui_compiler *tepui_open(const char *const command[]);

/* Compiles and links one program. `options` is NULL, or an object with the other fields of a request, such as "target"
 * and "targetOptions". Several threads may share a compiler, and then take turns. */
tepui_result tepui_compile(tepui_compiler *compiler, const tepui_source *sources, size_t count, const json_t *options);

void tepui_release(tepui_result *result);

/* Ends the compiler, and waits for it. */
void tepui_close(tepui_compiler *compiler);

#ifdef __cplusplus
}
#endif

#endif
