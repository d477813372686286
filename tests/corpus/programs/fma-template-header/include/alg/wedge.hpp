#pragma once

namespace alg {

template <class T>
struct Pair {
    T x, y;
};

template <class T>
T wedge(const Pair<T>& p, const Pair<T>& q) {
    return p.x * q.y - p.y * q.x;
}

template <class T>
Pair<T> doubled(const Pair<T>& p) {
    return {p.x + p.x, p.y + p.y};
}

}  // namespace alg
