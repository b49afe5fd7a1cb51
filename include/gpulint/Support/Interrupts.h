// Defers termination signals until workers are stopped and temporary files are removed.
#pragma once

#include <llvm/Support/Error.h>

namespace gpulint {

/// While an instance exists, SIGINT, SIGTERM and SIGHUP only make `checkInterrupt` return an error.
/// The destructor re-raises a pending signal, which terminates the process. Instances must not
/// nest.
class DeferredInterrupts {
public:
  DeferredInterrupts();
  ~DeferredInterrupts();
  DeferredInterrupts(const DeferredInterrupts &) = delete;
  DeferredInterrupts &operator=(const DeferredInterrupts &) = delete;
};

llvm::Error checkInterrupt();

/// Restores the default signal handlers. For child processes, which need no cleanup.
void stopDeferringInterrupts();

} // namespace gpulint
