#pragma once

/* Lets heat spread along a rod of `cells`, whose two ends are held as they are. */
void spread(double* heat, int cells, int steps);
