// Runs tasks in child processes, so that a crash, timeout or out-of-memory error fails one task.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

#include <chrono>
#include <string>
#include <vector>

namespace gpulint {

struct WorkerLimits {
  unsigned jobs = 1;
  std::chrono::duration<double> timeout{300}; ///< Per task; zero disables the timeout.
};

/// Forks up to `limits.jobs` workers and starts `tasks` in order. A worker inherits the caller's
/// memory, calls `runTask` on a very large stack, and keeps its state between tasks. `onTaskDone`
/// runs in the caller, with the task's result or an error that says how the worker terminated.
/// `findMoreTasks` runs once in the caller, after the first tasks start, and returns further tasks.
///
/// No worker outlives the call or the process. Returns an error if interrupted, or if no worker can
/// be started.
llvm::Error
runInWorkers(llvm::ArrayRef<std::size_t> tasks, const WorkerLimits &limits,
             llvm::function_ref<std::string(std::size_t task)> runTask,
             llvm::function_ref<void(std::size_t task, llvm::Expected<std::string>)> onTaskDone,
             llvm::function_ref<std::vector<std::size_t>()> findMoreTasks = nullptr);

} // namespace gpulint
