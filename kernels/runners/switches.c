/* Linked into each binary of a program that has switches. docs/switches.md describes them.
 * FPMATRIX_SWITCHES names a file of 32-bit words: a counter, and then the state of each switch. */
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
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

/* Replaces a switch's indirect jump, which can halve the speed of a loop, with a direct jump or a
 * no-op, if the system lets code be written to. The jump ends where the code for `off` begins. */
static void make_direct(const struct slot* slot, char** writable_until) {
  static const unsigned char no_operation[] = {0x66, 0x0f, 0x1f, 0x44, 0, 0};
  unsigned char direct[] = {0x90, 0xe9, 0, 0, 0, 0};
  const uintptr_t page = 4096;
  char* end = slot->code[off];
  char* first_page = (char*)((uintptr_t)(end - sizeof direct) & ~(page - 1));
  char* last_page = (char*)((uintptr_t)(end - 1) & ~(page - 1));
  const int32_t distance = (int32_t)((char*)slot->target - end);
  if (first_page != last_page || last_page + page != *writable_until) {
    const int rights = PROT_READ | PROT_WRITE | PROT_EXEC;
    if (mprotect(first_page, last_page + page - first_page, rights) != 0) return;
    *writable_until = last_page + page;
  }
  memcpy(direct + 2, &distance, sizeof distance);
  memcpy(end - sizeof direct, distance == 0 ? no_operation : direct, sizeof direct);
}

/* The mapping is shared, so a probe's marks reach the file however the program ends. */
__attribute__((constructor(101))) static void set_switches(void) {
  const char* path = getenv("FPMATRIX_SWITCHES");
  const int file = path != NULL ? open(path, O_RDWR) : -1;
  void* words = mmap(NULL, lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  struct slot* slot;
  char* writable_until = NULL;
  if (words == MAP_FAILED) abort();
  close(file);
  fpm_switches = words;
  for (slot = __start_fpm_slots; slot < __stop_fpm_slots; ++slot) {
    const unsigned state = fpm_switches[1 + slot->id];
    slot->target = slot->code[state < probing ? state : probing];
    if (state < probing) make_direct(slot, &writable_until);
  }
}
