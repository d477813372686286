/* Linked into each binary of a program that has switches. docs/switches.md describes them.
 * FPMATRIX_SWITCHES names a file of 32-bit words: a counter, and then the state of each switch. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define PRIVATE __attribute__((visibility("hidden")))

enum { off, on, probing };

/* The rewritten assembly has one of these for each switch, and jumps to its `target`. */
struct slot {
  void* target;
  void* code[3];
  unsigned long id;
};
extern struct slot __start_fpm_slots[] PRIVATE __attribute__((weak));
extern struct slot __stop_fpm_slots[] PRIVATE __attribute__((weak));

PRIVATE unsigned* fpm_switches;

PRIVATE int fpm_is_on(int id) {
  return fpm_switches != NULL && fpm_switches[1 + id] == on;
}

/* The mapping is shared, so a probe's marks reach the file however the program ends. */
__attribute__((constructor(101))) static void set_switches(void) {
  const char* path = getenv("FPMATRIX_SWITCHES");
  const int file = path != NULL ? open(path, O_RDWR) : -1;
  void* words = mmap(NULL, lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  struct slot* slot;
  if (words == MAP_FAILED) abort();
  close(file);
  fpm_switches = words;
  for (slot = __start_fpm_slots; slot < __stop_fpm_slots; ++slot) {
    const unsigned state = fpm_switches[1 + slot->id];
    slot->target = slot->code[state < probing ? state : probing];
  }
}
