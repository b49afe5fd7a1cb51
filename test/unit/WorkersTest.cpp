#include "gpulint/Support/WorkerPool.h"

#include <gtest/gtest.h>

#include <csignal>
#include <map>
#include <sys/resource.h>
#include <sys/wait.h>

namespace gpulint {
namespace {

using Task = std::function<std::string()>;

std::vector<std::string> runTasks(const std::vector<Task> &tasks, const WorkerLimits &limits = {}) {
  std::vector<std::size_t> indices;
  for (std::size_t index = 0; index < tasks.size(); ++index)
    indices.push_back(index);
  std::vector<std::string> responses(tasks.size());
  llvm::cantFail(runInWorkers(
      indices, limits, [&](std::size_t index) { return tasks[index](); },
      [&](std::size_t index, llvm::Expected<std::string> response) {
        responses[index] = response ? *response : llvm::toString(response.takeError());
      }));
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1) << "a worker process was not reaped";
  return responses;
}

std::string returnOk() {
  return "ok";
}

std::size_t recurse(std::size_t depth) {
  std::array<volatile char, 1024> frame{};
  return depth == 0 ? 0 : recurse(depth - 1) + 1 + frame[depth % frame.size()];
}

TEST(Workers, WorkerStatePersistsBetweenTasks) {
  int count = 0;
  const Task incrementCount = [&] { return std::to_string(++count); };
  EXPECT_EQ(runTasks({incrementCount, incrementCount, incrementCount}),
            (std::vector<std::string>{"1", "2", "3"}));
  EXPECT_EQ(count, 0);
}

TEST(Workers, TransfersEmptyAndLargeResults) {
  const std::string large(3 << 20, 'x');
  EXPECT_TRUE(runTasks({[] { return ""; }, [&] { return large; }}, {.jobs = 2}) ==
              (std::vector<std::string>{"", large}));
}

TEST(Workers, StackSupportsDeepRecursion) {
  EXPECT_EQ(runTasks({[] { return std::to_string(recurse(50000)); }})[0], "50000");
}

TEST(Workers, CrashFailsOnlyOneTask) {
  const Task crash = [] {
    const rlimit noCore{};
    setrlimit(RLIMIT_CORE, &noCore);
    std::signal(SIGSEGV, SIG_DFL);
    return std::to_string(std::raise(SIGSEGV));
  };
  const auto responses = runTasks({returnOk, crash, returnOk});
  EXPECT_EQ(responses[0] + responses[2], "okok");
  EXPECT_TRUE(responses[1].starts_with("the worker crashed (Segmentation fault)")) << responses[1];
}

TEST(Workers, OutOfMemoryFailsOnlyOneTask) {
  const auto responses = runTasks({[] { return std::string(1ULL << 60, 'x'); }, returnOk});
  EXPECT_TRUE(responses[0].starts_with("the worker ran out of memory")) << responses[0];
  EXPECT_EQ(responses[1], "ok");
}

TEST(Workers, TimeoutKillsWorker) {
  const Task blockForever = [] { return std::to_string(pause()); };
  const auto responses = runTasks({blockForever}, {.timeout = std::chrono::milliseconds(50)});
  EXPECT_TRUE(responses[0].starts_with("timed out after 0.05 s")) << responses[0];
}

} // namespace
} // namespace gpulint
