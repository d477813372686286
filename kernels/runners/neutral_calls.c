/* Functions that do nothing, which the linker's --wrap puts in place of a program's own calls. */

/* The program sees an errno that only it writes to. */
int* __wrap___errno_location(void) {
  static __thread int own_errno;
  return &own_errno;
}

void __wrap_perror(const char* text) {
  (void)text;
}

/* The rounding mode stays "to nearest". */
int __wrap_fesetround(int mode) {
  (void)mode;
  return 0;
}

void __wrap___ieee_arithmetic_MOD_ieee_set_rounding_mode(void) {}
