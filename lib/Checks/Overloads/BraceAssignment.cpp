#include "FixIts/FixConditions.h"
#include "gpulint/Analysis/Cuda/Calls.h"
#include "gpulint/Analysis/Cuda/DeviceCode.h"

#include "FixIts/FixBuilder.h"
#include "gpulint/Checks/Check.h"
#include "gpulint/Frontend/InactiveCode.h"
#include "gpulint/Project/Flag.h"

#include <clang/Basic/DiagnosticSema.h>

using namespace clang;

namespace gpulint {
namespace {

/// `target = {elements}`.
struct BracedAssignment {
  const CallGraphNode *function;
  const Expr *assignmentExpr;
  const Expr *target;
  SourceRange braces;
  std::vector<const Expr *> elements;
  /// Whether the assignment is equivalent to assigning each member, or the scalar itself.
  bool isMemberwise;
};

std::optional<BracedAssignment> matchBracedAssignment(const CallGraphNode *function,
                                                      const Expr &assignmentExpr,
                                                      const Expr &target, const Expr &value,
                                                      bool isMemberwise) {
  const Expr *list = value.IgnoreImplicit();
  if (const auto *call = dyn_cast<CXXConstructExpr>(list);
      call && call->isListInitialization() && !isa<CXXTemporaryObjectExpr>(call))
    return BracedAssignment{function,
                            &assignmentExpr,
                            &target,
                            call->getParenOrBraceRange(),
                            {call->arg_begin(), call->arg_end()},
                            false};
  // For a scalar, Clang represents the list as `T{value}`.
  if (const auto *cast = dyn_cast<CXXFunctionalCastExpr>(list);
      cast && cast->getBeginLoc() == cast->getSubExpr()->getBeginLoc())
    list = cast->getSubExpr()->IgnoreImplicit();
  const auto *braces = dyn_cast<InitListExpr>(list);
  if (!braces)
    return std::nullopt;
  const InitListExpr *syntacticForm =
      braces->getSyntacticForm() ? braces->getSyntacticForm() : braces;
  return BracedAssignment{function,
                          &assignmentExpr,
                          &target,
                          syntacticForm->getSourceRange(),
                          {syntacticForm->inits().begin(), syntacticForm->inits().end()},
                          isMemberwise};
}

std::vector<BracedAssignment> findBracedAssignments(const CheckContext &context) {
  std::vector<BracedAssignment> assignments;
  auto addAssignment = [&](std::optional<BracedAssignment> assignment) {
    if (assignment && assignment->function && assignment->function->isProjectCode)
      assignments.push_back(std::move(*assignment));
  };
  for (auto [function, call, evaluation] : context.callGraph.getOccurrences<CXXOperatorCallExpr>())
    if (const FunctionDecl *callee = call->getDirectCallee();
        callee && call->getOperator() == OO_Equal)
      addAssignment(matchBracedAssignment(function, *call, *call->getArg(0), *call->getArg(1),
                                          callee->isDefaulted()));
  for (auto [function, operation, evaluation] : context.callGraph.getOccurrences<BinaryOperator>())
    if (operation->isAssignmentOp())
      addAssignment(matchBracedAssignment(function, *operation, *operation->getLHS(),
                                          *operation->getRHS(), true));
  return assignments;
}

/// Whether `value` is unaffected by earlier assignments to members of the assignment's target.
bool isIndependent(const Stmt &value) {
  if (const auto *reference = dyn_cast<DeclRefExpr>(&value)) {
    const auto *variable = dyn_cast<VarDecl>(reference->getDecl());
    return isa<EnumConstantDecl>(reference->getDecl()) ||
           (variable && variable->getType()->isScalarType());
  }
  if (const auto *unary = dyn_cast<UnaryOperator>(&value); unary && unary->getOpcode() == UO_Deref)
    return false;
  return !isa<MemberExpr, ArraySubscriptExpr, CallExpr, CXXConstructExpr>(value) &&
         llvm::all_of(value.children(),
                      [](const Stmt *child) { return !child || isIndependent(*child); });
}

/// Whether `target` designates the same object after each assignment to one of its members.
bool isStableTarget(const Expr &target) {
  const Expr *expr = target.IgnoreParenImpCasts();
  if (const auto *member = dyn_cast<MemberExpr>(expr))
    return member->isArrow() ? isIndependent(*member->getBase())
                             : isStableTarget(*member->getBase());
  if (const auto *unary = dyn_cast<UnaryOperator>(expr))
    return unary->getOpcode() == UO_Deref && isIndependent(*unary->getSubExpr());
  return isa<DeclRefExpr>(expr);
}

/// Returns the text that precedes a member's name to access it in `target`, such as `pointer->`.
std::string getMemberAccessPrefix(const CheckContext &context, const Expr &target) {
  auto isPostfixExpression = [&](const Expr &expr) {
    return isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr, ParenExpr>(expr) &&
           !isInMacroBody(context, expr.getBeginLoc());
  };
  if (const auto *unary = dyn_cast<UnaryOperator>(&target);
      unary && unary->getOpcode() == UO_Deref) {
    const Expr &pointer = *unary->getSubExpr()->IgnoreImpCasts();
    StringRef pointerText = context.parsed.getText(pointer.getSourceRange());
    if (isPostfixExpression(pointer) && !pointerText.empty() &&
        !isInMacroBody(context, unary->getOperatorLoc()))
      return fmt::format("{}->", pointerText);
  }
  StringRef text = context.parsed.getText(target.getSourceRange());
  return isPostfixExpression(target) ? fmt::format("{}.", text) : fmt::format("({}).", text);
}

std::optional<Fix> makeMemberAssignmentFix(const CheckContext &context,
                                           const BracedAssignment &assignment) {
  const ParsedAST &parsed = context.parsed;
  const Expr *target = assignment.target->IgnoreImplicit();
  if (!assignment.isMemberwise || assignment.function->decl->isTemplateInstantiation() ||
      assignment.elements.empty() || llvm::any_of(assignment.elements, [](const Expr *element) {
        return isa<InitListExpr, DesignatedInitExpr>(element->IgnoreImplicit());
      }))
    return std::nullopt;
  auto getSourceText = [&](const Expr *element) {
    return parsed.getText(element->getSourceRange());
  };
  if (llvm::any_of(assignment.elements,
                   [&](const Expr *element) { return getSourceText(element).empty(); }))
    return std::nullopt;
  FixBuilder fix(parsed);
  const CXXRecordDecl *record = target->getType()->getAsCXXRecordDecl();
  fix.dependOnType(*target, assignment.function->decl);
  if (!record) {
    // A dependent, vector or complex type takes several elements.
    if (assignment.elements.size() != 1)
      return std::nullopt;
    return fix.replaceText(assignment.braces, getSourceText(assignment.elements[0]).str())
        .markUnsafe(!target->getType()->isScalarType())
        .buildSafeFix("drop the braces");
  }
  // The list also resets the fields that only another configuration declares.
  fix.markUnsafe(isConfigurableDeclaration(context, *record, target->getBeginLoc()) ||
                 (parsed.isProjectCode(record->getLocation()) &&
                  !parsed.getInactiveCode().getBlocks(*record).empty()));

  // The result of the assignment must be unused, since the rewritten expression has another value.
  const Stmt *parent = assignment.assignmentExpr;
  do
    parent = context.callGraph.getParent(*assignment.function, *parent);
  while (isa_and_nonnull<ExprWithCleanups>(parent));
  std::vector<const FieldDecl *> fields(record->field_begin(), record->field_end());
  if (!parent || isa<Expr, ReturnStmt, DeclStmt>(parent) || record->getNumBases() > 0 ||
      record->isUnion() || fields.size() != assignment.elements.size() ||
      getSourceText(target).empty() || (fields.size() > 1 && target->HasSideEffects(context.ast)))
    return std::nullopt;
  std::string prefix = getMemberAccessPrefix(context, *target);
  std::vector<std::string> memberAssignments;
  for (auto [field, element] : llvm::zip(fields, assignment.elements)) {
    if (!field->getIdentifier() || !field->getType()->isScalarType())
      return std::nullopt;
    memberAssignments.push_back(
        fmt::format("{}{} = {}", prefix, field->getName(), getSourceText(element)));
  }
  fix.replaceText(
      assignment.assignmentExpr->getSourceRange(),
      llvm::join(memberAssignments,
                 isa<CompoundStmt>(parent) && !assignment.assignmentExpr->getBeginLoc().isMacroID()
                     ? "; "
                     : ", "));
  bool isSafe =
      fields.size() == 1 ||
      (llvm::all_of(llvm::drop_begin(assignment.elements),
                    [](const Expr *element) { return isIndependent(*element); }) &&
       llvm::none_of(assignment.elements,
                     [&](const Expr *element) { return element->HasSideEffects(context.ast); }) &&
       isStableTarget(*target) && getSourceText(target).size() <= maxRepeatedOperandLength);
  return isSafe ? fix.buildSafeFix("assign the members") : fix.buildUnsafeFix("assign the members");
}

void reportBeforeCxx11(CheckContext &context, ArrayRef<BracedAssignment> assignments) {
  for (const BracedAssignment &assignment : assignments)
    if (!assignment.function->decl->isTemplateInstantiation())
      context.reportFinding(assignment.braces, "assignment from a braced list needs C++11")
          .markRejectedBy(gpuCompilers)
          .setFix(makeMemberAssignmentFix(context, assignment))
          .setAdvice("assign each member, or build with -std=c++11");
}

/// Casts the narrowed `element` to `type`. The fix is safe only if the element's source and
/// destination types are the same in every configuration.
std::optional<Fix> makeElementCastFix(const CheckContext &context, SourceRange element,
                                      StringRef type) {
  FixBuilder fix(context.parsed);
  fix.wrapTokens(element, fmt::format("static_cast<{}>(", type), ")");
  dependOnTypesAt(fix, context, element);
  SourceLocation location = element.getBegin();
  auto dependOnDeclaration = [&](const Decl *decl) {
    fix.markUnsafe(decl && isConfigurableDeclaration(context, *decl, location));
  };
  auto dependOnList = [&](const Stmt &node, const CallGraphNode *function) {
    if (!isa<InitListExpr, CXXConstructExpr>(node) ||
        !containsLocation(context, node.getSourceRange(), location))
      return;
    const auto &list = cast<Expr>(node);
    fix.dependOnType(list, function ? function->decl : nullptr)
        .markUnsafe(isInMacroBody(context, list.getEndLoc()));
    if (const auto *construction = dyn_cast<CXXConstructExpr>(&list))
      dependOnDeclaration(construction->getConstructor());
    else
      dependOnDeclaration(list.getType()->getAsCXXRecordDecl());
  };
  for (const StmtOccurrence<Expr> &occurrence : context.callGraph.getOccurrences<Expr>())
    dependOnList(*occurrence.node, occurrence.function);
  for (const StmtOccurrence<VarDecl> &occurrence : context.callGraph.getVariables())
    if (containsLocation(context, occurrence.node->getSourceRange(), location)) {
      dependOnDeclaration(occurrence.node);
      if (!occurrence.function)
        forEachNode(occurrence.node->getInit(),
                    [&](const Stmt &node) { dependOnList(node, nullptr); });
    }
  return fix.buildSafeFix("convert the element explicitly");
}

void reportNarrowing(CheckContext &context, const ParseDiagnostic &error,
                     ArrayRef<BracedAssignment> assignments) {
  const SourceManager &sources = context.parsed.sources;
  const auto *assignment = llvm::find_if(assignments, [&](const BracedAssignment &candidate) {
    return sources.isPointWithin(error.location, candidate.braces.getBegin(),
                                 candidate.braces.getEnd());
  });
  bool isAssignment = assignment != assignments.end();
  std::string type = getArithmeticTypeSpelling(context, error.arguments.back().type);
  SourceRange element = error.ranges.empty() ? error.location : error.ranges.front();
  FindingBuilder &builder = context.reportFinding(
      element, fmt::format("an element of a braced list narrows to '{}'", type));
  // nvcc only warns when the list initialises a variable.
  builder.markRejectedBy(isAssignment ? gpuCompilers : clangFamily)
      .setAdvice("convert the element explicitly");
  if (error.ranges.empty() || (error.function && error.function->isTemplateInstantiation()))
    return;
  std::optional<Fix> fix;
  if (isAssignment && assignment->elements.size() == 1)
    fix = makeMemberAssignmentFix(context, *assignment);
  if (!fix || !fix->isSafe)
    if (std::optional<Fix> conversion = makeElementCastFix(context, element, type))
      fix = std::move(conversion);
  builder.setFix(fix);
}

bool isBeforeCxx11(const Unit &unit) {
  return llvm::any_of(unit.flags, [](StringRef flag) { return Flag(flag).isCxx98(); });
}

class BraceAssignment : public Check {
public:
  void classifyErrors(CheckContext &context) override {
    std::vector<ParseDiagnostic *> errors = context.getDiagnostics(
        {diag::ext_init_list_type_narrowing, diag::ext_init_list_variable_narrowing,
         diag::ext_init_list_constant_narrowing, diag::ext_init_list_type_narrowing_const_reference,
         diag::ext_init_list_variable_narrowing_const_reference,
         diag::ext_init_list_constant_narrowing_const_reference});
    bool isCxx98 = isBeforeCxx11(context.unit);
    if (errors.empty() && !isCxx98)
      return;
    std::vector<BracedAssignment> assignments = findBracedAssignments(context);
    if (isCxx98)
      reportBeforeCxx11(context, assignments);
    for (ParseDiagnostic *error : errors) {
      context.markHandled(*error);
      if (!isCxx98)
        reportNarrowing(context, *error, assignments);
    }
  }
};

const RegisterCheck<BraceAssignment> braceAssignmentEntry({
    .name = "brace-assignment",
    .summary = "A braced list narrows one of its elements, or is assigned before C++11.",
    .rationale =
        "`s = {value}` is list-initialisation: it needs C++11, and forbids a conversion that "
        "could lose information. g++ only warns about either, so such code often fails first "
        "with a GPU compiler. Narrowing in a list that initialises a variable is reported too.",
    .toolchains = "nvcc, hipcc and clang reject the assignments. Where the list initialises a "
                  "variable, nvcc only warns.",
    .fix = "Assigns the member, or converts the element with `static_cast`; both are safe unless "
           "the types or the list depend on a macro. Before "
           "C++11 it assigns each member if the list names them all, which is unsafe if a later "
           "element could read an earlier member, or if the target is long or could change between "
           "the assignments.",
    .badExample = R"(struct Options { bool transposed; };

__global__ void plan(Options *options, int layout) { *options = {layout & 1}; }
)",
    .goodExample = R"(struct Options { bool transposed; };

__global__ void plan(Options *options, int layout) { options->transposed = layout & 1; }
)",
});

} // namespace
} // namespace gpulint
