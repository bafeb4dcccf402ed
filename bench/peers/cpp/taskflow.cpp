// Builds a graph in Taskflow and runs it once, as `taskflow chain|wavefront SIZE SAMPLES`. Prints the
// median seconds, on the clock and of CPU time. Making the executor and freeing the graph are not timed.
#include <taskflow/taskflow.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <string>
#include <vector>

static double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

int main(int, char** words) {
  const bool isChain = std::string(words[1]) == "chain";
  const size_t side = std::stoul(words[2]), size = isChain ? side : side * side;
  tf::Executor executor;
  std::vector<double> seconds, cpuSeconds;
  for (int sample = 0; sample < std::stoi(words[3]); sample++) {
    // Each task marks a place of its own, since threads would contend for one counter.
    std::vector<char> ran(size);
    const auto start = std::chrono::steady_clock::now();
    const auto cpuStart = std::clock();
    tf::Taskflow flow;
    std::vector<tf::Task> tasks(size);
    for (size_t i = 0; i < size; i++) {
      tasks[i] = flow.emplace([mark = &ran[i]] { *mark = 1; });
      if (i >= side) tasks[i - side].precede(tasks[i]);
      if (i % side > 0) tasks[i - 1].precede(tasks[i]);
    }
    executor.run(flow).wait();
    cpuSeconds.push_back(double(std::clock() - cpuStart) / CLOCKS_PER_SEC);
    seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    if (size_t(std::count(ran.begin(), ran.end(), 1)) != size) return 1;
  }
  std::printf("{\"seconds\": %g, \"cpuSeconds\": %g}\n", median(seconds), median(cpuSeconds));
}
