#include "gpulint/Support/Interrupts.h"

#include "gpulint/Support/Text.h"

#include <csignal>

namespace gpulint {
namespace {

volatile std::sig_atomic_t pendingSignal = 0;

void setSignalHandlers(void (*handler)(int)) {
  // An inherited SIG_IGN disposition, such as the one that nohup sets, is preserved.
  for (const int signalNumber : {SIGINT, SIGTERM, SIGHUP})
    if (std::signal(signalNumber, handler) == SIG_IGN)
      std::signal(signalNumber, SIG_IGN);
}

} // namespace

DeferredInterrupts::DeferredInterrupts() {
  setSignalHandlers([](int signalNumber) { pendingSignal = signalNumber; });
}

DeferredInterrupts::~DeferredInterrupts() {
  stopDeferringInterrupts();
  if (pendingSignal != 0)
    std::raise(pendingSignal);
}

llvm::Error checkInterrupt() {
  return pendingSignal != 0 ? makeError("interrupted") : llvm::Error::success();
}

void stopDeferringInterrupts() {
  setSignalHandlers(SIG_DFL);
}

} // namespace gpulint
