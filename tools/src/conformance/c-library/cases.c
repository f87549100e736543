/* The cases of the suite `c-library`. Usage: cases NAME COMMAND... */
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <tepui.h>

static const char *const *command;

static const char shader[] = "#version 450\n"
                             "#extension GL_ARB_gpu_shader_int64 : require\n"
                             "layout(local_size_x = 1) in;\n"
                             "layout(constant_id = 7) const uint64_t k = 0ul;\n"
                             "layout(binding = 0) buffer B { uint64_t x; };\n"
                             "void main() { x = k; }\n";

/* Compiles to NIR text, in which the constant's value can be read. */
static void compile_with(tepui_compiler *compiler, uint64_t value) {
  const uint64_t data[] = {0, value};
  const tepui_map_entry entry = {7, 8, 8};
  const tepui_specialization specialization = {1, &entry, sizeof data, data};
  const tepui_source source = {"k", shader, strlen(shader), "compute", "main", &specialization, 64, false};
  json_t *options = json_pack("{s:s}", "stopAt", "nir");
  tepui_result result = tepui_compile(compiler, &source, 1, options);
  assert(result.status == TEPUI_OK && result.shader_count == 1 && strcmp(result.shaders[0].stage, "compute") == 0);
  char digits[19];
  snprintf(digits, sizeof digits, "0x%016llx", (unsigned long long)value);
  assert(memmem(result.shaders[0].code, result.shaders[0].code_size, digits, 18));
  assert(json_object_get(result.answer, "reflection"));
  tepui_release(&result);
  json_decref(options);
}

static void *compile_ten(void *compiler) {
  for (uint64_t i = 0; i < 10; i++) compile_with(compiler, 0xf000000000000000 | (uintptr_t)&i << 4 | i);
  return NULL;
}

static void threads(void) {
  tepui_compiler *compiler = tepui_open(command);
  pthread_t other;
  pthread_create(&other, NULL, compile_ten, compiler);
  compile_ten(compiler);
  pthread_join(other, NULL);
  tepui_close(compiler);
  assert(wait(NULL) < 0 && errno == ECHILD);
}

static void restart(void) {
  /* The shell writes down the process id, which the compiler then takes over. */
  const char *script = "echo $$ > pid; exec \"$@\"";
  tepui_compiler *compiler =
      tepui_open((const char *[]){"sh", "-c", script, "sh", command[0], command[1], command[2], command[3], NULL});
  compile_with(compiler, 0xfedcba9876543211);
  FILE *file = fopen("pid", "r");
  int pid;
  assert(fscanf(file, "%d", &pid) == 1 && kill(pid, SIGKILL) == 0);
  fclose(file);
  siginfo_t ended;
  waitid(P_PID, (id_t)pid, &ended, WEXITED | WNOWAIT);
  compile_with(compiler, 0xfedcba9876543213);
  tepui_close(compiler);
}

static tepui_status status_with(tepui_compiler *compiler, const char *name, const char *option) {
  json_t *options = json_pack("{s:b}", option, true);
  tepui_result result = tepui_compile(compiler, &(tepui_source){.name = name, .bytes = "x", .size = 1}, 1, options);
  assert(result.message && result.shader_count == 0);
  tepui_release(&result);
  json_decref(options);
  return result.status;
}

static void failures(void) {
  assert(!tepui_open((const char *[]){"./absent", NULL}) && errno == ENOENT);
  tepui_compiler *mute = tepui_open((const char *[]){"true", NULL});
  assert(status_with(mute, "a.frag", "validate") == TEPUI_UNAVAILABLE);
  tepui_close(mute);

  tepui_compiler *compiler = tepui_open(command);
  assert(status_with(compiler, "a.frag", "validate") == TEPUI_ERROR);
  assert(status_with(compiler, "a.frag", "valdate") == TEPUI_BAD_REQUEST);
  assert(status_with(compiler, "\xff.frag", "validate") == TEPUI_BAD_REQUEST);
  tepui_close(compiler);
}

int main(int argc, const char *const *argv) {
  assert(argc == 6);
  command = argv + 2;
  if (strcmp(argv[1], "threads") == 0) threads();
  else if (strcmp(argv[1], "restart") == 0) restart();
  else if (strcmp(argv[1], "failures") == 0) failures();
  else return 2;
  return 0;
}
