#include <stdio.h>

static int to_ticks(double seconds)
{
    double ticks = seconds * 1e6;
    return (int)ticks;
}

int main(int argc, char **argv)
{
    (void)argv;
    printf("short wait %d\n", to_ticks(0.5 * argc));
    printf("long wait is %s\n", to_ticks(86400.0) < 0 ? "negative" : "positive");
    return 0;
}
