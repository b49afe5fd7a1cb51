// Validates reordered code: code that precedes a header in the source but is parsed after it
// because of hoisting. If that code uses anything from the header, or declares something that the
// header could have used, the AST may differ from a compiler's and the unit is reparsed in order.
#pragma once

#include "Scan/PreprocessorEventLog.h"
#include "gpulint/Frontend/FileOrigins.h"

#include <clang/Sema/Sema.h>

namespace gpulint {

class IncludeOrderValidator {
public:
  IncludeOrderValidator(const PreprocessorEventLog &eventLog,
                        PreprocessorEventLog::Timestamp lastHoistedTime, const FileOrigins &origins,
                        clang::Sema &sema);

  /// Must be called for each top-level declaration.
  void validateDecl(const clang::Decl &decl);
  void validateInstantiation(const clang::Decl &decl);
  bool hasViolation() const { return hasViolation_; }
  /// Returns true if a template has overload candidates that are visible only because of hoisting,
  /// so its instantiations must be validated.
  bool hasUnresolvedNames() const { return !unresolvedNames_.empty(); }

private:
  class DirectiveCallbacks;
  class DeclUseVisitor;
  class InstantiationVisitor;

  /// Returns true if `decl` is declared before `useLocation` in the original include order.
  bool isDeclaredBefore(const clang::Decl *decl, clang::SourceLocation useLocation) const;
  /// Returns true if `range` may contain a hoisted #include, as in `namespace c { #include }`.
  bool containsHoistedInclude(clang::SourceRange range) const;
  std::optional<PreprocessorEventLog::Timestamp> getTimestamp(clang::SourceLocation location) const;
  bool isInToolchainHeader(clang::SourceLocation location) const;
  /// Returns the timestamp of `location`; `maxTimestamp` if it is in a toolchain header or no
  /// hoisted header follows it.
  PreprocessorEventLog::Timestamp getReorderedTimestamp(clang::SourceLocation location) const;
  /// Returns true if `location` is in a toolchain header that is first included after `time`.
  bool isIncludedAfter(clang::SourceLocation location, PreprocessorEventLog::Timestamp time) const;

  const PreprocessorEventLog &eventLog_;
  PreprocessorEventLog::Timestamp lastHoistedTime_;
  const FileOrigins &origins_;
  const clang::SourceManager &sources_;
  llvm::DenseSet<clang::SourceLocation> unresolvedNames_;
  bool hasViolation_ = false;
};

} // namespace gpulint
