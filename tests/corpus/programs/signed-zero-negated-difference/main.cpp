#include <iostream>

struct Spring {
    double rest;
    double force(double length) const {
        return -(length - rest);
    }
};

int main() {
    volatile double rest = 1.5, length = 1.5;
    const Spring spring{rest};
    std::cout << "length " << length * 100 << " cm, force " << spring.force(length) << '\n';
}
