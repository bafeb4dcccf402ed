// A graph as it is built. graphs.cpp makes these, and executables.cpp runs them.
#pragma once
#include <optional>

#include "driver.h"

namespace stand_in {

struct Graph;

struct Condition : Object {
  static constexpr auto KIND = "conditional handle";
  Handle handle;
  bool hasNode = false;
  std::optional<unsigned> byDefault;
};

// It has work, or a child graph, or a condition and its body, or nothing.
struct Node {
  vector<size_t> dependencies;
  Work work;
  Address workspace = 0;
  shared_ptr<Graph> body;
  shared_ptr<Condition> condition;
  bool loops = false;
};

struct Graph : Object {
  static constexpr auto KIND = "graph";
  vector<Node> nodes;
  vector<shared_ptr<Condition>> conditions;
  std::weak_ptr<Object> executable;
};

}  // namespace stand_in
