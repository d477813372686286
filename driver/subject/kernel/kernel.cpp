#include "driver/subject/kernel/kernel.hpp"

#include <fstream>

#include "support/error.hpp"

namespace fpmatrix::kernel {
namespace {

template <class Record>
std::vector<Record> read_records(const fs::path& path, std::size_t offset, std::size_t count) {
  std::vector<Record> records(count);
  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(offset));
  file.read(reinterpret_cast<char*>(records.data()), count * sizeof(Record));
  if (!file) throw Error("cannot read {}; delete its folder and run again", path.string());
  return records;
}

}  // namespace

std::vector<host_ref::ExactElement> Case::exact() const {
  return read_records<host_ref::ExactElement>(reference_file, 0, shape.output_count());
}

host_ref::ItemReads Case::reads(std::size_t item) const {
  const std::size_t offset =
      shape.output_count() * sizeof(host_ref::ExactElement) + item * sizeof(host_ref::ItemReads);
  return read_records<host_ref::ItemReads>(reference_file, offset, 1).front();
}

const Strings& distribution_names() {
  static const Strings names = {"uniform", "wide", "cancelling", "special", "tiny"};
  return names;
}

}  // namespace fpmatrix::kernel
