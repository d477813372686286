/* Replaces the device code of one CUDA object with the file that the environment variable VARIABLE
 * names. The object's call to __cudaRegisterFatBinary must be renamed to REGISTER. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

struct fatbin_wrapper {
  int magic;
  int version;
  const void* data;
  void* name;
};

void** __cudaRegisterFatBinary(void* wrapper);

__attribute__((visibility("hidden"))) void** REGISTER(void* original) {
  static struct fatbin_wrapper wrapper;
  const char* path = getenv(VARIABLE);
  const int file = path != NULL ? open(path, O_RDONLY) : -1;
  wrapper = *(struct fatbin_wrapper*)original;
  wrapper.data = mmap(NULL, lseek(file, 0, SEEK_END), PROT_READ, MAP_PRIVATE, file, 0);
  if (wrapper.data == MAP_FAILED) abort();
  close(file);
  return __cudaRegisterFatBinary(&wrapper);
}
