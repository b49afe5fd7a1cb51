#include "OpenCL/KernelCheck.h"

#include <clang/AST/TypeLoc.h>

#include <set>

namespace gpulint {
namespace {

using namespace clang;

/// Returns the address space of a pointer's pointee or an array's elements; nullopt for other
/// types.
std::optional<LangAS> getPointeeAddressSpace(QualType type) {
  if (type->isPointerType())
    return type->getPointeeType().getAddressSpace();
  return type->isArrayType() ? std::optional(type.getAddressSpace()) : std::nullopt;
}

/// Returns the rejected initialiser if `value` is a RecoveryExpr that wraps one; otherwise `value`
/// without implicit casts.
const Expr *ignoreRecoveryAndImplicitCasts(const Expr *value) {
  const auto *recovery = dyn_cast<RecoveryExpr>(value);
  return recovery && recovery->subExpressions().size() == 1 ? recovery->subExpressions().front()
                                                            : value->IgnoreImpCasts();
}

/// A pointer variable or parameter, and all values that are assigned or passed to it.
struct PointerVariable {
  const VarDecl *pointer;
  const Body *body;
  std::vector<const Expr *> values;
};

std::vector<PointerVariable> collectPointerVariables(const std::deque<Body> &bodies) {
  std::vector<PointerVariable> pointerVariables;
  llvm::DenseMap<const Decl *, std::vector<const Call *>> callsByCallee;
  for (const Body &body : bodies)
    for (const Call &call : body.getCalls())
      if (call.callee)
        callsByCallee[call.callee->getCanonicalDecl()].push_back(&call);
  for (const Body &body : bodies) {
    std::vector<const VarDecl *> pointers = body.getVariables();
    if (body.function)
      llvm::append_range(pointers, body.function->parameters());
    for (const VarDecl *pointer : pointers) {
      if (!pointer->getType()->isPointerType())
        continue;
      PointerVariable &pointerVariable =
          pointerVariables.emplace_back(PointerVariable{pointer, &body});
      for (const Write &write : body.getWrites(*pointer))
        if (write.kind == Write::Kind::Assign)
          pointerVariable.values.push_back(ignoreRecoveryAndImplicitCasts(write.value));
      if (const auto *parameter = dyn_cast<ParmVarDecl>(pointer))
        for (const Call *call : callsByCallee[body.function->getCanonicalDecl()])
          if (parameter->getFunctionScopeIndex() < call->arguments.size())
            pointerVariable.values.push_back(ignoreRecoveryAndImplicitCasts(
                call->arguments[parameter->getFunctionScopeIndex()]));
    }
  }
  return pointerVariables;
}

/// Whether a qualifier inserted before the declaration would apply only to the pointee of
/// `pointer`.
bool canQualify(const ParsedAST &parsed, const Body &body, const VarDecl &pointer) {
  const TypeLoc typeLoc = pointer.getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc();
  const std::string text = getKernelText(parsed, {pointer.getBeginLoc(), pointer.getLocation()});
  return (typeLoc.getAs<PointerTypeLoc>() || typeLoc.getAs<ArrayTypeLoc>() ||
          typeLoc.getAs<DecayedTypeLoc>()) &&
         !pointer.getType()->getPointeeType()->isPointerType() && !text.empty() &&
         pointer.getBeginLoc().isFileID() && !StringRef(text).contains("private") &&
         llvm::none_of(body.getVariables(), [&](const VarDecl *other) {
           return other != &pointer && other->getBeginLoc() == pointer.getBeginLoc();
         });
}

/// Marks `fix` unsafe if another configuration may give `value` an address space other than
/// `qualifier`. The element type does not matter if the declaration spells `qualifier` itself.
void dependOnAddressSpace(FixBuilder &fix, const ParsedAST &parsed, const Body &body,
                          const Expr &value, StringRef qualifier) {
  for (const DeclRefExpr *reference : findNodes<DeclRefExpr>(&value)) {
    const auto *variable = dyn_cast<VarDecl>(reference->getDecl());
    if (!variable || !getPointeeAddressSpace(variable->getType()))
      continue;
    fix.markUnsafe(
        isInSeparateConditional(parsed, variable->getLocation(), reference->getLocation()));
    const std::string text =
        getKernelText(parsed, {variable->getBeginLoc(), variable->getLocation()});
    if (llvm::none_of(lexRawTokens(text), [&](const RawToken &token) {
          return token.text.ltrim('_') == qualifier.ltrim('_');
        }))
      dependOnOperandTypes(fix, parsed, body, *reference);
  }
}

void addQualifierFix(CheckContext &context, FindingBuilder &builder,
                     const PointerVariable &pointerVariable) {
  const VarDecl &pointer = *pointerVariable.pointer;
  builder.addNote(pointer.getLocation(), fmt::format("'{}' is declared here", pointer.getName()));
  std::set<std::optional<LangAS>> addressSpaces;
  for (const Expr *value : pointerVariable.values)
    if (!isNullPointer(value, context.ast) &&
        llvm::none_of(findNodes<DeclRefExpr>(value), [&](const DeclRefExpr *reference) {
          return reference->getDecl() == &pointer;
        }))
      addressSpaces.insert(getPointeeAddressSpace(value->getType()));
  if (addressSpaces.size() != 1 || !*addressSpaces.begin()) {
    builder.setAdvice(
        fmt::format("'{}' receives pointers to different address spaces; write a version "
                    "for each, or pass values",
                    pointer.getName()));
    return;
  }
  if (getPointeeAddressSpace(pointer.getType()) != LangAS::opencl_private)
    return;
  std::vector<const VarDecl *> declarations{&pointer};
  if (const auto *parameter = dyn_cast<ParmVarDecl>(&pointer))
    for (const FunctionDecl *other : pointerVariable.body->function->redecls())
      if (other != pointerVariable.body->function)
        declarations.push_back(other->getParamDecl(parameter->getFunctionScopeIndex()));

  const std::string qualifier = Qualifiers::getAddrSpaceAsString(**addressSpaces.begin());
  FixBuilder fix(context.parsed);
  bool mayHaveOtherCallers = false;
  for (const VarDecl *declaration : declarations) {
    if (!declaration->getTypeSourceInfo() ||
        !canQualify(context.parsed, *pointerVariable.body, *declaration))
      return;
    fix.insertBefore(declaration->getBeginLoc(), qualifier + " ");
    mayHaveOtherCallers |= context.parsed.getPath(declaration->getLocation()) != context.unit.file;
  }
  fix.dependOnUses(pointer);
  if (isa<ParmVarDecl>(pointer))
    fix.dependOnUses(*pointerVariable.body->function);
  for (const Expr *value : pointerVariable.values)
    dependOnAddressSpace(fix, context.parsed, *pointerVariable.body, *value, qualifier);
  const std::string description =
      fmt::format("make '{}' a {} pointer", pointer.getName(), qualifier);
  builder.setFix(mayHaveOtherCallers ? fix.buildUnsafeFix(description)
                                     : fix.buildSafeFix(description));
}

class AddressSpace : public KernelErrorCheck {
public:
  void classifyErrors(CheckContext &context) override {
    const std::vector<ParseDiagnostic *> errors =
        markKernelErrorsHandled(context, KernelError::AddressSpace);
    if (errors.empty())
      return;
    const std::deque<Body> bodies = collectBodies(context.parsed);
    const std::vector<PointerVariable> pointerVariables = collectPointerVariables(bodies);
    for (const ParseDiagnostic *error : errors) {
      const SourceRange range = error->ranges.empty() ? error->location : error->ranges.front();
      const PointerVariable *pointerVariable = nullptr;
      const Expr *sourceValue = nullptr;
      for (const PointerVariable &candidate : pointerVariables)
        for (const Expr *value : candidate.values)
          if (value->getSourceRange() == range)
            pointerVariable = &candidate, sourceValue = value;

      std::string message = "a pointer is converted to another address space";
      if (const std::optional<LangAS> sourceAddressSpace =
              sourceValue ? getPointeeAddressSpace(sourceValue->getType()) : std::nullopt)
        message = fmt::format("a {} pointer is assigned to '{}', which points to {} memory",
                              Qualifiers::getAddrSpaceAsString(*sourceAddressSpace),
                              pointerVariable->pointer->getName(),
                              Qualifiers::getAddrSpaceAsString(
                                  *getPointeeAddressSpace(pointerVariable->pointer->getType())));
      FindingBuilder &builder = context.reportFinding(
          range, fmt::format("{} in {}", message, context.pass.openCLProfile->getDescription()));
      markRejectedByProfile(context, builder);
      if (pointerVariable)
        addQualifierFix(context, builder, *pointerVariable);
      else
        builder.setAdvice("write the same address space on both pointer types");
    }
  }
};

const RegisterCheck<AddressSpace> addressSpaceEntry({
    .name = "cl-address-space",
    .summary =
        "A `__global` or `__local` pointer is converted to a pointer without that qualifier.",
    .rationale =
        "A pointer with no address space is generic in OpenCL C 2.0, and accepts any pointer "
        "except a `__constant` one. In 1.2, and in 3.0 without "
        "`__opencl_c_generic_address_space`, it points to private memory only.",
    .toolchains = "OpenCL C 1.2 and minimal 3.0 reject it; 2.0 accepts it.",
    .fix = "Qualify the parameter or variable, if all values assigned to it have the same address "
           "space. Safe, unless it is declared in a header, which may have other callers, an "
           "inactive `#if` branch names it or its function, or the address space depends on the "
           "configuration.",
    .badExample = R"(static float first(const float *p) { return p[0]; }
__kernel void copy(__global float *v) { v[1] = first(v); }
)",
    .goodExample = R"(static float first(__global const float *p) { return p[0]; }
__kernel void copy(__global float *v) { v[1] = first(v); }
)",
    .exampleSuffix = ".cl",
});

} // namespace
} // namespace gpulint
