# shellcheck shell=bash
# Sourced by study and test. `ensure GROUP...` finds what those groups lack, and installs it.

source scripts/conda.sh

has() { command -v "$1" >/dev/null; }
has_header() { echo "#include <$1>" | c++ -std=c++20 -E -x c++ - >/dev/null 2>&1; }
has_library() { [[ $(PATH="$PATH:/sbin" ldconfig -p) == *"$1"* ]]; }
has_file() { compgen -G "$1" >/dev/null; }
has_cmake() { has cmake && printf '3.25\n%s\n' "$(cmake --version | grep -om1 '[0-9][0-9.]*')" | sort -CV; }
has_compiler() { has g++ && { [[ -n ${CXX:-} ]] || (($(g++ -dumpversion | cut -d. -f1) >= 11)); }; }
has_libclang() { has_file "/usr/lib/llvm-*/lib/libclang.so" || has_file ".conda/lib/libclang.so.*"; }
links_32_bit() { echo 'int main() {}' | g++ -m32 -x c++ - -o /dev/null 2>/dev/null; }

# GROUP, whether work can go on without it, the Debian package, and the test for it.
system_packages() {
  cat <<'TABLE'
study required g++                 has_compiler
study required cmake               has_cmake
study required ninja-build         has ninja
study required binutils            has objdump
study required libmpfr-dev         has_header mpfr.h
study required nlohmann-json3-dev  has_header nlohmann/json_fwd.hpp
study required libcli11-dev        has_header CLI/Version.hpp
study required libfmt-dev          has_header fmt/core.h
study required libpcre2-dev        has_file /usr/include/pcre2.h || has pcre2-config
study required libxxhash-dev       has_header xxhash.h
study required python3             python3 -c "import sys; sys.exit(sys.version_info < (3, 11))"
study optional python3-venv        python3 -c "import ensurepip"
study optional clang               has clang++ || has_file "/usr/bin/clang++-*"
study optional g++-multilib        links_32_bit
study optional libclang-dev        has_libclang
study optional libclang-rt-dev     has_file "/usr/lib/llvm-*/lib/clang/*/lib/linux/libclang_rt.msan-x86_64.a"
study optional libhdf5-dev         has_header hdf5.h || has_file /usr/include/hdf5/serial/hdf5.h
study optional libnetcdf-dev       has_header netcdf.h
test  required libgtest-dev        has_header gtest/gtest-message.h
test  required libgmock-dev        has_header gmock/internal/gmock-port.h
test  required patch               has patch
test  required make                has make
test  required git                 has git
test  required libeigen3-dev       has_file /usr/include/eigen3/Eigen/Dense
test  required dpkg-dev            has dpkg-shlibdeps
test  required file                has file
test  required groff-base          has groff
test  required zsh                 has zsh
test  required ccache              has ccache
libs  optional gfortran            has gfortran
libs  optional libopenblas0        has_library libopenblas.so.0
libs  optional pocl-opencl-icd     has_file "/etc/OpenCL/vendors/pocl.icd"
libs  optional libclblast1         has_library libclblast.so.1
libs  optional qemu-user           has qemu-aarch64
libs  optional binutils-aarch64-linux-gnu   has aarch64-linux-gnu-ld
libs  optional libstdc++-12-dev-arm64-cross has_file "/usr/lib/gcc-cross/aarch64-linux-gnu/*/libstdc++.a"
test  required python3-dev         has_file "/usr/include/python3*/Python.h"
test  optional mpich               has mpiexec
test  optional libmpich-dev        has mpicc
test  optional libc++-dev          has_file "/usr/lib/llvm-*/lib/libc++.so"
test  optional libc++abi-dev       has_file "/usr/lib/llvm-*/lib/libc++abi.so"
test  optional slurmctld           has_file /usr/sbin/slurmctld
test  optional slurmd              has_file /usr/sbin/slurmd
test  optional slurm-client        has sbatch
test  optional munge               has_file /usr/sbin/munged
test  optional iproute2            has ip || has_file /usr/sbin/ip
test  optional chromium            has chromium || [[ $ID != debian ]]
test  optional fonts-dejavu-core   has_file "/usr/share/fonts/*/dejavu*"
lint  required clang-format-14     has clang-format-14
lint  required clang-tidy          has clang-tidy
lint  required libbenchmark-dev    has_header benchmark/benchmark.h
lint  required git                 has git
TABLE
}

# GROUP, the module that shows it is there, and what to ask pip for.
python_packages() {
  cat <<'TABLE'
study matplotlib        matplotlib>=3.6
study jinja2            jinja2>=3
study pygments          pygments>=2.14
test  pytest            pytest>=7
test  jsonschema        jsonschema>=4.18
test  setuptools        setuptools
test  scikit_build_core scikit-build-core>=1.0
test  numpy             numpy
test  h5py              h5py
test  netCDF4           netCDF4
test  playwright        playwright
lint  ruff              ruff==0.17.8
lint  mypy              mypy==2.5.0
lint  pygments-stubs    types-Pygments
TABLE
}

apt_install() {
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

may_be_root() { ((EUID == 0)) || { has sudo && [[ " $(id -Gn) " =~ \ (sudo|admin|wheel)\  ]]; }; }

# Sets the caller's `missing` and `required` to the Debian packages that these groups lack.
find_missing() {
  local group need package check
  missing=() required=()
  while read -r group need package check; do
    if [[ " $* " != *" $group "* ]] || eval "$check" </dev/null 2>/dev/null; then continue; fi
    missing+=("$package")
    [[ $need == optional ]] || required+=("$package")
  done < <(system_packages)
}

ensure_system() {
  local missing required ID='' VERSION_ID=''
  [[ ! -r /etc/os-release ]] || eval "$(grep -E '^(ID|VERSION_ID)=' /etc/os-release)"
  use_conda_folder
  find_missing "$@"
  ((${#missing[@]})) || return 0

  echo "Missing system packages: ${missing[*]}" >&2
  if [[ "$ID $VERSION_ID" =~ ^(debian 12|ubuntu 24.04)$ ]] && { may_be_root || ! conda_program >/dev/null; }; then
    echo "Installing them with apt-get." >&2
    apt_install "${missing[@]}" >&2 && return 0
  fi
  if conda_program >/dev/null && conda_install "${missing[@]}" >&2; then
    use_conda_folder
    find_missing "$@"
    ((${#missing[@]})) || return 0
  fi
  if ((${#required[@]})); then
    echo "Install these, or your system's equivalents, and run again: ${required[*]}" >&2
    conda_program >/dev/null || echo "Without root, put micromamba or conda on PATH, and run again." >&2
    exit 2
  fi
  echo "Going on without ${missing[*]}; \`fpmatrix doctor\` shows what that leaves out." >&2
}

# Prints what the interpreter $1 lacks for the remaining arguments' groups.
missing_python() {
  local python=$1 group module package
  shift
  while read -r group module package; do
    [[ " $* " != *" $group "* ]] ||
      "$python" -c 'import importlib.util as u, sys; sys.exit(not u.find_spec(sys.argv[1]))' "$module" \
        2>/dev/null || echo "$package"
  done < <(python_packages)
}

needs_disassembler() {
  local nvcc
  nvcc=$(PATH="$PATH:${CUDA_HOME:-/usr/local/cuda}/bin" command -v nvcc) || return 1
  ! has nvdisasm && [[ ! -x $(dirname "$(readlink -f "$nvcc")")/nvdisasm ]] &&
    ! has_file ".venv/lib/*/site-packages/nvidia/*/bin/nvdisasm"
}

ensure_python() {
  local python=python3 missing
  [[ ! -e .venv/bin/python3 ]] || python=.venv/bin/python3
  [[ -n $(missing_python "$python" "$@") ]] || needs_disassembler || return 0

  # The system's packages stay visible, so that only what is missing is downloaded.
  [[ -x .venv/bin/pip ]] || python3 -m venv --system-site-packages .venv >&2 || true
  mapfile -t missing < <(missing_python .venv/bin/python3 "$@")
  if ((${#missing[@]})); then
    echo "Missing Python packages: ${missing[*]}. Installing them in .venv." >&2
    .venv/bin/python3 -m pip install -q "${missing[@]}" >&2 || {
      echo "Install those packages for python3, and run again." >&2
      exit 2
    }
  fi
  if needs_disassembler; then
    echo "The CUDA Toolkit here lacks nvdisasm. Installing NVIDIA's package of it in .venv." >&2
    .venv/bin/python3 -m pip install -q --retries 1 nvidia-cuda-nvdisasm >&2 ||
      echo "Going on without SASS." >&2
  fi
}

ensure() {
  ensure_system "$@"
  ensure_python "$@"
}
