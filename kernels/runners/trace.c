/* Linked into each binary of a traced program. It writes the entries of the first thread to the
 * pipe that FPMATRIX_TRACE names. driver/numerics/trace/records.hpp describes the entries. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

struct buffer {
  char* next; /* It is null in a thread that is not traced. */
  char* limit;
  char* start;
  long pipe;
  long process;
};

/* The executable and its shared libraries use one buffer, because this symbol is exported. */
__attribute__((weak, visibility("default"),
               tls_model("initial-exec"))) __thread struct buffer fpm_trace_buffer;

/* fpm_trace appends the entry at its caller's rsp, and keeps every register and flag. fpm_flush
 * therefore makes its system calls itself. It drops what a forked process has recorded, and ends
 * the program if the reader has gone. */
__asm__(
    ".text; .globl fpm_trace; .hidden fpm_trace; .p2align 4\n"
    "fpm_trace:\n"
    "  pushq %rax; pushq %rcx; pushq %rsi; pushq %rdi; lahf; seto %al\n"
    "  movq fpm_trace_buffer@gottpoff(%rip), %rsi; movq %fs:(%rsi), %rdi\n"
    "  testq %rdi, %rdi; jz 2f\n"
    "  movl 44(%rsp), %ecx; addq %rcx, %fs:(%rsi)\n"
    "1: movq 32(%rsp,%rcx), %rsi; movq %rsi, -8(%rdi,%rcx); subq $8, %rcx; jnz 1b\n"
    "  movq fpm_trace_buffer@gottpoff(%rip), %rsi; cmpq %fs:8(%rsi), %rdi; jb 2f\n"
    "  call fpm_flush\n"
    "2: addb $127, %al; sahf; popq %rdi; popq %rsi; popq %rcx; popq %rax; ret\n"
    ".globl fpm_flush; .hidden fpm_flush\n"
    "fpm_flush:\n"
    "  pushq %rax; pushq %rdx; pushq %r8; pushq %r11\n"
    "  movq fpm_trace_buffer@gottpoff(%rip), %r8; movq %fs:16(%r8), %rsi; movq %fs:24(%r8), %rdi\n"
    "  movq %fs:(%r8), %rdx; subq %rsi, %rdx; movq %rsi, %fs:(%r8)\n"
    "  movl $39, %eax; syscall; cmpq %fs:32(%r8), %rax; jne 2f\n" /* getpid */
    "1: movl $1, %eax; syscall; cmpq $-4, %rax; je 1b\n"          /* write, again after EINTR */
    "  testq %rax, %rax; js 3f; addq %rax, %rsi; subq %rax, %rdx; jnz 1b\n"
    "2: popq %r11; popq %r8; popq %rdx; popq %rax; ret\n"
    "3: movl $231, %eax; movl $1, %edi; syscall\n"); /* exit_group */

__attribute__((visibility("hidden"))) void fpm_flush(void);

/* Entries that come later are written one by one. */
__attribute__((destructor)) static void write_the_rest(void) {
  fpm_trace_buffer.limit = fpm_trace_buffer.start;
  fpm_flush();
}

static void write_and_die(int number) {
  write_the_rest();
  signal(number, SIG_DFL);
  raise(number);
}

__attribute__((constructor(101))) static void open_trace(void) {
  enum { limit = 1 << 16, longest_entry = 512, pipe_bytes = 1 << 20 };
  static char entries[limit + 2 * longest_entry];
  const char* path = getenv("FPMATRIX_TRACE");
  const long file = path != NULL ? syscall(SYS_open, path, O_WRONLY | O_NONBLOCK | O_CLOEXEC) : -1;
  /* Of several processes, only the one that removes the pipe's name is traced. */
  if (file < 0 || syscall(SYS_unlink, path) != 0) return;
  fcntl(file, F_SETFL, 0);
  fcntl(file, F_SETPIPE_SZ, pipe_bytes);
  fpm_trace_buffer.next = fpm_trace_buffer.start = entries;
  fpm_trace_buffer.limit = entries + limit;
  fpm_trace_buffer.pipe = file;
  fpm_trace_buffer.process = getpid();
  signal(SIGABRT, write_and_die);
  signal(SIGSEGV, write_and_die);
  signal(SIGFPE, write_and_die);
}
