/*
 * Gives QPU programs to Linux's validator. Standard input holds each as a 32-bit byte count and its bytes.
 * Standard output has a line of JSON for each, in which places in the uniform stream count words.
 */
#include "vc4_validate_shaders.c"

char complaint[200];

/* Later releases of Linux 6.1 also pass the program's offset in its buffer. */
typedef struct vc4_validated_shader_info *(*validator)(struct drm_gem_dma_object *, u32);

static void print_lookup(const struct vc4_texture_sample_info *lookup) {
  printf("{\"direct\":%s,\"words\":[", lookup->is_direct ? "true" : "false");
  for (int i = 0; i < 4 && lookup->p_offset[i] != ~0u; i++) printf("%s%u", i ? "," : "", lookup->p_offset[i] / 4);
  printf("]}");
}

static void print_verdict(const struct vc4_validated_shader_info *info) {
  printf("{\"threaded\":%s,\"uniformWords\":%u", info->is_threaded ? "true" : "false", info->uniforms_size / 4);
  printf(",\"streamAddresses\":[");
  for (u32 i = 0; i < info->num_uniform_addr_offsets; i++) printf("%s%u", i ? "," : "", info->uniform_addr_offsets[i]);
  printf("],\"lookups\":[");
  for (u32 i = 0; i < info->num_texture_samples; i++) {
    if (i) putchar(',');
    print_lookup(&info->texture_samples[i]);
  }
  puts("]}");
}

int main(void) {
  struct vc4_dev device = {0};
  for (u32 size; fread(&size, sizeof size, 1, stdin) == 1;) {
    struct drm_gem_dma_object code = {{&device, size}, malloc(size)};
    if (fread(code.vaddr, 1, size, stdin) != size) return 1;
    complaint[0] = 0;
    struct vc4_validated_shader_info *info = ((validator)vc4_validate_shader)(&code, 0);
    if (info) print_verdict(info);
    else printf("{\"refusal\":\"%.*s\"}\n", (int)strcspn(complaint, "\n"), complaint);
    free(code.vaddr);
  }
  return 0;
}
