// Reads the processor's floating-point modes. It needs no library.
#pragma once

namespace fpmatrix::runner {

/// The modes as x86 encodes them, without the exception flags. AArch64's FPCR is translated into
/// the MXCSR that acts alike, and both words are zero if the FPCR is as a process starts.
struct Modes {
  unsigned mxcsr = 0;
  unsigned short x87 = 0;
};

inline constexpr Modes usual_modes{0x1f80, 0x37f};

inline Modes read_modes() {
  Modes modes;
#if defined(__x86_64__) || defined(__i386__)
  asm volatile("stmxcsr %0\n\tfnstcw %1" : "=m"(modes.mxcsr), "=m"(modes.x87));
  modes.mxcsr &= ~0x3fU;
#elif defined(__aarch64__)
  unsigned long fpcr = 0;
  asm volatile("mrs %0, fpcr" : "=r"(fpcr));
  if (fpcr != 0) modes = usual_modes;
  if ((fpcr & 1UL << 22) != 0) modes.mxcsr |= 0x4000;  // Upward. With the next, toward zero.
  if ((fpcr & 1UL << 23) != 0) modes.mxcsr |= 0x2000;  // Downward.
  if ((fpcr & 1UL << 24) != 0) modes.mxcsr |= 0x8040;  // Subnormal operands and results are zero.
#endif
  return modes;
}

}  // namespace fpmatrix::runner
