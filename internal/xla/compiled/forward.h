// The few parts of PJRT's C interface that the store needs. PJRT only ever appends to its
// structures and to its table of functions, so these places are fixed.
#include <stddef.h>

typedef struct {
  size_t size;
  void *extension;
  char *code;
  size_t code_size;
} Program;

typedef struct {
  size_t size;
  void *extension;
  void *client;
  Program *program;
  char *options;
  size_t options_size;
  void *executable;  // the answer
} CompileRequest;

// forward_plugin opens a plugin and returns a copy of its table in which compiling
// calls compileThroughStore. It returns NULL if the library is no plugin.
void *forward_plugin(const char *path);

// compile_afresh answers a request with the plugin's compiler, and returns its error or NULL.
void *compile_afresh(CompileRequest *request);

// load_program answers a request with a serialised program, and returns whether it could.
int load_program(CompileRequest *request, const void *bytes, size_t size);

// serialise_program returns the answered request's program, which the caller frees, or NULL.
void *serialise_program(CompileRequest *request, size_t *size);
