// The parent sends a task index over a socket, and the worker replies with a length followed by
// that many bytes. End of file before a complete reply means that the worker has terminated.
#include "gpulint/Support/WorkerPool.h"

#include "gpulint/Support/Interrupts.h"
#include "gpulint/Support/Text.h"

#include <llvm/Support/Errno.h>
#include <llvm/Support/thread.h>

#include <csignal>
#include <cstring>
#include <deque>
#include <fstream>
#include <list>
#include <malloc.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace gpulint {
namespace {

using TaskFunction = llvm::function_ref<std::string(std::size_t)>;
using Seconds = std::chrono::duration<double>;

constexpr int outOfMemoryStatus = 99;
constexpr int pollMilliseconds = 100;

bool sendAll(int socket, const void *data, std::size_t size) {
  for (const char *remaining = static_cast<const char *>(data); size > 0;) {
    const ssize_t sentBytes =
        llvm::sys::RetryAfterSignal(-1, send, socket, remaining, size, MSG_NOSIGNAL);
    if (sentBytes < 0)
      return false;
    remaining += sentBytes;
    size -= sentBytes;
  }
  return true;
}

/// Returns the stack size in bytes for tasks. The stack occupies only address space until deeply
/// nested code uses it, but that counts against RLIMIT_AS (`ulimit -v`).
unsigned getStackSize() {
  rlimit addressSpaceLimit{RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &addressSpaceLimit);
  return std::min<rlim_t>(512U << 20, addressSpaceLimit.rlim_cur / 8);
}

/// Makes malloc retain freed pages, since a worker repeatedly allocates and frees whole ASTs.
void configureHeap() {
  mallopt(M_ARENA_MAX, 1); // A secondary arena needs a system call for every few pages.
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 512 << 20);
  mallopt(M_TOP_PAD, 4 << 20);
}

[[noreturn]] void runWorkerLoop(int socket, pid_t parent, TaskFunction runTask) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent)
    _exit(1);
  stopDeferringInterrupts();
  dup2(STDERR_FILENO, STDOUT_FILENO); // Standard output is reserved for the report.
  // Make the kernel's OOM killer select a worker instead of the parent.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  std::set_new_handler([] { _exit(outOfMemoryStatus); });
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { _exit(outOfMemoryStatus); });
  configureHeap();

  llvm::thread(std::optional(getStackSize()), [&] {
    std::size_t task = 0;
    while (recv(socket, &task, sizeof task, MSG_WAITALL) == sizeof task) {
      const std::string response = runTask(task);
      const std::size_t size = response.size();
      if (!sendAll(socket, &size, sizeof size) || !sendAll(socket, response.data(), size))
        break;
    }
  }).join();
  _exit(0);
}

llvm::Error describeWaitStatus(int status) {
  if (WIFEXITED(status) && WEXITSTATUS(status) == outOfMemoryStatus)
    return makeError("the worker ran out of memory; lower -j or raise the memory limit");
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
    return makeError("the worker was killed, possibly by the OOM killer; try a lower -j");
  return makeError("the worker crashed ({}); --no-shortcuts may avoid that, or exclude the file",
                   WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                       : fmt::format("exit status {}", WEXITSTATUS(status)));
}

/// The parent's handle to a worker process. A worker always has a task; an idle one is destroyed.
class Worker {
public:
  Worker(pid_t pid, int socket) : pid_(pid), socket_(socket) {}
  Worker(const Worker &) = delete;
  Worker &operator=(const Worker &) = delete;
  ~Worker() {
    killAndReap();
    close(socket_);
  }

  int getSocket() const { return socket_; }
  std::size_t getTask() const { return task_; }
  bool isAlive() const { return pid_ != 0; }

  /// Sends `task` to the worker. If the worker has terminated, the next `pollResult` reports it.
  void assignTask(std::size_t task) {
    task_ = task;
    elapsed_ = {};
    receiveBuffer_.clear();
    sendAll(socket_, &task, sizeof task);
  }

  /// Returns the task's result, or a termination or timeout error; nullopt while the task runs.
  std::optional<llvm::Expected<std::string>> pollResult(bool isReadable, Seconds elapsed,
                                                        Seconds timeout) {
    elapsed_ += elapsed;
    if (isReadable)
      return receiveResult();
    if (timeout == Seconds::zero() || elapsed_ <= timeout)
      return std::nullopt;
    killAndReap();
    return makeError("timed out after {:g} s; raise --timeout, or exclude the file",
                     timeout.count());
  }

private:
  std::optional<llvm::Expected<std::string>> receiveResult() {
    std::array<char, 1 << 16> buffer;
    const ssize_t byteCount =
        llvm::sys::RetryAfterSignal(-1, read, socket_, &buffer, buffer.size());
    if (byteCount <= 0)
      return describeWaitStatus(killAndReap());
    receiveBuffer_.append(buffer.data(), byteCount);
    std::size_t size = 0;
    if (receiveBuffer_.size() < sizeof size)
      return std::nullopt;
    std::memcpy(&size, receiveBuffer_.data(), sizeof size);
    if (receiveBuffer_.size() - sizeof size < size)
      return std::nullopt;
    return receiveBuffer_.substr(sizeof size);
  }

  /// Kills and reaps the worker. Returns its wait status.
  int killAndReap() {
    int status = 0;
    if (isAlive()) {
      kill(-pid_, SIGKILL); // A task that spawns subprocesses leads a process group.
      kill(pid_, SIGKILL);
      llvm::sys::RetryAfterSignal(-1, waitpid, std::exchange(pid_, 0), &status, 0);
    }
    return status;
  }

  pid_t pid_;
  int socket_;
  std::size_t task_ = 0;
  Seconds elapsed_{};
  std::string receiveBuffer_;
};

std::error_code startWorker(std::list<Worker> &workers, TaskFunction runTask) {
  std::array<int, 2> socketPair{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, socketPair.data()) != 0)
    return llvm::errnoAsErrorCode();
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child == 0) {
    close(socketPair[0]);
    runWorkerLoop(socketPair[1], parent, runTask);
  }
  const std::error_code error = child < 0 ? llvm::errnoAsErrorCode() : std::error_code();
  close(socketPair[1]);
  if (error)
    close(socketPair[0]);
  else
    workers.emplace_back(child, socketPair[0]);
  return error;
}

} // namespace

llvm::Error
runInWorkers(llvm::ArrayRef<std::size_t> initialTasks, const WorkerLimits &limits,
             TaskFunction runTask,
             llvm::function_ref<void(std::size_t, llvm::Expected<std::string>)> onTaskDone,
             llvm::function_ref<std::vector<std::size_t>()> findMoreTasks) {
  std::deque<std::size_t> tasks(initialTasks.begin(), initialTasks.end());
  auto assignNextTask = [&](Worker &worker) {
    worker.assignTask(tasks.front());
    tasks.pop_front();
  };
  std::list<Worker> workers;
  auto lastPollTime = std::chrono::steady_clock::now();
  while (!tasks.empty() || !workers.empty() || findMoreTasks) {
    while (!tasks.empty() && workers.size() < limits.jobs) {
      if (const std::error_code error = startWorker(workers, runTask)) {
        if (workers.empty())
          return makeError("cannot start a worker: {}", error.message());
        break;
      }
      assignNextTask(workers.back());
    }
    if (findMoreTasks) {
      llvm::append_range(tasks, std::exchange(findMoreTasks, nullptr)());
      continue;
    }

    std::vector<pollfd> sockets;
    for (const Worker &worker : workers)
      sockets.push_back({worker.getSocket(), POLLIN, 0});
    poll(sockets.data(), sockets.size(), pollMilliseconds);
    if (llvm::Error error = checkInterrupt())
      return error;
    // A long interval means that the process was suspended, which must not count toward a timeout.
    const auto now = std::chrono::steady_clock::now();
    const Seconds elapsed = std::min<Seconds>(now - std::exchange(lastPollTime, now), Seconds(1));

    auto worker = workers.begin();
    for (const pollfd &socket : sockets) {
      auto current = worker++;
      auto response = current->pollResult(socket.revents != 0, elapsed, limits.timeout);
      if (!response)
        continue;
      const std::size_t task = current->getTask();
      if (current->isAlive() && !tasks.empty())
        assignNextTask(*current);
      else
        workers.erase(current);
      onTaskDone(task, std::move(*response));
    }
  }
  return checkInterrupt();
}

} // namespace gpulint
