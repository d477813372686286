#pragma once

#include <numeric>
#include <random>

#include "driver/numerics/order/tree.hpp"

namespace fpmatrix::order {

using Nodes = std::vector<int>;

inline Nodes every(int step, int first, int end) {
  Nodes terms;
  for (int term = first; term < end; term += step) terms.push_back(term);
  return terms;
}

inline int in_turn(Tree& tree, const Nodes& nodes) {
  return std::accumulate(nodes.begin() + 1, nodes.end(), nodes[0], [&](int sum, int next) {
    return tree.add({sum, next});
  });
}

/// Of a power of two of nodes.
inline int in_halves(Tree& tree, Nodes nodes) {
  for (std::size_t half = nodes.size() / 2; half > 0; half /= 2) {
    for (std::size_t k = 0; k < half; ++k) nodes[k] = tree.add({nodes[k], nodes[k + half]});
  }
  return nodes[0];
}

/// As a vectorised loop adds, with the remainder last.
inline Tree lane_tree(int terms, int lanes) {
  Tree tree{terms};
  const int whole = terms - terms % lanes;
  Nodes sums;
  for (int lane = 0; lane < lanes; ++lane) sums.push_back(in_turn(tree, every(lanes, lane, whole)));
  Nodes rest = every(1, whole, terms);
  rest.insert(rest.begin(), in_halves(tree, sums));
  const int root = in_turn(tree, rest);
  return canonical(tree, root);
}

/// As a tensor core adds.
inline Tree batch_tree(int terms, int batch) {
  Tree tree{terms};
  for (int first = 0; first < terms; first += batch) {
    Nodes addends = every(1, first, first + batch);
    if (first > 0) addends.push_back(tree.root());
    tree.add(addends);
  }
  return canonical(tree, tree.root());
}

/// From bushy to a shuffled chain. A sum has up to `widest` addends.
inline Tree random_tree(std::mt19937& random, int terms, std::size_t widest) {
  Tree tree{terms};
  Nodes open = every(1, 0, terms);
  const auto chaining = random() % 11;
  while (open.size() > 1) {
    const bool continues = random() % 10 < chaining;
    std::shuffle(open.begin(), open.end() - (continues ? 1 : 0), random);
    const std::size_t count = std::min<std::size_t>(open.size(), 2 + random() % (widest - 1));
    const int sum = tree.add({open.end() - static_cast<long>(count), open.end()});
    open.resize(open.size() - count);
    open.push_back(sum);
  }
  return canonical(tree, open[0]);
}

}  // namespace fpmatrix::order
