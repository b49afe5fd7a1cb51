#include "gpulint/Analysis/Cuda/DeviceCode.h"

#include "FixIts/FixBuilder.h"
#include "gpulint/Checks/Check.h"

using namespace clang;

namespace gpulint {
namespace {

template <class Node>
void collectEvaluatedNodes(const Stmt *root, std::vector<const Node *> &nodes) {
  if (!root || isa<UnaryExprOrTypeTraitExpr>(root))
    return;
  if (const auto *node = dyn_cast<Node>(root))
    nodes.push_back(node);
  for (const Stmt *child : root->children())
    collectEvaluatedNodes(child, nodes);
}

/// Returns the nodes of type `Node` in `root`, excluding the operands of `sizeof` and `alignof`.
template <class Node> std::vector<const Node *> findEvaluatedNodes(const Stmt *root) {
  std::vector<const Node *> nodes;
  collectEvaluatedNodes(root, nodes);
  return nodes;
}

/// Unlike `getReferencedVariable`, this does not look through explicit casts, which the check
/// inspects.
const VarDecl *getUncastVariable(const Expr *expr) {
  const auto *name = dyn_cast<DeclRefExpr>(expr->IgnoreParenImpCasts());
  return name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
}

const VarDecl *getAddressedVariable(const Expr *expr) {
  const auto *address = dyn_cast<UnaryOperator>(expr->IgnoreParenCasts());
  return address && address->getOpcode() == UO_AddrOf ? getUncastVariable(address->getSubExpr())
                                                      : nullptr;
}

/// Whether one of `a` and `b` is an integer type and the other an equally sized floating type.
bool areBitCastable(const ASTContext &ast, QualType a, QualType b) {
  return ((a->isIntegerType() && b->isRealFloatingType()) ||
          (a->isRealFloatingType() && b->isIntegerType())) &&
         ast.getTypeSize(a) == ast.getTypeSize(b);
}

/// A value conversion between an integer type and a floating-point type of the same size.
struct Conversion {
  const Expr *spelledExpr; ///< The cast if one is written, else the operand.
  const Expr *operand;
  QualType type;
};

std::vector<Conversion> findValueConversions(const CheckContext &context,
                                             const CallGraphNode &function, const Stmt *root) {
  std::vector<Conversion> conversions;
  for (const CastExpr *cast : findEvaluatedNodes<CastExpr>(root)) {
    if ((cast->getCastKind() != CK_IntegralToFloating &&
         cast->getCastKind() != CK_FloatingToIntegral) ||
        !areBitCastable(context.ast, cast->getType(), cast->getSubExpr()->getType()))
      continue;
    const Expr *operand = cast->getSubExpr()->IgnoreImpCasts();
    const Expr *spelledExpr = isa<ExplicitCastExpr>(cast) ? cast : operand;
    if (const auto *implicit = dyn_cast<ImplicitCastExpr>(cast);
        implicit && implicit->isPartOfExplicitCast())
      spelledExpr = dyn_cast_or_null<Expr>(context.callGraph.getParent(function, *cast));
    if (spelledExpr)
      conversions.push_back({spelledExpr, operand->IgnoreParens(), cast->getType()});
  }
  return conversions;
}

void reportValueConversion(CheckContext &context, const CallGraphNode &function,
                           const Conversion &conversion, SourceRange evidence, std::string note,
                           FixBuilder &fix, std::string description) {
  FindingBuilder &builder = context.reportFinding(conversion.spelledExpr->getSourceRange(),
                                                  "value conversion where a bit cast was intended");
  builder.markAtRiskOn(gpuCompilers).addNote(evidence, std::move(note)).setAdvice(description);
  if (!function.decl->isTemplateInstantiation())
    builder.setFix(fix.buildUnsafeFix(std::move(description)));
}

void reportUnreadCopy(CheckContext &context, const CallGraphNode &function,
                      const Conversion &conversion, SourceRange evidence,
                      const std::string &unreadName) {
  FixBuilder fix(context.parsed);
  fix.replaceText(conversion.spelledExpr->getSourceRange(), unreadName);
  reportValueConversion(context, function, conversion, evidence,
                        fmt::format("the bits are stored in '{}', which is never read", unreadName),
                        fix, fmt::format("use '{}'", unreadName));
}

bool isAfterStatement(const CheckContext &context, const Conversion &conversion,
                      const Stmt &statement) {
  return context.parsed.isBefore(statement.getEndLoc(), conversion.spelledExpr->getBeginLoc());
}

/// Checks for `memcpy(&copy, &source, size)` where `source` is then converted and `copy` is unused.
void checkMemcpy(CheckContext &context, const CallGraphNode &function, const CallExpr &call) {
  const VarDecl *copy = getAddressedVariable(call.getArg(0));
  const VarDecl *source = getAddressedVariable(call.getArg(1));
  const Stmt *body = function.decl->getBody();
  if (!copy || !source || !copy->hasLocalStorage() ||
      !areBitCastable(context.ast, copy->getType(), source->getType().getNonReferenceType()) ||
      llvm::count_if(findEvaluatedNodes<DeclRefExpr>(body),
                     [&](const DeclRefExpr *name) { return name->getDecl() == copy; }) != 1)
    return;
  for (const Conversion &conversion : findValueConversions(context, function, body))
    if (getUncastVariable(conversion.operand) == source &&
        isAfterStatement(context, conversion, call))
      reportUnreadCopy(context, function, conversion, call.getSourceRange(), copy->getName().str());
}

/// Checks for a union of an integer and a floating-point member where only the written member is
/// ever referenced.
void checkUnion(CheckContext &context, const CallGraphNode &function, const VarDecl &variable,
                const RecordDecl &record) {
  std::vector<const FieldDecl *> fields(record.field_begin(), record.field_end());
  const Stmt *body = function.decl->getBody();
  if (fields.size() != 2 ||
      !areBitCastable(context.ast, fields[0]->getType(), fields[1]->getType()))
    return;
  const FieldDecl *writtenField = nullptr;
  const Expr *store = nullptr;
  const VarDecl *source = nullptr;
  if (const auto *list = dyn_cast_or_null<InitListExpr>(variable.getInit());
      list && list->getNumInits() == 1) {
    writtenField = list->getInitializedFieldInUnion();
    store = list;
    source = getUncastVariable(list->getInit(0));
  }
  auto getAccessedMember = [&](const Expr *expr) -> const ValueDecl * {
    const auto *member = dyn_cast<MemberExpr>(expr->IgnoreParens());
    return member && getUncastVariable(member->getBase()) == &variable ? member->getMemberDecl()
                                                                       : nullptr;
  };
  for (const BinaryOperator *assignment : findEvaluatedNodes<BinaryOperator>(body))
    if (assignment->getOpcode() == BO_Assign && getAccessedMember(assignment->getLHS())) {
      writtenField = cast<FieldDecl>(getAccessedMember(assignment->getLHS()));
      store = assignment;
      source = getUncastVariable(assignment->getRHS());
    }
  auto referenceCount =
      llvm::count_if(findEvaluatedNodes<DeclRefExpr>(body),
                     [&](const DeclRefExpr *name) { return name->getDecl() == &variable; });
  if (!writtenField || referenceCount != llvm::count_if(findEvaluatedNodes<MemberExpr>(body),
                                                        [&](const MemberExpr *member) {
                                                          return getAccessedMember(member) ==
                                                                 writtenField;
                                                        }))
    return;
  const FieldDecl *unreadField = fields[writtenField == fields[0] ? 1 : 0];
  for (const Conversion &conversion : findValueConversions(context, function, body))
    if (((source && getUncastVariable(conversion.operand) == source) ||
         getAccessedMember(conversion.operand)) &&
        conversion.type->isIntegerType() == unreadField->getType()->isIntegerType() &&
        isAfterStatement(context, conversion, *store))
      reportUnreadCopy(context, function, conversion, store->getSourceRange(),
                       fmt::format("{}.{}", variable.getName(), unreadField->getName()));
}

bool isFloatToBitsCall(const CallExpr *call) {
  return llvm::is_contained({"__double_as_longlong", "__float_as_int", "__float_as_uint"},
                            getCalleeName(*call));
}

bool isBitsToFloatCall(const CallExpr *call) {
  return llvm::is_contained({"__longlong_as_double", "__int_as_float", "__uint_as_float"},
                            getCalleeName(*call));
}

void reportWithIntrinsic(CheckContext &context, const CallGraphNode &function,
                         const Conversion &conversion, const CallExpr &casCall) {
  bool toFloating = conversion.type->isRealFloatingType();
  QualType integerType = toFloating ? conversion.operand->getType() : conversion.type;
  bool is64Bit = context.ast.getTypeSize(integerType) == 64;
  StringRef integerName = is64Bit                              ? "longlong"
                          : integerType->isSignedIntegerType() ? "int"
                                                               : "uint";
  StringRef floatName = is64Bit ? "double" : "float";
  std::string intrinsic = fmt::format("__{}_as_{}", toFloating ? integerName : floatName,
                                      toFloating ? floatName : integerName);
  FixBuilder fix(context.parsed);
  if (StringRef operand = context.parsed.getText(conversion.operand->getSourceRange());
      !operand.empty())
    fix.replaceText(conversion.spelledExpr->getSourceRange(),
                    fmt::format("{}({})", intrinsic, operand));
  reportValueConversion(context, function, conversion, casCall.getSourceRange(),
                        "this operand is a floating-point bit pattern", fix,
                        fmt::format("use '{}'", intrinsic));
}

/// Checks for a compare-and-swap on floating-point bits that converts by value in one direction.
void checkCompareAndSwap(CheckContext &context, const CallGraphNode &function,
                         const CallExpr &casCall) {
  const Stmt *body = function.decl->getBody();
  llvm::SmallPtrSet<const VarDecl *, 4> bitVariables{getUncastVariable(casCall.getArg(1))};
  for (const BinaryOperator *assignment : findEvaluatedNodes<BinaryOperator>(body))
    if (assignment->getOpcode() == BO_Assign &&
        assignment->getRHS()->IgnoreParenCasts() == &casCall)
      bitVariables.insert(getUncastVariable(assignment->getLHS()));
  for (const DeclStmt *statement : findEvaluatedNodes<DeclStmt>(body))
    for (const Decl *decl : statement->decls())
      if (const auto *variable = dyn_cast<VarDecl>(decl);
          variable && variable->hasInit() && variable->getInit()->IgnoreParenCasts() == &casCall)
        bitVariables.insert(variable);
  bitVariables.erase(nullptr);

  const Expr *storedValue = casCall.getArg(2);
  if (const VarDecl *variable = getUncastVariable(storedValue); variable && variable->hasInit())
    storedValue = variable->getInit();
  const auto *storedCall = dyn_cast<CallExpr>(storedValue->IgnoreParenCasts());
  bool storesBits = storedCall && isFloatToBitsCall(storedCall);
  if (!storesBits && llvm::none_of(findEvaluatedNodes<CallExpr>(body), [&](const CallExpr *call) {
        return isBitsToFloatCall(call) &&
               bitVariables.contains(getUncastVariable(call->getArg(0)->IgnoreParenCasts()));
      }))
    return;
  for (const Conversion &conversion : findValueConversions(context, function, body))
    if (conversion.type->isRealFloatingType()
            ? bitVariables.contains(getUncastVariable(conversion.operand))
            : conversion.operand == storedValue->IgnoreParenCasts())
      reportWithIntrinsic(context, function, conversion, casCall);
}

class ValueCastForBitCast : public Check {
public:
  void run(CheckContext &context) override {
    // Visit template patterns first, so that a non-dependent finding is reported with its fix.
    llvm::DenseSet<SourceLocation> visitedLocations;
    for (bool isInstantiation : {false, true}) {
      auto shouldCheck = [&](const CallGraphNode *function, SourceLocation location) {
        return function && function->isProjectCode &&
               function->decl->isTemplateInstantiation() == isInstantiation &&
               visitedLocations.insert(location).second;
      };
      for (auto [function, call, evaluation] : context.callGraph.getOccurrences<CallExpr>()) {
        if (call->getNumArgs() != 3 || call->isInstantiationDependent())
          continue;
        StringRef name = getCalleeName(*call);
        bool isCopy = llvm::is_contained({"memcpy", "__builtin_memcpy", "memmove"}, name);
        if ((isCopy || name.starts_with("atomicCAS")) && shouldCheck(function, call->getExprLoc()))
          (isCopy ? checkMemcpy : checkCompareAndSwap)(context, *function, *call);
      }
      for (auto [function, variable, evaluation] : context.callGraph.getVariables())
        if (const RecordDecl *record = variable->getType()->getAsRecordDecl();
            record && record->isUnion() && !record->isDependentType() &&
            variable->isLocalVarDecl() && variable->getIdentifier() &&
            shouldCheck(function, variable->getLocation()))
          checkUnion(context, *function, *variable, *record);
    }
  }
};

const RegisterCheck<ValueCastForBitCast> valueCastForBitCastEntry({
    .name = "value-cast-for-bit-cast",
    .summary = "A value conversion between integer and floating-point types is used where a bit "
               "cast was intended.",
    .rationale =
        R"(The code must match one of three patterns that imply a bit cast. Names are not evidence.

- It copies the bits with `memcpy` into a local that it never reads, and converts the source.
- It stores the bits in a union whose other member it never reads.
- It calls `atomicCAS` with a bit cast in one direction and a value conversion in the other.)",
    .toolchains = "Every compiler accepts it without a diagnostic.",
    .fix = "Uses the local, the union's other member, or an intrinsic such as "
           "`__longlong_as_double`. That changes the result, so it is unsafe.",
    .badExample = R"(__device__ double fromBits(long long word) {
  double result;
  memcpy(&result, &word, sizeof result);
  return word;
}
)",
    .goodExample = R"(__device__ double fromBits(long long word) {
  double result;
  memcpy(&result, &word, sizeof result);
  return result;
}
)",
});

} // namespace
} // namespace gpulint
