#include "gpulint/OpenCL/Analysis/Events.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>

namespace gpulint {

using namespace clang;
using Kind = EventUse::Kind;

namespace {

bool isEvent(QualType type) {
  return isHandleType(type.getNonReferenceType(), "cl_event");
}

bool isEventContainer(QualType type) {
  const auto *record = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      type.getNonReferenceType()->getAsCXXRecordDecl());
  return record && record->isInStdNamespace() &&
         (record->getName() == "vector" || record->getName() == "array") &&
         isEvent(record->getTemplateArgs()[0].getAsType());
}

bool isAllocation(const Expr *value) {
  const std::optional<Call> call = getAsCall(value->IgnoreParenCasts());
  return isa<CXXNewExpr>(value->IgnoreParenCasts()) ||
         (call &&
          llvm::is_contained({"malloc", "calloc", "alloca", "__builtin_alloca"}, call->name));
}

bool pointsToConst(QualType type) {
  return (type->isPointerType() || type->isReferenceType()) &&
         type->getPointeeType().isConstQualified();
}

bool hasReleaseKeyword(StringRef name) {
  return llvm::any_of(std::array{"release", "free", "destroy", "dispose", "clean", "delete"},
                      [&](StringRef keyword) { return name.contains_insensitive(keyword); });
}

/// Returns true if `node` is under a condition that tests a parameter other than `parameter`.
bool dependsOnOtherParameter(const Body &body, const Stmt *node, const ParmVarDecl &parameter) {
  for (; node; node = body.getParent(node)) {
    const auto *ifStmt = dyn_cast<IfStmt>(node);
    const auto *conditional = dyn_cast<ConditionalOperator>(node);
    const Expr *condition = ifStmt        ? ifStmt->getCond()
                            : conditional ? conditional->getCond()
                                          : nullptr;
    const std::vector<const DeclRefExpr *> references = findNodes<DeclRefExpr>(condition);
    const auto isParameter = [&](const DeclRefExpr *reference) {
      return reference->getDecl() == &parameter;
    };
    if (llvm::none_of(references, isParameter) &&
        llvm::any_of(references, [](const DeclRefExpr *reference) {
          return isa<ParmVarDecl>(reference->getDecl());
        }))
      return true;
  }
  return false;
}

} // namespace

bool ownsEvents(const Body &body, const VarDecl &variable) {
  const QualType type = variable.getType();
  if (!variable.hasLocalStorage() || isa<ParmVarDecl>(variable) || type->isReferenceType() ||
      variable.hasAttr<CleanupAttr>() || variable.isImplicit())
    return false;
  if (isEvent(type) || isEventContainer(type) ||
      (type->isArrayType() && isEvent(type->getAsArrayTypeUnsafe()->getElementType())))
    return true;
  if (!type->isPointerType() || !isEvent(type->getPointeeType()))
    return false;
  const std::vector<Write> writes = body.getWrites(variable);
  return !writes.empty() && llvm::all_of(writes, [&](const Write &write) {
    return write.kind == Write::Kind::Assign &&
           (isAllocation(write.value) || isNullPointer(write.value, variable.getASTContext()));
  });
}

const std::vector<EventUse> &EventUseAnalysis::getUses(const Body &body, const VarDecl &variable) {
  // The entry is inserted first, so a cycle of copies or calls terminates with the empty list.
  const auto [entry, isNew] = useCache_.try_emplace(&variable);
  if (isNew) {
    std::vector<EventUse> uses;
    for (const DeclRefExpr *reference : body.getReferences(variable))
      uses.push_back(classifyUse(body, *reference));
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&body.owner))
      for (const CXXCtorInitializer *initializer : constructor->inits())
        for (const DeclRefExpr *reference : findNodes<DeclRefExpr>(initializer->getInit()))
          if (reference->getDecl() == &variable)
            uses.push_back({Kind::Escape, reference, reference});
    entry->second = std::move(uses);
  }
  return entry->second;
}

/// A local copy that is only waited on, such as a wait list, does not transfer ownership.
Kind EventUseAnalysis::classifyCopy(const Body &body, const VarDecl *copy, bool isAddress) {
  const Kind fallbackKind = isAddress ? Kind::Escape : Kind::Release;
  if (!copy || !copy->hasLocalStorage() || isa<ParmVarDecl>(copy))
    return fallbackKind;
  if (copy->getType()->isReferenceType() || copy->hasAttr<CleanupAttr>())
    return Kind::Escape;
  if (!isAddress && !ownsEvents(body, *copy))
    return fallbackKind;
  const bool isOnlyRead = llvm::all_of(getUses(body, *copy), [&](const EventUse &use) {
    return use.kind == Kind::Read || use.kind == Kind::Wait ||
           (!isAddress && (use.kind == Kind::Overwrite || use.kind == Kind::Free));
  });
  return isOnlyRead ? Kind::Wait : fallbackKind;
}

void EventUseAnalysis::summarizeParameter(const Body &callee, const ParmVarDecl &parameter,
                                          EventUse &use) {
  std::set<Kind> kinds;
  use.alwaysProduces = callee.findAll<ReturnStmt>().size() <= 1;
  for (const EventUse &innerUse : getUses(callee, parameter)) {
    const bool isConditional = innerUse.kind == Kind::Produce &&
                               dependsOnOtherParameter(callee, innerUse.reference, parameter);
    kinds.insert(isConditional || innerUse.kind == Kind::StoreAddress ||
                         innerUse.kind == Kind::Overwrite
                     ? Kind::MayProduce
                     : innerUse.kind);
    if (innerUse.kind == Kind::Produce)
      use.alwaysProduces &= innerUse.alwaysProduces &&
                            !callee.getEnclosingLoop(innerUse.userStmt) &&
                            callee.findAll<IfStmt>().empty();
  }
  const bool isCopy = isEvent(parameter.getType()) && !parameter.getType()->isReferenceType();
  for (Kind kind : {Kind::Escape, Kind::Release, Kind::Retain, Kind::Produce, Kind::MayProduce,
                    Kind::Free, Kind::Wait})
    if (kinds.contains(kind)) {
      // Writes to a by-value parameter do not modify the caller's variable.
      const bool affectsStorage =
          kind == Kind::Escape || kind == Kind::Produce || kind == Kind::MayProduce;
      use.kind = isCopy && affectsStorage ? Kind::Release : kind;
      if (kind == Kind::Release && !use.event)
        use.index.reset();
      return;
    }
}

void EventUseAnalysis::classifyArgument(const Call &call, std::size_t argumentIndex, bool isAddress,
                                        EventUse &use) {
  const ParmVarDecl *parameter = getParameter(call, argumentIndex);
  const QualType type = parameter ? parameter->getType() : call.arguments[argumentIndex]->getType();
  isAddress |= type->isReferenceType() && !pointsToConst(type);
  const Body *callee = hostCode_.getCalleeBody(call.callee);
  const bool hasEventType = isEvent(type) || isEventContainer(type) ||
                            (type->isPointerType() && isEvent(type->getPointeeType()));
  if (call.name == "clReleaseEvent" || call.name == "clRetainEvent") {
    use.kind = call.name == "clReleaseEvent" ? Kind::Release : Kind::Retain;
  } else if (call.name == "clSetEventCallback" && argumentIndex == 0 && call.arguments.size() > 2) {
    const Body *callback = hostCode_.getCalleeBody(
        dyn_cast_or_null<FunctionDecl>(getReferencedDecl(call.arguments[2])));
    use.kind = Kind::Wait;
    if (callback && callback->function->getNumParams() > 0)
      summarizeParameter(*callback, *callback->function->getParamDecl(0), use);
    else
      use.kind = Kind::Release;
  } else if (isApiCall(call) && hasEventType && !callee) {
    use.alwaysProduces = isAddress && !pointsToConst(type);
    use.kind = use.alwaysProduces ? Kind::Produce : Kind::Wait;
  } else if (call.name == "free") {
    use.kind = Kind::Free;
  } else if (call.name == "memset" || call.name.ends_with("printf")) {
    use.kind = Kind::Read;
  } else if (callee && parameter && hasEventType) {
    summarizeParameter(*callee, *callee->function->getParamDecl(parameter->getFunctionScopeIndex()),
                       use);
  } else if (!isAddress || hasReleaseKeyword(call.name)) {
    use.kind = Kind::Release;
    if (isAddress)
      use.index.reset();
  } else if (!hasEventType || !type->isPointerType()) {
    use.kind = Kind::Escape;
  } else {
    use.kind = pointsToConst(type) ? Kind::Wait : Kind::MayProduce;
  }
}

/// Walks up from `reference`, through nodes that only forward the event or its address, to the node
/// that uses it.
EventUse EventUseAnalysis::classifyUse(const Body &body, const DeclRefExpr &reference) {
  const ASTContext &ast = hostCode_.parsed.ast;
  EventUse use{.reference = &reference, .index = 0};
  bool isAddress = !isEvent(reference.getType());
  const auto addOffset = [&](const Expr *count, int sign = 1) {
    const std::optional<std::int64_t> constant = evaluateInteger(count, ast);
    use.index = use.index && constant ? std::optional(*use.index + sign * *constant) : std::nullopt;
  };
  const auto makeUse = [&](Kind kind) {
    use.kind = kind;
    return use;
  };
  for (const Expr *node = &reference;; node = cast<Expr>(use.userStmt)) {
    if (!isAddress && !use.event)
      use.event = node;
    const Expr *unwrapped = node;
    node = body.getOutermostWrapper(node);
    use.userStmt = body.getParent(node);
    const Kind fallbackKind = isAddress || node->isGLValue() ? Kind::Escape : Kind::Release;
    const auto *unary = dyn_cast_or_null<UnaryOperator>(use.userStmt);
    const auto *binary = dyn_cast_or_null<BinaryOperator>(use.userStmt);
    const auto *element = dyn_cast_or_null<ArraySubscriptExpr>(use.userStmt);
    const auto *conditional = dyn_cast_or_null<ConditionalOperator>(use.userStmt);
    const auto *member = dyn_cast_or_null<MemberExpr>(use.userStmt);
    const auto *subscript = dyn_cast_or_null<CXXOperatorCallExpr>(use.userStmt);

    if (isa_and_nonnull<LambdaExpr>(use.userStmt) || reference.refersToEnclosingVariableOrCapture())
      return makeUse(Kind::Escape);
    if (node->getType()->isBooleanType() || node->getType()->isVoidType())
      return makeUse(Kind::Read);
    if (isa_and_nonnull<ExplicitCastExpr>(use.userStmt) ||
        (conditional && conditional->getCond() != node))
      continue;
    if (unary && (unary->getOpcode() == UO_AddrOf || unary->getOpcode() == UO_Deref)) {
      if (isAddress == (unary->getOpcode() == UO_AddrOf))
        return makeUse(Kind::Escape);
      isAddress = !isAddress;
      use.event = nullptr;
    } else if (element && isAddress) {
      addOffset(element->getIdx());
      isAddress = false;
    } else if (binary && binary->isAdditiveOp() && binary->getType()->isPointerType()) {
      addOffset(binary->getLHS() == node ? binary->getRHS() : binary->getLHS(),
                binary->getOpcode() == BO_Sub ? -1 : 1);
    } else if (subscript && subscript->getOperator() == OO_Subscript &&
               isEventContainer(unwrapped->getType())) {
      addOffset(subscript->getArg(1));
      isAddress = false;
    } else if (member && isEventContainer(unwrapped->getType())) {
      const std::optional<Call> call = getAsCall(body.getParent(member));
      if (!call)
        return makeUse(Kind::Escape);
      use.userStmt = call->expr;
      if (llvm::is_contained({"size", "empty", "reserve", "resize", "push_back"}, call->name))
        return makeUse(Kind::Read);
      if (call->name == "clear")
        return makeUse(Kind::Free);
      if (!llvm::is_contained({"data", "at", "front", "back"}, call->name))
        return makeUse(Kind::Escape);
      isAddress = call->name == "data";
      if (call->name == "at" || call->name == "back")
        use.index.reset();
    } else if (const std::optional<Call> call = getAsCall(use.userStmt)) {
      const std::size_t argumentIndex = llvm::find(call->arguments, node) - call->arguments.begin();
      if (argumentIndex == call->arguments.size())
        return makeUse(Kind::Escape);
      if (const auto *method = dyn_cast<CXXMemberCallExpr>(use.userStmt);
          method && call->name == "push_back" && !isAddress)
        return makeUse(
            classifyCopy(body, getReferencedVariable(method->getImplicitObjectArgument()), false));
      classifyArgument(*call, argumentIndex, isAddress, use);
      return use;
    } else if (binary && binary->isAssignmentOp()) {
      if (binary->getLHS() == node)
        return makeUse(isAddress ? Kind::Read : Kind::Overwrite);
      const Expr *target = binary->getLHS()->IgnoreParens();
      if (isAddress && isa<MemberExpr>(target) && target->getType()->isPointerType() &&
          isEvent(target->getType()->getPointeeType()))
        return makeUse(pointsToConst(target->getType()) ? Kind::Wait : Kind::StoreAddress);
      if (const auto *targetElement = dyn_cast<ArraySubscriptExpr>(target);
          targetElement && !isAddress)
        target = targetElement->getBase();
      return makeUse(classifyCopy(body, getReferencedVariable(target), isAddress));
    } else if (isa_and_nonnull<DeclStmt>(use.userStmt)) {
      const VarDecl *copy = body.getDestination(node);
      // A range-based for loop accesses the events through an implicit reference variable.
      if (copy && copy->isImplicit())
        if (const auto *loop = dyn_cast_or_null<CXXForRangeStmt>(body.getParent(use.userStmt))) {
          use.index.reset();
          use.userStmt = &reference;
          return makeUse(llvm::all_of(getUses(body, *loop->getLoopVariable()),
                                      [](const EventUse &innerUse) {
                                        return innerUse.kind == Kind::Read ||
                                               innerUse.kind == Kind::Wait;
                                      })
                             ? Kind::Wait
                             : Kind::Release);
        }
      use.userStmt = unwrapped;
      return makeUse(classifyCopy(body, copy, isAddress));
    } else if (const auto *list = dyn_cast_or_null<InitListExpr>(use.userStmt)) {
      use.userStmt = unwrapped;
      return makeUse(fallbackKind == Kind::Escape
                         ? fallbackKind
                         : classifyCopy(body, body.getDestination(list), false));
    } else if (isa_and_nonnull<CXXDeleteExpr>(use.userStmt)) {
      return makeUse(Kind::Free);
    } else if (isa_and_nonnull<ReturnStmt>(use.userStmt)) {
      return makeUse(isAddress ? Kind::Escape : Kind::Release);
    } else if (isa_and_nonnull<UnaryExprOrTypeTraitExpr>(use.userStmt) ||
               !isa_and_nonnull<Expr>(use.userStmt) || conditional || binary ||
               (unary && unary->getOpcode() == UO_LNot)) {
      return makeUse(Kind::Read);
    } else {
      return makeUse(fallbackKind);
    }
  }
}

} // namespace gpulint
