/* How a driver in C uses Tepui: start `tepui compile --batch` once, then write a line of JSON for each shader and read
 * a line back. This program compiles the GLSL files that it is given, and prints the size of each one's code.
 *
 *   cc -o batch-client batch-client.c -ljansson
 *   ./batch-client node_modules/.bin/tepui histogram.comp
 */
#define _POSIX_C_SOURCE 200809L
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct compiler {
  FILE *requests, *answers;
};

static void die(const char *what) {
  perror(what);
  exit(1);
}

static struct compiler start_compiler(const char *tepui) {
  int requests[2], answers[2];
  if (pipe(requests) || pipe(answers)) die("pipe");
  pid_t child = fork();
  if (child < 0) die("fork");
  if (child == 0) {
    dup2(requests[0], STDIN_FILENO);
    dup2(answers[1], STDOUT_FILENO);
    close(requests[1]);
    close(answers[0]);
    execlp(tepui, tepui, "compile", "--batch", (char *)NULL);
    die(tepui);
  }
  close(requests[0]);
  close(answers[1]);
  return (struct compiler){fdopen(requests[1], "w"), fdopen(answers[0], "r")};
}

static char *read_text(const char *path) {
  FILE *file = fopen(path, "r");
  char *text = NULL;
  size_t capacity = 0;
  if (!file || getdelim(&text, &capacity, '\0', file) < 0) die(path);
  fclose(file);
  return text;
}

/* The answer, or NULL if the compiler has gone. */
static json_t *compile(struct compiler compiler, const char *path) {
  char *text = read_text(path);
  json_t *request = json_pack("{s:[{s:s, s:s}]}", "sources", "name", path, "text", text);
  free(text);
  if (!request) return json_pack("{s:s, s:s}", "status", "error", "message", "the file is not UTF-8");
  json_dumpf(request, compiler.requests, JSON_COMPACT);
  fputc('\n', compiler.requests);
  fflush(compiler.requests);
  json_decref(request);
  return json_loadf(compiler.answers, JSON_DISABLE_EOF_CHECK, NULL);
}

int main(int argc, char **argv) {
  if (argc < 3) {
    fprintf(stderr, "usage: %s TEPUI FILE...\n", argv[0]);
    return 2;
  }
  struct compiler compiler = start_compiler(argv[1]);
  int failures = 0;
  for (int i = 2; i < argc; i++) {
    json_t *answer = compile(compiler, argv[i]);
    const char *message = "the compiler has stopped";
    int size;
    if (json_unpack(answer, "{s:[{s:{s:i}}]}", "shaders", "statistics", "codeSize", &size) == 0) {
      printf("%s: %d bytes of code\n", argv[i], size);
    } else {
      json_unpack(answer, "{s:s}", "message", &message);
      fprintf(stderr, "%s\n", message);
      failures++;
    }
    json_decref(answer);
  }
  fclose(compiler.requests);
  wait(NULL);
  return failures > 0;
}
