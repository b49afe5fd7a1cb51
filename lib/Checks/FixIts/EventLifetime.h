// Tracks the lifetime of one cl_event along every path of a function, starting at the call that
// produces it.
#pragma once

#include "OpenCL/HostCheck.h"
#include "gpulint/OpenCL/Analysis/Events.h"

namespace gpulint {

struct LeakInfo {
  clang::SourceLocation location;
  llvm::StringRef description; ///< Inserted into the note "the event is {} here".
};

/// Statements at which a clReleaseEvent call is inserted; null denotes the function's closing
/// brace.
using ReleasePoints = std::set<const clang::Stmt *>;

class EventLifetime {
public:
  EventLifetime(HostCodeAnalysis &hostCode, const Body &body, const clang::VarDecl &variable,
                llvm::ArrayRef<EventUse> uses, const EventUse &producer);

  std::optional<LeakInfo> findLeak(const ReleasePoints &addedReleases = {});
  /// Returns a fix that releases the event after its last use on each leaking path, at points where
  /// the event is known to be valid; nullopt if no such fix removes the leak.
  std::optional<Fix> buildReleaseFix();

private:
  /// Bits of `ExecutionPath::state` that record the operations applied to the event so far.
  enum StateFlag : unsigned { Produced = 1, Waited = 2, Retained = 4, Released = 8 };

  /// Explores the paths on which the producer call succeeds (`succeeds`) or fails. `visitor` is
  /// invoked only for nodes after that call.
  void exploreFromProducer(bool succeeds, const PathVisitor &visitor);
  void assumeCallResult(const clang::Stmt &call, bool succeeds, ExecutionPath &path);
  /// Returns the uses at `node` that may refer to the produced element.
  std::vector<const EventUse *> getUsesAt(const clang::Stmt &node) const;
  bool overwritesEvent(const EventUse &use) const;
  /// Applies the effect of `node` to `path`. Returns the leak if the event is leaked at `node`.
  std::optional<LeakInfo> applyNode(const clang::Stmt &node, ExecutionPath &path);

  // In EventRelease.cpp:
  ReleasePoints findValidReleasePoints();
  bool isLastUse(const clang::Stmt *point, const ReleasePoints &otherPoints);
  /// Whether the handle is copied, for example to a wait list, which may outlive its last use.
  bool hasCopies() const;
  /// Marks `fix` unsafe if another configuration may use or release the event elsewhere.
  void dependOnEventUses(FixBuilder &fix) const;
  /// Whether another configuration may reach `location` although the event was not produced.
  bool mayReachWithoutEvent(clang::SourceLocation location) const;
  bool addRelease(FixBuilder &fix, const clang::Stmt *point) const;
  std::optional<Fix> buildImmediateReleaseFix() const;

  HostCodeAnalysis &hostCode_;
  const Body &body_;
  FlowAnalysis &flow_;
  const clang::VarDecl &variable_;
  llvm::ArrayRef<EventUse> uses_;
  const EventUse &producer_;
  std::multimap<const clang::Stmt *, const EventUse *> usesByStmt_;
  std::set<const clang::Stmt *> eventExpressions_;
  /// Condition nodes of the loops that release the array. These loops are assumed to complete.
  std::set<const clang::Stmt *> releaseLoopConditions_;
};

} // namespace gpulint
