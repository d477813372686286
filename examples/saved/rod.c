// Heat spreads along a rod. The program prints a log, and saves the temperatures in rod.npy. With
// -DNETCDF and -lnetcdf, it saves them in rod.nc too. Its argument is the number of cells.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#ifdef NETCDF
#include <netcdf.h>
#endif

static void save(const double *u, int cells) {
  char header[118];
  snprintf(header, sizeof header, "{'descr': '<f8', 'fortran_order': False, 'shape': (%d,)}", cells);
  FILE *file = fopen("rod.npy", "wb");
  fwrite("\x93NUMPY\x01\x00\x76\x00", 1, 10, file);
  fprintf(file, "%-117s\n", header);
  fwrite(u, sizeof *u, cells, file);
  fclose(file);
#ifdef NETCDF
  int id, x, variable;
  nc_create("rod.nc", NC_NETCDF4, &id);
  nc_def_dim(id, "x", cells, &x);
  nc_def_var(id, "temperature", NC_DOUBLE, 1, &x, &variable);
  nc_put_att_text(id, variable, "units", 1, "K");
  nc_put_var_double(id, variable, u);
  nc_close(id);
#endif
}

int main(int argc, char **argv) {
  const int cells = argc > 1 ? atoi(argv[1]) : 49;
  double *u = malloc(cells * sizeof *u);
  for (int i = 0; i < cells; ++i) u[i] = i / 49.0;
  for (int step = 1; step <= 3; ++step) {
    for (int i = 1; i + 1 < cells; ++i) u[i] += 0.25 * (u[i - 1] - 2 * u[i] + u[i + 1]);
    printf("step %d: cell 5 is at %.17g K\n", step, u[5]);
  }
  printf("took %ld ticks\n", (long)clock());
  save(u, cells);
  free(u);
  return 0;
}
