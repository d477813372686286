#ifndef ROUND_H
#define ROUND_H

static inline double nearest(double x)
{
    const double magic = 6755399441055744.0;
    return (x + magic) - magic;
}

#endif
