#include <alg/wedge.hpp>

float skew(float x, float y) {
    const alg::Pair<float> p{x, y};
    return alg::wedge(p, alg::doubled(p));
}
