# shellcheck shell=bash
# Sourced by dependencies.sh. Where apt-get cannot be used, it installs from conda-forge in .conda.

conda_program() {
  local name
  for name in micromamba "${MAMBA_EXE:-}" mamba conda "${CONDA_EXE:-}"; do
    type -P "$name" && return 0
  done
  return 1
}

# Makes the checks and the build use what is in .conda.
use_conda_folder() {
  [[ -d .conda/bin ]] || return 0
  [[ $PATH == "$PWD/.conda/bin:"* ]] || export PATH="$PWD/.conda/bin:$PATH"
  if [[ -x .conda/bin/g++ ]]; then
    export CXX="$PWD/.conda/bin/g++" CMAKE_PREFIX_PATH="$PWD/.conda"
  fi
}

# Prints conda-forge's names for these Debian packages.
conda_packages() {
  local package
  for package; do
    case $package in
      # Its C++ libraries need its compiler, which does not see the system's libraries.
      g++ | libmpfr-dev | nlohmann-json3-dev | libcli11-dev | libfmt-dev | libpcre2-dev | libxxhash-dev)
        printf '%s\n' gxx binutils mpfr nlohmann_json cli11 fmt pcre2 xxhash hdf5 libnetcdf ;;
      cmake) echo 'cmake>=3.25' ;;
      ninja-build) echo ninja ;;
      binutils) echo binutils ;;
      python3 | python3-venv) echo 'python>=3.11' ;;
      clang) echo clangxx ;;
      libclang-dev) printf '%s\n' clang libclang13 ;;
    esac
  done | sort -u
}

conda_install() {
  local packages action=create
  mapfile -t packages < <(conda_packages "$@")
  ((${#packages[@]})) || return 0
  echo "Installing from conda-forge in .conda: ${packages[*]}"
  [[ ! -d .conda/conda-meta ]] || action=install
  "$(conda_program)" "$action" -y -q -p "$PWD/.conda" --override-channels -c conda-forge \
    "${packages[@]}" || return 1
  # CMake would keep the compiler of an earlier attempt.
  [[ " ${packages[*]} " != *" gxx "* ]] || rm -f build/release/CMakeCache.txt
}
