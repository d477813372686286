# Finds the libraries that the build needs, and names all that are missing in one message.
find_package(Threads REQUIRED)

set(missing "")
foreach(package CLI11 fmt nlohmann_json)
  find_package(${package} QUIET)
  if(NOT ${package}_FOUND)
    list(APPEND missing ${package})
  endif()
endforeach()

macro(fpmatrix_find name library header)
  find_library(${name}_LIBRARY ${library})
  find_path(${name}_INCLUDE_DIR ${header})
  if(NOT ${name}_LIBRARY OR NOT ${name}_INCLUDE_DIR)
    list(APPEND missing ${name})
  endif()
endmacro()
fpmatrix_find(MPFR mpfr mpfr.h)
fpmatrix_find(PCRE2 pcre2-8 pcre2.h)
fpmatrix_find(XXHASH xxhash xxhash.h)

if(missing)
  list(JOIN missing ", " missing)
  message(FATAL_ERROR "fpmatrix cannot be built without these libraries: ${missing}.
On Debian or Ubuntu, run
  sudo apt install libcli11-dev libfmt-dev nlohmann-json3-dev libmpfr-dev libpcre2-dev libxxhash-dev
Without root, build with the compiler and the libraries of this environment:
  conda create -n fpmatrix-build -c conda-forge gxx cli11 fmt nlohmann_json mpfr pcre2 xxhash
  conda activate fpmatrix-build
In a checkout, scripts/study does either for you.")
endif()
