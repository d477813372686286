// Saves the values that a user's source lines compute in one build, and substitutes them in
// another. FPM_MODES has a letter for each line: s saves its values, t replaces them with the saved
// ones, and - does nothing. The values are stored in the folder FPM_FOLDER.
#include <cstdio>

#ifndef FPM_MODES
#define FPM_MODES ""
#define FPM_FOLDER "."
#endif

namespace {

struct LineValues {
  std::FILE* file;
  bool differs;
};

LineValues values_of_line[sizeof FPM_MODES];

std::FILE* open_for_line(int id, const char* ending, const char* mode) {
  char path[sizeof FPM_FOLDER + 32];
  std::snprintf(path, sizeof path, "%s/%d%s", FPM_FOLDER, id, ending);
  return std::fopen(path, mode);
}

}  // namespace

extern "C" void fpm_exchange_bytes(int id, void* bytes, unsigned long count) {
  if (FPM_MODES[id] == '-') return;
  const bool saves = FPM_MODES[id] == 's';
  LineValues& line = values_of_line[id];
  if (line.file == nullptr) line.file = open_for_line(id, "", saves ? "wb" : "rb");
  if (line.file == nullptr) return;
  if (saves) {
    std::fwrite(bytes, 1, count, line.file);
    return;
  }
  for (auto* byte = static_cast<unsigned char*>(bytes); count-- > 0; ++byte) {
    const int saved = std::getc(line.file);
    if (saved == EOF || saved == *byte) continue;
    *byte = static_cast<unsigned char>(saved);
    std::FILE* mark = line.differs ? nullptr : open_for_line(id, ".differs", "w");
    if (mark != nullptr) std::fclose(mark);
    line.differs = true;
  }
}
