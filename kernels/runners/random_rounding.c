/* Linked into each binary of a program whose roundings are perturbed. FPMATRIX_ROUNDING is a seed,
 * "up" or "down"; with 0 nothing is perturbed. docs/significance.md describes the method. */
#include <stdlib.h>
#include <string.h>

#define PRIVATE __attribute__((visibility("hidden"), used))

enum { unchanged, nearest, down, up, other_way, table_count };

/* What to add to the second byte of MXCSR, or of the x87 control word, for each table and each
 * value of that byte. While these are zero, as before the constructor has run, the mode stays as it
 * is. */
PRIVATE unsigned char fpm_sse_changes[table_count][256];
PRIVATE unsigned char fpm_x87_changes[table_count][256];
PRIVATE unsigned char fpm_tables[256]; /* The table to use for each random byte. */
PRIVATE unsigned char fpm_usual_table;
PRIVATE unsigned char fpm_other_table;
PRIVATE unsigned char fpm_lane_offsets[256 + 16]; /* 0 or 64: which result a lane takes. */
PRIVATE unsigned fpm_key;
PRIVATE __thread unsigned fpm_state __attribute__((tls_model("initial-exec")));

/* The routines keep every register and flag, so they draw random bytes with crc32 and use tables.
 */
__asm__(
    ".macro fpm_begin name\n"
    "  .text; .globl \\name; .hidden \\name; .p2align 4; \\name: pushq %rax; pushq %rcx\n"
    ".endm\n"
    ".macro fpm_end\n"
    "  popq %rcx; popq %rax; ret\n"
    ".endm\n"
    ".macro fpm_draw\n"
    "  movq fpm_state@gottpoff(%rip), %rcx; movl %fs:(%rcx), %eax; crc32l fpm_key(%rip), %eax\n"
    "  movl %eax, %fs:(%rcx); movzbl %al, %eax\n"
    ".endm\n"
    ".macro fpm_draw_table\n"
    "  fpm_draw; leaq fpm_tables(%rip), %rcx; movzbl (%rcx,%rax), %eax\n"
    ".endm\n"
    /* Applies the table whose number is in eax. */
    ".macro fpm_apply store, load, changes\n"
    "  \\store -8(%rsp); movb %al, %ah; movb -7(%rsp), %al; leaq \\changes(%rip), %rcx\n"
    "  movzbl (%rcx,%rax), %ecx; leal (%rcx,%rax), %eax; movzbl -8(%rsp), %ecx; movb %al, %ch\n"
    "  movl %ecx, -8(%rsp); \\load -8(%rsp); fpm_end\n"
    ".endm\n"
    /* Takes each lane of the vector at the caller's rsp from there, or from 64 bytes further. */
    ".macro fpm_mix lane, bytes, move, value\n"
    "  fpm_begin fpm_mix_\\lane\\()_\\bytes; fpm_draw\n"
    "  leaq fpm_lane_offsets(%rip), %rcx; leaq (%rcx,%rax), %rcx\n"
    "  .irp k, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
    "  .if \\k * \\lane < \\bytes\n"
    "  movzbl \\k(%rcx), %eax; \\move 24+\\k*\\lane(%rsp,%rax), \\value\n"
    "  \\move \\value, 24+\\k*\\lane(%rsp)\n"
    "  .endif\n"
    "  .endr\n"
    "  fpm_end\n"
    ".endm\n"
    "fpm_begin fpm_round_randomly; fpm_draw_table\n"
    "fpm_apply stmxcsr, ldmxcsr, fpm_sse_changes\n"
    "fpm_begin fpm_round_other_way; movzbl fpm_other_table(%rip), %eax\n"
    "fpm_apply stmxcsr, ldmxcsr, fpm_sse_changes\n"
    "fpm_begin fpm_round_as_usual; movzbl fpm_usual_table(%rip), %eax\n"
    "fpm_apply stmxcsr, ldmxcsr, fpm_sse_changes\n"
    "fpm_begin fpm_x87_randomly; fpm_draw_table\n"
    "fpm_apply fnstcw, fldcw, fpm_x87_changes\n"
    "fpm_begin fpm_x87_as_usual; movzbl fpm_usual_table(%rip), %eax\n"
    "fpm_apply fnstcw, fldcw, fpm_x87_changes\n"
    ".irp bytes, 16, 32, 64\n"
    "fpm_mix 4, \\bytes, movl, %eax\n"
    "fpm_mix 8, \\bytes, movq, %rax\n"
    ".endr\n");

static unsigned scrambled(unsigned x) {
  x = (x ^ (x >> 16)) * 0x7feb352dU;
  x = (x ^ (x >> 15)) * 0x846ca68bU;
  return x ^ (x >> 16);
}

/* Moves each result of a maths routine by one ULP, or leaves it. A result whose last bits are all
 * zero is taken to be exact. */
PRIVATE void fpm_move_last_bits(char* results, int lane_bytes, int lanes) {
  for (; fpm_usual_table != unchanged && lanes > 0; --lanes, results += lane_bytes) {
    unsigned low_bits;
    memcpy(&low_bits, results, sizeof low_bits);
    fpm_state = scrambled(fpm_state + fpm_key);
    if ((low_bits & (lane_bytes == 4 ? 0xff : 0xffff)) != 0 && low_bits != ~0U)
      low_bits += fpm_state % 3 - 1;
    memcpy(results, &low_bits, sizeof low_bits);
  }
}

static unsigned char change_of_mode(int table, int byte, int shift) {
  const int mode = table == other_way ? (byte >> shift & 3) ^ 3 : table - nearest;
  return (unsigned char)(((byte & ~(3 << shift)) | mode << shift) - byte);
}

__attribute__((constructor(101))) static void choose_roundings(void) {
  const char* choice = getenv("FPMATRIX_ROUNDING");
  int table;
  unsigned k;
  if (choice == NULL || choice[0] == '0') return;
  for (table = nearest; table < table_count; ++table) {
    for (k = 0; k < 256; ++k) {
      fpm_sse_changes[table][k] = change_of_mode(table, k, 5);
      fpm_x87_changes[table][k] = change_of_mode(table, k, 2);
    }
  }
  fpm_key = scrambled(atoi(choice) + 1);
  for (k = 0; k < 256; ++k) {
    /* Exactly half of the entries are upward, or long sums would drift. */
    const int is_up = (scrambled(fpm_key + k % 128) & 1) == k / 128;
    fpm_tables[k] = choice[0] == 'u' || (choice[0] != 'd' && is_up) ? up : down;
  }
  for (k = 0; k < sizeof fpm_lane_offsets; ++k) fpm_lane_offsets[k] = scrambled(fpm_key - k) & 64;
  fpm_usual_table = nearest;
  fpm_other_table = atoi(choice) == 0 ? unchanged : other_way;
}
