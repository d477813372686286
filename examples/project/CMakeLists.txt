cmake_minimum_required(VERSION 3.25)
project(heat LANGUAGES C)

add_library(rod STATIC src/rod.c)
add_executable(heat src/main.c)
target_link_libraries(heat PRIVATE rod)

enable_testing()
find_package(fpmatrix QUIET)
if(fpmatrix_FOUND)
  fpmatrix_add(heat STUDY_OPTIONS --matrix quick ARGS 200)
endif()
