#include "ExecutionSpace/OverrideFindings.h"

#include "FixIts/Annotate.h"
#include "FixIts/QualifierEdits.h"
#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/Qualifiers.h"

using namespace clang;

namespace gpulint {

void setOverrideVerdicts(const CheckContext &context, const MismatchedOverride &mismatch,
                         FindingBuilder &builder) {
  const CXXMethodDecl &method = *mismatch.method;
  builder.markRejectedBy(onlyNvcc);
  if (llvm::is_contained(method.overridden_methods(), mismatch.base->getCanonicalDecl()))
    return;
  // Clang treats the method as a new function, so virtual calls still dispatch to the base method.
  builder.markMiscompiledBy(clangFamily);
  for (ParseDiagnostic *error : context.getDiagnostics(
           {diag::override_keyword_hides_virtual_member_function,
            diag::override_keyword_only_allowed_on_virtual_member_functions,
            diag::err_function_marked_override_not_overriding, diag::err_abstract_type_in_decl,
            diag::err_allocation_of_abstract_type, diag::err_array_of_abstract_type})) {
    bool isAbstractClassError = llvm::any_of(error->arguments, [&](const auto &argument) {
      const CXXRecordDecl *record =
          argument.type.isNull() ? nullptr : argument.type->getAsCXXRecordDecl();
      return record && mismatch.base->isPureVirtual() &&
             (declaresSameEntity(record, method.getParent()) ||
              record->isDerivedFrom(method.getParent()));
    });
    const auto *overrideAttr = method.getAttr<OverrideAttr>();
    if (isAbstractClassError ||
        containsLocation(context, method.getSourceRange(), error->location) ||
        (overrideAttr && overrideAttr->getLocation() == error->location)) {
      context.markHandled(*error);
      builder.markRejectedBy(clangFamily);
    }
  }
}

void addOverrideQualifierFix(CheckContext &context, const MismatchedOverride &mismatch,
                             FindingBuilder &builder) {
  ExecutionSpace space = getDeclaredExecutionSpace(*mismatch.base);
  const FunctionDecl &method = getTemplatePattern(*mismatch.method);
  if (space == ExecutionSpace::HostDevice &&
      getDeclaredExecutionSpace(method) == ExecutionSpace::Host && method.isUserProvided())
    return offerAnnotation(context, builder, *mismatch.method);
  // Unsafe: the body may be invalid in the new execution space, and callers may need the old one.
  FixBuilder edits(context.parsed);
  if (llvm::all_of(method.redecls(), [&](const FunctionDecl *declaration) {
        return space == ExecutionSpace::Host
                   ? removeQualifiers(context, *declaration, edits)
                   : copyQualifiers(context, getTemplatePattern(*mismatch.base), *declaration,
                                    edits);
      }))
    builder.setFix(
        edits.buildUnsafeFix(fmt::format("make the override {}", getQualifierSpelling(space))));
}

} // namespace gpulint
