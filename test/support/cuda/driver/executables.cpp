// Instantiates a graph as a list of steps, in which later nodes run as early as their edges allow.
#include <set>

#include "graph.h"

using namespace stand_in;

namespace {

// It does its work, or else goes to `target`: always, or if its condition is 0.
struct Step { Work work; Handle condition = 0; size_t target = 0; };

using Values = std::map<Handle, std::optional<unsigned>>;

struct Executable : Object {
  static constexpr auto KIND = "executable graph";
  vector<Step> steps;
  Values defaults;
  // Launches of one executable never overlap.
  shared_ptr<Mark> lastLaunch;
};

Values* runningValues = nullptr;

// Appends `last` and all that it depends on to `order`, but for those seen before.
void visit(const Graph& graph, size_t last, std::set<size_t>& seen, vector<size_t>& order) {
  vector<std::pair<size_t, bool>> stack = {{last, false}};
  while (!stack.empty()) {
    auto [index, expanded] = stack.back();
    stack.pop_back();
    if (expanded) order.push_back(index);
    if (!seen.insert(index).second) continue;
    stack.push_back({index, true});
    for (size_t dependency : graph.nodes[index].dependencies) stack.push_back({dependency, false});
  }
}

bool dependsOn(const Graph& graph, size_t later, size_t earlier) {
  std::set<size_t> open = {later};
  while (!open.empty() && *open.rbegin() > earlier) {
    auto& dependencies = graph.nodes[open.extract(*open.rbegin()).value()].dependencies;
    open.insert(dependencies.begin(), dependencies.end());
  }
  return open.contains(earlier);
}

// The workspaces that a graph uses. Two products that share one would race on a GPU.
std::map<Address, size_t> checkWorkspaces(const Graph& graph) {
  std::map<Address, size_t> lastUsers;
  for (size_t i = 0; i < graph.nodes.size(); i++) {
    const Node& node = graph.nodes[i];
    auto used = node.body ? checkWorkspaces(*node.body) : decltype(lastUsers)();
    if (node.workspace) used[node.workspace] = i;
    for (auto [workspace, _] : used) {
      bool ordered = !lastUsers.contains(workspace) || dependsOn(graph, i, lastUsers[workspace]);
      require(ordered, "two cuBLAS calls share a workspace, and no edges order them");
      lastUsers[workspace] = i;
    }
  }
  return lastUsers;
}

void flatten(const Graph& graph, Executable& executable) {
  for (auto& condition : graph.conditions) {
    require(condition->hasNode, "a conditional handle has no node");
    executable.defaults[condition->handle] = condition->byDefault;
  }
  std::set<size_t> seen;
  vector<size_t> order;
  for (size_t i = graph.nodes.size(); i-- > 0;) visit(graph, i, seen, order);
  auto& steps = executable.steps;
  for (size_t index : order) {
    const Node& node = graph.nodes[index];
    size_t start = steps.size();
    if (node.work) steps.push_back({node.work});
    if (node.condition) steps.push_back({.condition = node.condition->handle});
    if (node.body) flatten(*node.body, executable);
    if (node.loops) steps.push_back({.target = start});
    if (node.condition) steps[start].target = steps.size();
  }
}

// It pauses after each pass of a loop, so that other streams get their turn.
bool proceed(const vector<Step>& steps, size_t& next, Values& values) {
  while (next < steps.size()) {
    const Step& step = steps[next++];
    if (step.work) {
      runningValues = &values;
      step.work();
      runningValues = nullptr;
    } else if (step.condition) {
      auto value = values.at(step.condition);
      if (!value) fault("a condition has no default, and no kernel has set it");
      if (*value == 0) next = step.target;
    } else {
      next = step.target;
      return false;
    }
  }
  return true;
}

}  // namespace

void stand_in::setCondition(unsigned long long handle, unsigned value) {
  if (!runningValues || !runningValues->contains(handle)) fault("a kernel set a condition that its graph lacks");
  (*runningValues)[handle] = value;
}

extern "C" {

int cuGraphInstantiateWithFlags(Handle* handle, Handle graphHandle, uint64_t flags) {
  CALL({
    auto graph = get<Graph>(graphHandle);
    require(!graph->owner, "the graph is the body of a node");
    require(flags == 0, "flags are not supported");
    checkWorkspaces(*graph);
    auto executable = make_shared<Executable>();
    flatten(*graph, *executable);
    require(executable->defaults.empty() || graph->executable.expired(),
            "a graph with conditional nodes has one executable at a time", NOT_SUPPORTED);
    graph->executable = executable;
    *handle = add(executable);
  });
}

int cuGraphLaunch(Handle handle, Handle stream) {
  CALL({
    auto executable = get<Executable>(handle);
    Job job = [executable, next = size_t(0), values = executable->defaults]() mutable {
      return proceed(executable->steps, next, values);
    };
    executable->lastLaunch = enqueue(stream, job, executable->lastLaunch);
  });
}

int cuGraphExecDestroy(Handle executable) { CALL({ destroy<Executable>(executable); }); }
}
