/* See tepui.h. A request is one line of JSON to the child's standard input, and its answer one line from its output. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "tepui.h"

#include <errno.h>
#include <pthread.h>
#include <resolv.h> /* b64_ntop and b64_pton */
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct tepui_compiler {
  char **command;
  pthread_mutex_t lock;
  pid_t child;
  /* A socket to both standard streams of the child, or NULL if there is no child. Unlike a pipe, a socket can be written
   * without raising SIGPIPE, which would end the application along with the compiler. */
  FILE *connection;
};

/* The child process */

/* Returns 0, or an error number. */
static int spawn_on(tepui_compiler *compiler, int socket) {
  posix_spawn_file_actions_t actions;
  int error = posix_spawn_file_actions_init(&actions);
  if (error) return error;
  error = posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
  if (!error) error = posix_spawn_file_actions_adddup2(&actions, socket, STDOUT_FILENO);
  if (!error) error = posix_spawnp(&compiler->child, compiler->command[0], &actions, NULL, compiler->command, environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

static bool start(tepui_compiler *compiler) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) return false;
  FILE *connection = fdopen(ends[0], "r");
  int error = connection ? spawn_on(compiler, ends[1]) : errno;
  close(ends[1]);
  if (!error) compiler->connection = connection;
  else if (connection) fclose(connection);
  else close(ends[0]);
  errno = error;
  return !error;
}

/* The child ends when its input does. `shutdown` tells it even if a fork of the application still holds the socket. */
static void stop(tepui_compiler *compiler) {
  if (!compiler->connection) return;
  shutdown(fileno(compiler->connection), SHUT_RDWR);
  fclose(compiler->connection);
  compiler->connection = NULL;
  while (waitpid(compiler->child, NULL, 0) < 0 && errno == EINTR) continue;
}

static bool send_text(FILE *connection, const char *text) {
  for (size_t left = strlen(text); left > 0;) {
    ssize_t sent = send(fileno(connection), text, left, MSG_NOSIGNAL);
    if (sent < 0 && errno == EINTR) continue;
    if (sent < 0) return false;
    text += sent;
    left -= (size_t)sent;
  }
  return true;
}

/* Reads one line for `json_load_callback`, and goes on when one of the application's signals interrupts it. */
static size_t read_line(void *buffer, size_t capacity, void *state) {
  FILE **connection = state;
  size_t length = 0;
  while (*connection && length < capacity) {
    int byte = getc_unlocked(*connection);
    if (byte == '\n') *connection = NULL;
    else if (byte != EOF) ((char *)buffer)[length++] = (char)byte;
    else if (ferror(*connection) && errno == EINTR) clearerr(*connection);
    else return (size_t)-1;
  }
  return length;
}

/* The child may have died at any time since the last request, so a request that gets no answer has a second try. */
static json_t *ask(tepui_compiler *compiler, const char *request) {
  json_t *answer = NULL;
  pthread_mutex_lock(&compiler->lock);
  for (int tries = 0; !answer && tries < 2 && (compiler->connection || start(compiler)); tries++) {
    FILE *connection = compiler->connection;
    if (send_text(connection, request) && send_text(connection, "\n"))
      answer = json_load_callback(read_line, &connection, JSON_ALLOW_NUL, NULL);
    if (!answer) stop(compiler);
  }
  pthread_mutex_unlock(&compiler->lock);
  return answer;
}

tepui_compiler *tepui_open(const char *const command[]) {
  tepui_compiler *compiler = calloc(1, sizeof *compiler);
  if (!compiler) return NULL;
  pthread_mutex_init(&compiler->lock, NULL);
  size_t count = 0;
  while (command[count]) count++;
  bool copied = (compiler->command = calloc(count + 1, sizeof(char *))) != NULL;
  for (size_t i = 0; copied && i < count; i++) copied = (compiler->command[i] = strdup(command[i])) != NULL;
  if (copied && start(compiler)) return compiler;
  int error = errno;
  tepui_close(compiler);
  errno = error;
  return NULL;
}

void tepui_close(tepui_compiler *compiler) {
  if (!compiler) return;
  stop(compiler);
  for (char **argument = compiler->command; argument && *argument; argument++) free(*argument);
  free(compiler->command);
  pthread_mutex_destroy(&compiler->lock);
  free(compiler);
}

/* Requests. Jansson's functions that take a value fail when it is NULL, so one check covers all that went into it. */

static json_t *to_base64(const void *bytes, size_t size) {
  size_t capacity = (size + 2) / 3 * 4 + 1;
  char *text = malloc(capacity);
  json_t *string = text && b64_ntop(bytes, size, text, capacity) >= 0 ? json_string_nocheck(text) : NULL;
  free(text);
  return string;
}

/* Takes over both values, and returns the list, or NULL. */
static json_t *append(json_t *list, json_t *item) {
  if (json_array_append_new(list, item) == 0) return list;
  json_decref(list);
  return NULL;
}

static json_t *with_field(json_t *object, const char *name, json_t *value) {
  if (json_object_set_new(object, name, value) == 0) return object;
  json_decref(object);
  return NULL;
}

static json_t *describe_specialization(const tepui_specialization *given) {
  json_t *entries = json_array();
  for (uint32_t i = 0; i < given->entry_count; i++) {
    const tepui_map_entry *entry = &given->entries[i];
    json_int_t id = entry->constant_id, offset = entry->offset, size = (json_int_t)entry->size;
    entries = append(entries, json_pack("{s:I, s:I, s:I}", "constantID", id, "offset", offset, "size", size));
  }
  json_t *info = with_field(json_object(), "mapEntries", entries);
  return with_field(info, "base64", to_base64(given->data, given->data_size));
}

static json_t *describe_source(const tepui_source *given) {
  json_t *source = with_field(json_object(), "name", json_string(given->name));
  source = with_field(source, "base64", to_base64(given->bytes, given->size));
  if (given->stage) source = with_field(source, "stage", json_string(given->stage));
  if (given->entry_point) source = with_field(source, "entryPoint", json_string(given->entry_point));
  if (given->specialization)
    source = with_field(source, "specialization", describe_specialization(given->specialization));
  if (given->subgroup_size) source = with_field(source, "subgroupSize", json_integer(given->subgroup_size));
  if (given->full_subgroups) source = with_field(source, "fullSubgroups", json_true());
  return source;
}

static char *write_request(const tepui_source *sources, size_t count, const json_t *options) {
  json_t *list = json_array();
  for (size_t i = 0; i < count; i++) list = append(list, describe_source(&sources[i]));
  json_t *request = with_field(options ? json_deep_copy(options) : json_object(), "sources", list);
  char *text = json_dumps(request, JSON_COMPACT);
  json_decref(request);
  return text;
}

/* Answers */

static const char *text_field(const json_t *object, const char *name) {
  return json_string_value(json_object_get(object, name));
}

static tepui_status status_of(const json_t *answer) {
  static const char *const names[] = {[TEPUI_OK] = "ok", [TEPUI_ERROR] = "error", [TEPUI_BAD_REQUEST] = "bad-request"};
  const char *name = text_field(answer, "status");
  for (size_t status = 0; name && status < sizeof names / sizeof *names; status++)
    if (strcmp(name, names[status]) == 0) return (tepui_status)status;
  return TEPUI_BUG;
}

static bool read_shader(tepui_shader *shader, const json_t *described) {
  const char *base64 = text_field(described, "code");
  size_t capacity = base64 ? strlen(base64) / 4 * 3 + 1 : 0;
  shader->stage = text_field(described, "stage");
  shader->launch = json_object_get(described, "launch");
  shader->statistics = json_object_get(described, "statistics");
  shader->code = base64 ? malloc(capacity) : NULL;
  int size = shader->code ? b64_pton(base64, shader->code, capacity) : -1;
  shader->code_size = (size_t)size;
  return size >= 0;
}

static bool read_shaders(tepui_result *result) {
  const json_t *list = json_object_get(result->answer, "shaders");
  size_t count = json_array_size(list);
  if (count > 0 && !(result->shaders = calloc(count, sizeof(tepui_shader)))) return false;
  result->shader_count = count;
  for (size_t i = 0; i < count; i++)
    if (!read_shader(&result->shaders[i], json_array_get(list, i))) return false;
  return true;
}

static tepui_result failure(tepui_status status, const char *message) {
  return (tepui_result){.status = status, .message = message};
}

tepui_result tepui_compile(tepui_compiler *compiler, const tepui_source *sources, size_t count, const json_t *options) {
  char *request = write_request(sources, count, options);
  if (!request) return failure(TEPUI_BAD_REQUEST, "a name is missing or not UTF-8, or the options are no object");
  json_t *answer = ask(compiler, request);
  free(request);
  if (!answer) return failure(TEPUI_UNAVAILABLE, "the compiler gave no answer, even when it was started again");

  tepui_result result = {.status = status_of(answer), .message = text_field(answer, "message"), .answer = answer};
  if (read_shaders(&result)) return result;
  tepui_release(&result);
  return failure(TEPUI_UNAVAILABLE, "there is no memory for the code");
}

void tepui_release(tepui_result *result) {
  for (size_t i = 0; i < result->shader_count; i++) free(result->shaders[i].code);
  free(result->shaders);
  json_decref(result->answer);
  *result = failure(result->status, NULL);
}
