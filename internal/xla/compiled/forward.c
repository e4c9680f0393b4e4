#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "_cgo_export.h"

// Every PJRT function takes one structure, which opens with its own size, and returns an error or NULL.
typedef void *(*Function)(void *arguments);

typedef struct {
  size_t size;
  void *extension;
  struct { size_t size; void *extension; int major, minor; } version;
  Function functions[];
} Table;

enum { DESTROY_ERROR = 0, COMPILE = 20, DESTROY_EXECUTABLE = 40, SERIALISE = 49, GET_EXECUTABLE = 51, LOAD = 56 };

typedef struct { size_t size; void *extension, *object; } Destroy;

static const Table *plugin;

static int succeeds(int function, void *arguments) {
  Destroy error = {sizeof error, NULL, plugin->functions[function](arguments)};
  if (error.object) plugin->functions[DESTROY_ERROR](&error);
  return !error.object;
}

void *forward_plugin(const char *path) {
  void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
  const Table *(*get_table)(void) = library ? dlsym(library, "GetPjrtApi") : NULL;
  if (!get_table || !(plugin = get_table()) || plugin->version.major != 0) return NULL;
  Table *copy = malloc(plugin->size);
  if (!copy) return NULL;
  memcpy(copy, plugin, plugin->size);
  copy->functions[COMPILE] = (Function)compileThroughStore;
  return copy;
}

void *compile_afresh(CompileRequest *request) { return plugin->functions[COMPILE](request); }

int load_program(CompileRequest *request, const void *bytes, size_t size) {
  struct {
    size_t size;
    void *extension, *client;
    const void *bytes;
    size_t bytes_size;
    void *executable, *options;
    size_t options_size;
  } load = {sizeof load, NULL, request->client, bytes, size};
  if (!succeeds(LOAD, &load)) return 0;
  request->executable = load.executable;
  return 1;
}

void *serialise_program(CompileRequest *request, size_t *size) {
  struct { size_t size; void *extension, *loaded, *executable; } get = {sizeof get, NULL, request->executable};
  if (!succeeds(GET_EXECUTABLE, &get)) return NULL;
  struct {
    size_t size;
    void *extension, *executable, *bytes;
    size_t bytes_size;
    void *owner;
    void (*release)(void *owner);
  } serialise = {sizeof serialise, NULL, get.executable};
  void *copy = NULL;
  if (succeeds(SERIALISE, &serialise)) {
    *size = serialise.bytes_size;
    if ((copy = malloc(*size))) memcpy(copy, serialise.bytes, *size);
    serialise.release(serialise.owner);
  }
  Destroy destroy = {sizeof destroy, NULL, get.executable};
  succeeds(DESTROY_EXECUTABLE, &destroy);
  return copy;
}
