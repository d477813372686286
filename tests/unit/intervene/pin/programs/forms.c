/* The lines marked FP, and no others, can be pinned. */
#include <assert.h>
#include <complex.h>
#include <math.h>
#include <stdio.h>

#define SQUARE(x) ((x) * (x))
#define SUM a + b
#define SHOW(e) printf("%s = %a\n", #e, (double)(e))
#define FIELD(name, ...) record.name##_part += __VA_ARGS__
#define STEP 0.1
#define AXPY(y, x)        \
    do {                  \
        (y) += a * (x);   \
    } while (0)

static volatile double in[] = {0.1, 0.7, 49.0, 1e-310, 3e200};
static const double folded = 1.0 / 3 + 0.1 * 7;
static char sized[(int)(2.5 * 2)];
enum { LIMIT = (int)(1.5 * 2 + 1) };
static struct { double real_part; unsigned small : 5; } record = {1, 3};

static double next(void) { static int calls; return ++calls; }

int main(void)
{
    double a = in[0], b = in[1], n = in[2], tiny = in[3], huge = in[4];
    double row[3] = {a, b, n};
    static double kept = 2.0 * 3 + 1;
    register double fast = a;
    volatile float shared = 1;
    int i = 0;
    SHOW(a * b - b * a); /* FP */
    SHOW(SQUARE(a + b) - SQUARE(b)); /* FP */
    SHOW(SUM * n); /* FP */
    SHOW(n / 49 + STEP * M_PI); /* FP */
    SHOW((huge + a) - huge); /* FP */
    SHOW(tiny * a); /* FP */
    SHOW(next() - next() * next()); /* FP */
    SHOW(pow(next(), next())); /* FP */
    SHOW(cbrt(27.0)); /* FP */
    SHOW(sqrtf(a) + fabs(-b) + ldexp(a, 3) + frexp(n, &i)); /* FP */
    FIELD(real, a * b); /* FP */
    AXPY(row[1], n); /* FP */
    i = 0;
    row[i++] += a * n; /* FP */
    record.small *= 2.5; /* FP */
    fast -= b * b; /* FP */
    shared /= 3; /* FP */
    printf("%a\n", a++); /* FP */
    printf("%a\n", --b); /* FP */
    i += n / 49; /* FP */
    double spread = a * b /* FP */
                    + n * /* FP */
                          row[0];
    assert(spread * M_PI > 0); /* FP */
    if (tiny) puts("not zero"); /* FP */
    if (isnan(huge * huge * 0)) puts("not a number"); /* FP */
    printf("%d %d\n", !tiny, fpclassify(tiny)); /* FP */
    printf("%d\n", !!signbit(-(a - a))); /* FP */
    double complex z = huge + huge * I; /* FP */
    z /= conj(z); /* FP */
    printf("%a %a\n", creal(z), cabs(z)); /* FP */
    switch (i) {
    case (int)(2.0 * 4 + 1): return 1;
    }
    long double wide = spread / 3.1L; /* FP */
    printf("%a %a %a %a %La\n", record.real_part, row[0], row[1], fast, wide);
    printf("%a %u %d\n", shared, record.small, i); /* FP */
    printf("%a %a %d %d\n", folded, kept, (int)sizeof(a * b + sized[0]), LIMIT);
    printf("%s:%d\n", __FILE__, __LINE__);
    return-a > 0; /* FP */
}
