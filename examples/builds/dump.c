/* Writes the modules that are built into it to files. */
#include <stdint.h>
#include <stdio.h>

#include "count.h"
#include "scale.h"
#include "white.h"

static int save(const char *name, const uint32_t *words, size_t size) {
  FILE *file = fopen(name, "wb");
  return file && fwrite(words, size, 1, file) == 1 && fclose(file) == 0;
}

int main(void) {
  return !(save("count.comp.spv", count, sizeof count) && save("scale.comp.spv", scale, sizeof scale) &&
           save("white.frag.spv", white, sizeof white));
}
