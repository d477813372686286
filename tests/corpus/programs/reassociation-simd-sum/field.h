enum { CELLS = 4096 };
void fill(double *u, int n);
double total(const double *u, int n);
