/* Stands in for the kernel's headers: just enough for its VideoCore IV shader validator to compile in user space. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef uint32_t u32;

/* The first complaint about the program in hand. Later ones only say where it arose. */
extern char complaint[200];
#define DRM_DEBUG(...) (complaint[0] ? 0 : snprintf(complaint, sizeof complaint, __VA_ARGS__))
#define WARN_ON_ONCE(condition) (condition)

#define kcalloc(count, size, flags) calloc(count, size)
#define krealloc(old, size, flags) realloc(old, size)
#define krealloc_array(old, count, size, flags) realloc(old, (count) * (size))
#define kfree free
#define max(a, b) ((a) > (b) ? (a) : (b))

/* A bit set that spends a whole word on each bit. */
#define BITS_TO_LONGS(bits) (bits)
#define set_bit(bit, set) ((set)[bit] = 1)
#define test_bit(bit, set) ((set)[bit])

struct vc4_dev {
  bool is_vc5;
};
#define to_vc4_dev(device) (device)

struct drm_gem_dma_object {
  struct {
    struct vc4_dev *dev;
    size_t size;
  } base;
  void *vaddr;
};

struct vc4_texture_sample_info {
  u32 p_offset[4];
  bool is_direct;
};

struct vc4_validated_shader_info {
  u32 uniforms_size, uniforms_src_size, num_texture_samples, num_uniform_addr_offsets;
  struct vc4_texture_sample_info *texture_samples;
  u32 *uniform_addr_offsets;
  bool is_threaded;
};
