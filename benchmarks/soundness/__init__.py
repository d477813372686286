"""A campaign that checks the claims of `fpmatrix explain` on programs with planted causes."""
