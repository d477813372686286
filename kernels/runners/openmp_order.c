/* Tells ThreadSanitizer how gcc's OpenMP library orders threads, which it cannot see by itself.
 * Each function here takes the place of the library's, and calls it. */
#define _GNU_SOURCE
#include <dlfcn.h>

void __tsan_acquire(void* lock);
void __tsan_release(void* lock);

typedef long Word;
typedef Word (*Function)(Word, Word, Word, Word, Word, Word, Word, Word);

#define PARAMETERS Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h
#define CALL(name) ((Function)dlsym(RTLD_NEXT, #name))(a, b, c, d, e, f, g, h)

static char barrier, critical_section;

struct region {
  void (*body)(void*);
  void* data;
  char start, end;
};

static void run_region(void* argument) {
  struct region* region = argument;
  __tsan_acquire(&region->start);
  region->body(region->data);
  __tsan_release(&region->end);
}

#define REGION(name)                                             \
  void name(PARAMETERS) {                                        \
    struct region region = {(void (*)(void*))a, (void*)b, 0, 0}; \
    a = (Word)run_region;                                        \
    b = (Word)&region;                                           \
    __tsan_release(&region.start);                               \
    CALL(name);                                                  \
    __tsan_acquire(&region.end);                                 \
  }

#define ORDERING(name, lock)        \
  Word name(PARAMETERS) {           \
    __tsan_release(lock);           \
    const Word result = CALL(name); \
    __tsan_acquire(lock);           \
    return result;                  \
  }

#define LOCK(start, end, lock) \
  void start(PARAMETERS) {     \
    CALL(start);               \
    __tsan_acquire(lock);      \
  }                            \
  void end(PARAMETERS) {       \
    __tsan_release(lock);      \
    CALL(end);                 \
  }

REGION(GOMP_parallel)
REGION(GOMP_parallel_sections)
REGION(GOMP_parallel_loop_dynamic)
REGION(GOMP_parallel_loop_guided)
REGION(GOMP_parallel_loop_runtime)
REGION(GOMP_parallel_loop_nonmonotonic_dynamic)
REGION(GOMP_parallel_loop_nonmonotonic_guided)
REGION(GOMP_parallel_loop_maybe_nonmonotonic_runtime)
ORDERING(GOMP_barrier, &barrier)
ORDERING(GOMP_loop_end, &barrier)
ORDERING(GOMP_sections_end, &barrier)
ORDERING(GOMP_single_copy_start, &barrier)
ORDERING(GOMP_single_copy_end, &barrier)
LOCK(GOMP_critical_start, GOMP_critical_end, &critical_section)
LOCK(GOMP_atomic_start, GOMP_atomic_end, &critical_section)
LOCK(GOMP_ordered_start, GOMP_ordered_end, &critical_section)
LOCK(GOMP_critical_name_start, GOMP_critical_name_end, (void*)a)
LOCK(omp_set_lock, omp_unset_lock, (void*)a)
LOCK(omp_set_lock_, omp_unset_lock_, (void*)a)
