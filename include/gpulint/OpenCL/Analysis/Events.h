// Classifies the uses in host code of a variable that stores a cl_event, an array of events or a
// pointer to events.
#pragma once

#include "gpulint/Analysis/Dataflow/Paths.h"

namespace gpulint {

struct EventUse {
  enum class Kind : std::uint8_t {
    Read,         ///< Compared, tested or printed.
    Wait,         ///< Waited on or queried, which requires a valid event.
    Produce,      ///< Written by a successful enqueue, directly or in a wrapper.
    MayProduce,   ///< Its address is passed to code that may write an event.
    StoreAddress, ///< Its address is stored in a member, for other code to write through.
    Retain,
    Release,   ///< Released, or passed by value to code that may release it.
    Overwrite, ///< Assigned to.
    Free,      ///< The array is deallocated.
    Escape,    ///< Its address escapes, so it may be read or written at any time.
  };
  Kind kind = Kind::Read;
  const clang::DeclRefExpr *reference = nullptr;
  const clang::Stmt *userStmt = nullptr; ///< The call or operator that has the effect.
  const clang::Expr *event = nullptr;    ///< The expression of the event itself; may be null.
  std::optional<std::int64_t> index;     ///< The array index; nullopt if unknown.
  bool alwaysProduces = false;           ///< For Produce: success always writes an event.
};

class EventUseAnalysis {
public:
  explicit EventUseAnalysis(HostCodeAnalysis &hostCode) : hostCode_(hostCode) {}

  const std::vector<EventUse> &getUses(const Body &body, const clang::VarDecl &variable);

private:
  EventUse classifyUse(const Body &body, const clang::DeclRefExpr &reference);
  void classifyArgument(const Call &call, std::size_t argumentIndex, bool isAddress, EventUse &use);
  void summarizeParameter(const Body &callee, const clang::ParmVarDecl &parameter, EventUse &use);
  EventUse::Kind classifyCopy(const Body &body, const clang::VarDecl *copy, bool isAddress);

  HostCodeAnalysis &hostCode_;
  std::map<const clang::VarDecl *, std::vector<EventUse>> useCache_;
};

/// Returns true if `body` owns the events in `variable`: it is a local event, a local array or
/// standard container of events, or a pointer only to memory allocated in `body`.
bool ownsEvents(const Body &body, const clang::VarDecl &variable);

} // namespace gpulint
