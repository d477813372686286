#include <math.h>
#include <stdio.h>

static volatile float squared[6] = {1.0f, 2.0f, 4.0f, 7.0f, 11.5f, 30.25f};

int main(void)
{
    for (int i = 0; i < 6; i++) {
        float r2 = squared[i];
        float softened = r2 + 0.5f;
        float inverse = 1.0f / sqrtf(r2);
        printf("%g: %.9g\n", softened, inverse);
    }
    return 0;
}
