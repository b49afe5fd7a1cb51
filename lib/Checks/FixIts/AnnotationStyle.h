// Infers the project's spelling of an execution-space annotation and its position in a declaration.
#pragma once

#include "FixIts/FixBuilder.h"
#include "gpulint/Checks/Check.h"

namespace gpulint {

/// Caches the annotation spellings of the project's declarations, for one pass.
class AnnotationStyle {
public:
  explicit AnnotationStyle(const CheckContext &context);
  ~AnnotationStyle();

  /// Adds `space` (HostDevice or Device) to `declaration`. The spelling comes from
  /// --annotation-macro, the nearest declarations, the rest of the project, or a macro that the fix
  /// defines, in that order. Returns the spelling; nullopt if `declaration` cannot be edited.
  std::optional<std::string> addAnnotation(const clang::FunctionDecl &declaration,
                                           ExecutionSpace space, FixBuilder &edits);

private:
  class Index;
  std::unique_ptr<Index> index_;
};

} // namespace gpulint
