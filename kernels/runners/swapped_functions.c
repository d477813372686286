/* A library that is preloaded in order to send some functions to another library. It is compiled
 * with a header that defines three lists: FUNCTIONS(F), with F(index, library, name) for each, and
 * VARIABLES(V), with V(name, value) for each variable that those libraries are to see as they
 * load. A value of 0 unsets it. LOADING holds the flags for dlopen. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>

#ifdef __aarch64__
#define JUMP_THROUGH(pointer) "adrp x16, " pointer "; ldr x16, [x16, :lo12:" pointer "]; br x16"
#else
#define JUMP_THROUGH(pointer) "jmp *" pointer "(%rip)"
#endif

#define JUMP(index, library, name)                                                            \
  __attribute__((visibility("hidden"))) void* fpm_target_##index;                             \
  __asm__(".pushsection .text; .p2align 2; .globl " name "; .type " name ", @function; " name \
          ": " JUMP_THROUGH("fpm_target_" #index) "; .popsection");
FUNCTIONS(JUMP)

static void set_variable(const char* name, const char* value) {
  value != NULL ? setenv(name, value, 1) : unsetenv(name);
}

__attribute__((constructor)) static void find_targets(void) {
#define SET(name, value)   \
  *saved++ = getenv(name); \
  set_variable(name, value);
#define FIND(index, library, name) fpm_target_##index = dlsym(dlopen(library, LOADING), name);
#define RESTORE(name, value) set_variable(name, *saved++);
#define COUNT(name, value) +1
  const char* values[1 VARIABLES(COUNT)];
  const char** saved = values;
  VARIABLES(SET)
  FUNCTIONS(FIND)
  saved = values;
  VARIABLES(RESTORE)
}
