/* Linked into each binary of a program whose additions are observed or made exact. The rewritten
 * code calls fpm_sum after each addition. driver/intervene/sums/additions.hpp has the protocol.
 * That call keeps only the low part of each vector register, so it must not reach the C library. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { untouched = 10000, measured, compensated };
enum { is_single = 1, is_fused = 2, negates_first = 4, negates_last = 8, first_broadcast = 16 };
enum { slots = 1 << 16, sketch_size = 16 };

struct facts {
  uint64_t executions;
  uint64_t chained;
  double largest;
  uint64_t terms, sum_of_hashes;
  uint64_t results[sketch_size];
};

struct entry {
  uint32_t site;
  uint16_t lanes;
  uint16_t shape;
  char values[];
};

static const int32_t* plan; /* The number of sites, the seed, and a treatment for each site. */
static struct facts* facts;
static struct { double value, error; } recent[slots];

static uint64_t bits_of(double value) {
  union {
    double real;
    uint64_t bits;
  } both = {value};
  return both.bits;
}

static double power_of_two(int exponent) {
  union {
    uint64_t bits;
    double real;
  } both = {(uint64_t)(exponent + 1023) << 52};
  return both.real;
}

/* ptx_additions.cpp computes the same on the GPU. */
static uint32_t hash_of(double value) {
  uint32_t hash = ((uint32_t)bits_of(value) ^ (uint32_t)plan[1]) * 2654435761u;
  hash = (hash ^ (hash >> 15) ^ (uint32_t)(bits_of(value) >> 32)) * 2246822519u;
  return (hash ^ (hash >> 13)) * 3266489917u;
}

static void add_to_sketch(uint64_t* sketch, uint32_t hash) {
  uint64_t* largest = &sketch[hash % sketch_size];
  uint64_t seen = *largest;
  while (hash > seen && !__atomic_compare_exchange_n(largest, &seen, hash, 0, __ATOMIC_RELAXED,
                                                     __ATOMIC_RELAXED)) {
  }
}

/* Rounds to a multiple of 2^exponent. The value's own bits choose between the two neighbours, in
 * proportion to how near they are. */
static double on_grid(double value, int exponent, struct facts* site) {
  const double scaled = value * power_of_two(-exponent);
  if (!(__builtin_fabs(scaled) < 0x1p52)) return value;
  double below = (double)(int64_t)scaled;
  if (below > scaled) below -= 1;
  const uint32_t hash = hash_of(value);
  if (below != scaled) {
    __atomic_fetch_add(&site->terms, 1, __ATOMIC_RELAXED);
    __atomic_fetch_add(&site->sum_of_hashes, hash, __ATOMIC_RELAXED);
  }
  return (below + (scaled - below > hash * 0x1p-32)) * power_of_two(exponent);
}

/* Returns whether the value may be a partial sum, and adds its rounding error so far to `error`.
 * A partial sum is used once, so it is then forgotten. */
static int take_partial_sum(double value, double* error) {
  const uint32_t slot = hash_of(value) % slots;
  if (value == 0 || recent[slot].value != value) return value == 0;
  recent[slot].value = 0;
  *error += recent[slot].error;
  return 1;
}

static double rounded(double value, int shape) {
  return shape & is_single ? (float)value : value;
}

static double treated(const struct entry* entry, double x, double y, double result) {
  struct facts* site = &facts[entry->site];
  const int treatment = plan[2 + entry->site];
  double error = 0;
  if (treatment == measured) {
    ++site->executions;
    site->chained += take_partial_sum(x, &error) | take_partial_sum(y, &error);
  } else if (treatment != compensated) {
    result = rounded(on_grid(x, treatment, site) + on_grid(y, treatment, site), entry->shape);
    add_to_sketch(site->results, hash_of(result));
  } else if (result - result == 0) {
    const double sum = x + y;
    error = (x - (sum - (sum - x))) + (y - (sum - x));
    take_partial_sum(x, &error);
    take_partial_sum(y, &error);
    result = rounded(sum + error, entry->shape);
    error += sum - result;
  }
  if (treatment > untouched) {
    recent[hash_of(result) % slots].value = result;
    recent[hash_of(result) % slots].error = error;
  }
  if (__builtin_fabs(result) > site->largest && result - result == 0)
    site->largest = __builtin_fabs(result);
  return result;
}

/* Threads and processes start at random times, so that an order that is left open does vary. */
static void wait_once(void) {
  static __thread __attribute__((tls_model("initial-exec"))) char has_waited;
  if (has_waited) return;
  has_waited = 1;
  long time[2] = {0, (long)(hash_of((double)__builtin_ia32_rdtsc()) % 3000000)};
  long call = 35; /* nanosleep */
  __asm__ volatile("syscall" : "+a"(call) : "D"(time), "S"(0L) : "rcx", "r11", "memory");
}

__attribute__((visibility("hidden"), used)) void fpm_treat_sum(struct entry* entry) {
  if (plan == NULL) return;
  wait_once();
  if (plan[2 + entry->site] == untouched) return;
  const int shape = entry->shape;
  const int count = shape & is_fused ? 3 : 2;
  const int width = shape & is_single ? 4 : 8;
  for (int lane = 0; lane < entry->lanes; ++lane) {
    double values[4];
    char* field = entry->values;
    char* at = field;
    for (int k = 0; k <= count; ++k) {
      const int is_broadcast = k < count && (shape & (first_broadcast << k));
      at = field + (is_broadcast ? 0 : lane * width);
      values[k] = width == 4 ? *(float*)at : *(double*)at;
      field += ((is_broadcast ? 1 : entry->lanes) * width + 7) / 8 * 8;
    }
    const double x = count == 3 ? rounded(values[0] * values[1], shape) : values[0];
    const double y = values[count - 1];
    const double result = treated(entry, shape & negates_first ? -x : x,
                                  shape & negates_last ? -y : y, values[count]);
    if (width == 4) {
      *(float*)at = (float)result;
    } else {
      *(double*)at = result;
    }
  }
}

#define EACH_VECTOR(code) ".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n" code "\n.endr\n"

/* The entry is at the caller's rsp. */
__asm__(
    ".text; .globl fpm_sum; .hidden fpm_sum; .p2align 4\n"
    "fpm_sum:\n"
    "  pushq %rbp; movq %rsp, %rbp; pushq %rax; lahf; seto %al\n"
    "  .irp r,rax,rcx,rdx,rsi,rdi,r8,r9,r10,r11\n pushq %\\r\n .endr\n"
    "  subq $256, %rsp; andq $-16, %rsp\n" EACH_VECTOR("movaps %xmm\\n, 16*\\n(%rsp)")
    "  leaq 16(%rbp), %rdi; call fpm_treat_sum\n" EACH_VECTOR("movaps 16*\\n(%rsp), %xmm\\n")
    "  leaq -80(%rbp), %rsp\n"
    "  .irp r,r11,r10,r9,r8,rdi,rsi,rdx,rcx,rax\n popq %\\r\n .endr\n"
    "  addb $127, %al; sahf; popq %rax; popq %rbp; ret\n");

__attribute__((constructor(101))) static void open_plan(void) {
  const char* folder = getenv("FPMATRIX_SUMS");
  if (folder == NULL) return;
  char path[4096];
  snprintf(path, sizeof path, "%s/plan", folder);
  const int input = open(path, O_RDONLY | O_CLOEXEC);
  const int32_t* mapped = mmap(NULL, lseek(input, 0, SEEK_END), PROT_READ, MAP_PRIVATE, input, 0);
  snprintf(path, sizeof path, "%s/facts-XXXXXX", folder);
  const int output = mkostemp(path, O_CLOEXEC);
  if (mapped == MAP_FAILED || ftruncate(output, mapped[0] * sizeof *facts) != 0) abort();
  facts = mmap(NULL, mapped[0] * sizeof *facts, PROT_READ | PROT_WRITE, MAP_SHARED, output, 0);
  if (facts == MAP_FAILED) abort();
  plan = mapped;
  close(input);
  close(output);
}
