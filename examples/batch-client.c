/* How a driver in C uses Tepui, through the library in the folder `c` of @tepui/cli. This program compiles the files
 * that it is given, each by itself, and prints the size of each one's code.
 *
 *   c=node_modules/@tepui/cli/c
 *   cc -I $c -o batch-client batch-client.c $c/tepui.c -ljansson -lresolv -pthread
 *   ./batch-client node_modules/.bin/tepui histogram.comp
 */
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <tepui.h>
#include <unistd.h>

static bool compile_file(tepui_compiler *compiler, const char *path, const json_t *options) {
  struct stat status;
  int file = open(path, O_RDONLY);
  void *bytes = fstat(file, &status) ? MAP_FAILED : mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
  if (bytes == MAP_FAILED) fprintf(stderr, "%s: cannot be read\n", path);
  close(file);
  if (bytes == MAP_FAILED) return false;

  tepui_source source = {.name = path, .bytes = bytes, .size = status.st_size};
  tepui_result result = tepui_compile(compiler, &source, 1, options);
  if (result.status == TEPUI_OK) printf("%s: %zu bytes of code\n", path, result.shaders[0].code_size);
  else fprintf(stderr, "%s\n", result.message);
  tepui_release(&result);
  munmap(bytes, status.st_size);
  return result.status == TEPUI_OK;
}

int main(int argc, char **argv) {
  if (argc < 3) {
    fprintf(stderr, "usage: %s TEPUI FILE...\n", argv[0]);
    return 2;
  }
  tepui_compiler *compiler = tepui_open((const char *[]){argv[1], "compile", "--batch", NULL});
  if (!compiler) {
    perror(argv[1]);
    return 2;
  }
  json_t *options = json_pack("{s:s, s:{s:b}}", "target", "rdna3", "targetOptions", "robustBufferAccess", true);
  int failures = 0;
  for (int i = 2; i < argc; i++) failures += !compile_file(compiler, argv[i], options);
  json_decref(options);
  tepui_close(compiler);
  return failures > 0;
}
