"""Small numerical methods, in a notation that programs.py writes as C, C++ or Fortran.

The reals are x, y, z, u, v and the arrays a and b. `s` is an input near 1, and `K` is a constant in
which a bug can be planted. {c} and {d} are drawn between 0.1 and 0.9, and {n} is a count. The
results are x and y.
"""

FILL = "for i {n}; a(i) = sin(s * i * {c}); b(i) = 1 / (i + {d} * s); end; "

ALGORITHMS = {
    "series": "for i {n}; x = x + K / (i * s + {c}); y = y + x * {d}; end",
    "equal-terms": "u = s * {c}; for i {n}; x = x + u * K; y = y + u / 3; end",
    "dot": FILL + "for i {n}; x = x + a(i) * b(i) * K; y = y + a(i) * a(i); end",
    "variance": FILL + "for i {n}; z = a(i) * K + 30; u = u + z; v = v + z * z; end; "
    "x = u / {n}; y = v / {n} - x * x",
    "heat": FILL
    + "for j 20; for i {n}; b(i) = a(i) + {d} * K / 2 * (a(i - 1) - 2 * a(i) + a(i + 1)); end; "
    "for i {n}; a(i) = b(i); end; end; x = a(3); for i {n}; y = y + a(i) * a(i); end",
    "oscillator": "x = s; u = {c} / 50; for i {n}; y = y - u * K * x; x = x + u * y; end",
    "orbit": "x = s; v = 1; for i {n}; z = x * x + y * y; z = K / (z * sqrt(z)) / 200; "
    "u = u - z * x; v = v - z * y; x = x + u / 200; y = y + v / 200; end",
    "near-root": "z = s + {c} / 10; x = (((z - 4 * K) * z + 6) * z - 4) * z + 1; y = z * z - {d}",
    "newton": "x = 9; z = 1; for i 60; if z > 0.0001; u = (x + s * K * {c} / x) / 2; "
    "z = x - u; x = u; y = y + 1; end; end",
    "logistic": "x = s * {c} / 2; for i 16; x = 3.7 * K * x * (1 - x); y = y + x; end",
    "relaxation": FILL
    + "for j 15; for i {n}; a(i) = (b(i) * K + a(i - 1) + a(i + 1)) / (2 + {d}); end; end; "
    "x = a(2); y = a({n})",
    "quadrature": "u = s / {n}; for i {n}; z = i * u; x = x + exp(-K * z * z) * u; "
    "y = y + cos(z * {c}) * u; end",
    "discount": "x = s; u = 1 + {c} * K / 1000; for i {n}; x = x / u; y = y + x; end",
    "determinant": "u = s * {c}; v = s * {d}; z = 3 * u + u / 1000; x = u * (3 * v) * K - v * z; "
    "y = u * v + K",
    "threshold": FILL
    + "for i {n}; z = a(i) * {c} + b(i); if z > {d} / 9; x = x + z * K; y = y + 1; end; end",
    "smoothing": FILL
    + "for i {n}; x = {c} * K * x + (1 - {c}) * a(i); y = y + (x - a(i)) * b(i); end",
}
