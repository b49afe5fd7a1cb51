#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/Qualifiers.h"
#include "gpulint/Checks/Check.h"

#include <llvm/ADT/MapVector.h>

using namespace clang;

namespace gpulint {
namespace {

/// Returns the first expression in `root` that references the built-in variable `name`, directly or
/// through variable initializers; null if there is none.
const Expr *findBuiltinVariableUse(const CheckContext &context, const Stmt *root,
                                   llvm::StringRef name, bool constantsOnly, unsigned depth = 0) {
  constexpr unsigned maxVariableDepth = 3;
  if (!root || isa<UnaryExprOrTypeTraitExpr>(root))
    return nullptr;
  if (const auto *operand = dyn_cast<OpaqueValueExpr>(root))
    return findBuiltinVariableUse(context, operand->getSourceExpr(), name, constantsOnly, depth);
  if (const VarDecl *variable = isa<DeclRefExpr>(root) ? getReferencedVariable(root) : nullptr) {
    bool shouldFollowInitializer =
        depth < maxVariableDepth && !isa<ParmVarDecl>(variable) &&
        (!constantsOnly || (variable->getType().isConstQualified() && !variable->isConstexpr()));
    bool match =
        isBuiltinVariable(context, *variable)
            ? variable->getName() == name
            : shouldFollowInitializer && findBuiltinVariableUse(context, variable->getInit(), name,
                                                                constantsOnly, depth + 1);
    return match ? cast<Expr>(root) : nullptr;
  }
  for (const Stmt *child : root->children())
    if (const Expr *match = findBuiltinVariableUse(context, child, name, constantsOnly, depth))
      return match;
  return nullptr;
}

/// Returns the value of `expr` if it consists only of literals and constants initialized from
/// literals; nullopt otherwise.
std::optional<std::int64_t> evaluateLiteralExpr(const CheckContext &context, const Expr &expr,
                                                unsigned depth = 0) {
  bool isLiteral = depth < 3;
  forEachNode(&expr, [&](const Stmt &node) {
    if (const VarDecl *variable = isa<DeclRefExpr>(node) ? getReferencedVariable(&node) : nullptr)
      isLiteral = isLiteral && !isBuiltinVariable(context, *variable) && variable->getInit() &&
                  evaluateLiteralExpr(context, *variable->getInit(), depth + 1);
    else if (!isa<IntegerLiteral, ParenExpr, CastExpr, BinaryOperator, ConstantExpr>(node))
      isLiteral = false;
  });
  return isLiteral ? evaluateInteger(&expr, context.ast) : std::nullopt;
}

bool hasWideWavefront(const CompilerPass &pass) {
  llvm::StringRef architecture = pass.architecture;
  return pass.dialect == Dialect::Hip && !architecture.starts_with("gfx1");
}

/// The assumptions about the lane count in one function's body.
struct LaneAssumptions {
  const Expr *warpSizeUse = nullptr;
  /// A vote or broadcast, which operates on all lanes regardless of the hardware's lane count.
  const Expr *fullWarpCall = nullptr;
  bool hasShuffle = false;
  bool testsWarpSize = false;
  std::vector<const Expr *> fixedWidthExprs;
};

class WarpSize : public Check {
public:
  void run(CheckContext &context) override {
    if (!context.isDevicePass())
      return;
    if (context.pass.emulatesNvcc())
      checkConstantUses(context);
    if (hasWideWavefront(context.pass)) {
      checkFixedWidths(context);
      checkBallots(context);
    }
  }

private:
  static void checkConstantUses(CheckContext &context) {
    auto checkConstantExpr = [&](const Stmt *constant) {
      if (const Expr *reference = findBuiltinVariableUse(context, constant, "warpSize", true))
        context
            .reportFinding(reference->getSourceRange(), "'warpSize' is not a compile-time constant")
            .setCause("constant")
            .markRejectedBy(onlyNvcc)
            .setAdvice("define a project constant for each architecture");
    };
    auto checkBounds = [&](const DeclaratorDecl &decl) {
      if (decl.getType()->isArrayType() && decl.getTypeSourceInfo())
        for (TypeLoc type = decl.getTypeSourceInfo()->getTypeLoc(); type;
             type = type.getNextTypeLoc())
          if (auto array = type.getAs<ArrayTypeLoc>())
            checkConstantExpr(array.getSizeExpr());
    };
    for (const StmtOccurrence<DeclRefExpr> &occurrence :
         context.callGraph.getOccurrences<DeclRefExpr>())
      if (occurrence.evaluation == EvaluationContext::Constant &&
          occurrence.function->isProjectCode)
        checkConstantExpr(occurrence.node);
    for (const StmtOccurrence<VarDecl> &occurrence : context.callGraph.getVariables()) {
      if (occurrence.function && !occurrence.function->isProjectCode)
        continue;
      checkBounds(*occurrence.node);
      if (!occurrence.function && occurrence.node->isConstexpr())
        checkConstantExpr(occurrence.node->getInit());
    }
    for (const CXXRecordDecl *record : context.callGraph.getRecords())
      for (const FieldDecl *field : record->fields())
        checkBounds(*field);
  }

  static void checkFixedWidths(CheckContext &context) {
    llvm::MapVector<const CallGraphNode *, LaneAssumptions> functions = collectAssumptions(context);
    for (const auto &[function, localAssumptions] : functions) {
      // A callee's uses and tests of warpSize also count for its caller.
      LaneAssumptions mergedAssumptions = localAssumptions;
      for (const CallEdge &edge : function->edges)
        if (auto callee = functions.find(edge.callee); callee != functions.end()) {
          mergedAssumptions.testsWarpSize |= callee->second.testsWarpSize;
          if (!mergedAssumptions.warpSizeUse)
            mergedAssumptions.warpSizeUse = callee->second.warpSizeUse;
        }
      const Expr *evidence = mergedAssumptions.warpSizeUse ? mergedAssumptions.warpSizeUse
                                                           : mergedAssumptions.fullWarpCall;
      if (mergedAssumptions.testsWarpSize || !evidence)
        continue;
      for (const Expr *lane : localAssumptions.fixedWidthExprs)
        reportFixedWidth(context, *lane, "this expression assumes 32 lanes", *evidence);
    }

    for (const StmtOccurrence<ForStmt> &occurrence : context.callGraph.getOccurrences<ForStmt>()) {
      const Expr *loopBound = isProjectDeviceFunction(*occurrence.function)
                                  ? findFixedWidthLoopBound(context, *occurrence.node)
                                  : nullptr;
      if (!loopBound || !containsShuffle(context, *occurrence.node, functions))
        continue;
      for (const auto &[function, assumptions] : functions)
        if (assumptions.warpSizeUse && !assumptions.testsWarpSize &&
            (function == occurrence.function ||
             llvm::any_of(function->edges, [&](const CallEdge &edge) {
               return edge.callee == occurrence.function;
             })))
          reportFixedWidth(context, *loopBound, "this loop spans 32 lanes",
                           *assumptions.warpSizeUse);
    }
  }

  static bool isProjectDeviceFunction(const CallGraphNode &function) {
    return function.isProjectCode && runsOnDevice(function);
  }

  static llvm::MapVector<const CallGraphNode *, LaneAssumptions>
  collectAssumptions(const CheckContext &context) {
    llvm::MapVector<const CallGraphNode *, LaneAssumptions> functions;
    for (const StmtOccurrence<Expr> &occurrence : findStaticVariableUses(context)) {
      const VarDecl &variable = *getStaticVariable(*occurrence.node);
      // The SDK references warpSize in the default width argument of every shuffle.
      if (!isBuiltinVariable(context, variable) || variable.getName() != "warpSize" ||
          !context.parsed.isProjectCode(occurrence.node->getExprLoc()))
        continue;
      LaneAssumptions &assumptions = functions[occurrence.function];
      const Stmt *parentStmt = occurrence.node;
      do
        parentStmt = context.callGraph.getParent(*occurrence.function, *parentStmt);
      while (isa_and_nonnull<CastExpr, ParenExpr>(parentStmt));
      const auto *comparison = dyn_cast_or_null<BinaryOperator>(parentStmt);
      if (comparison && comparison->isComparisonOp() &&
          (evaluateLiteralExpr(context, *comparison->getLHS()) ||
           evaluateLiteralExpr(context, *comparison->getRHS())))
        assumptions.testsWarpSize = true;
      else if (!assumptions.warpSizeUse)
        assumptions.warpSizeUse = occurrence.node;
    }
    for (const StmtOccurrence<CallExpr> &occurrence :
         context.callGraph.getOccurrences<CallExpr>()) {
      llvm::StringRef name =
          isProjectDeviceFunction(*occurrence.function) ? getCalleeName(*occurrence.node) : "";
      if (!name.starts_with("__"))
        continue;
      bool hasWidth =
          occurrence.node->getNumArgs() > 2 && !isa<CXXDefaultArgExpr>(occurrence.node->getArg(2));
      if (name.starts_with("__shfl"))
        functions[occurrence.function].hasShuffle = true;
      if (name == "__ballot" || name == "__any" || name == "__all" ||
          (name == "__shfl" && !hasWidth))
        functions[occurrence.function].fullWarpCall = occurrence.node;
    }
    if (functions.empty())
      return functions;
    for (const StmtOccurrence<BinaryOperator> &occurrence :
         context.callGraph.getOccurrences<BinaryOperator>())
      if (isProjectDeviceFunction(*occurrence.function) &&
          dividesThreadIndexBy32(context, *occurrence.node))
        functions[occurrence.function].fixedWidthExprs.push_back(occurrence.node);
    return functions;
  }

  static bool dividesThreadIndexBy32(const CheckContext &context, const BinaryOperator &operation) {
    static const std::map<BinaryOperatorKind, std::int64_t> operands{
        {BO_Rem, 32}, {BO_Div, 32}, {BO_And, 31}, {BO_Shr, 5}};
    auto operand = operands.find(operation.getOpcode());
    return operand != operands.end() &&
           evaluateLiteralExpr(context, *operation.getRHS()) == operand->second &&
           findBuiltinVariableUse(context, operation.getLHS(), "threadIdx", false);
  }

  /// Returns the 16 in `for (int offset = 16; offset > 0; offset /= 2)`, or the bound 32 of the
  /// equivalent doubling loop; null for any other loop.
  static const Expr *findFixedWidthLoopBound(const CheckContext &context, const ForStmt &loop) {
    const auto *step = dyn_cast_or_null<CompoundAssignOperator>(loop.getInc());
    const VarDecl *offset = step ? getReferencedVariable(step->getLHS()) : nullptr;
    if (!offset || !offset->getInit())
      return nullptr;
    if (step->getOpcode() == BO_DivAssign || step->getOpcode() == BO_ShrAssign)
      return evaluateLiteralExpr(context, *offset->getInit()) == 16 ? offset->getInit() : nullptr;
    const auto *bound = dyn_cast_or_null<BinaryOperator>(loop.getCond());
    bool isDoubling = step->getOpcode() == BO_MulAssign || step->getOpcode() == BO_ShlAssign;
    return isDoubling && bound && bound->getOpcode() == BO_LT &&
                   evaluateLiteralExpr(context, *bound->getRHS()) == 32
               ? bound->getRHS()
               : nullptr;
  }

  static bool
  containsShuffle(CheckContext &context, const ForStmt &loop,
                  const llvm::MapVector<const CallGraphNode *, LaneAssumptions> &functions) {
    bool hasMatch = false;
    forEachNode(loop.getBody(), [&](const Stmt &node) {
      const auto *call = dyn_cast<CallExpr>(&node);
      if (call && call->getDirectCallee())
        hasMatch |=
            getCalleeName(node).starts_with("__shfl") ||
            functions.lookup(&context.callGraph.analyzeBody(*call->getDirectCallee())).hasShuffle;
    });
    return hasMatch;
  }

  static void reportFixedWidth(CheckContext &context, const Expr &expr, llvm::StringRef description,
                               const Expr &evidence) {
    context
        .reportFinding(
            expr.getSourceRange(),
            fmt::format("{}, but the surrounding code uses a 64-lane wavefront", description))
        .markAtRiskOn(onlyHipcc)
        .addNote(evidence.getSourceRange(), "this depends on the hardware's lane count")
        .setAdvice("use warpSize throughout, or pass 32 as the width of each shuffle");
  }

  static void checkBallots(CheckContext &context) {
    for (const StmtOccurrence<CallExpr> &occurrence :
         context.callGraph.getOccurrences<CallExpr>()) {
      if (!isProjectDeviceFunction(*occurrence.function) ||
          !getCalleeName(*occurrence.node).starts_with("__ballot"))
        continue;
      const auto *conversion = dyn_cast_or_null<ImplicitCastExpr>(
          context.callGraph.getParent(*occurrence.function, *occurrence.node));
      if (conversion && conversion->getCastKind() == CK_IntegralCast &&
          !conversion->isPartOfExplicitCast() &&
          context.ast.getTypeSize(conversion->getType()) < 64)
        context
            .reportFinding(occurrence.node->getSourceRange(),
                           "the 64-lane ballot is truncated to 32 bits")
            .setCause("ballot")
            .markAtRiskOn(onlyHipcc)
            .setAdvice("store it in a 64-bit integer, and count its bits with __popcll");
    }
  }
};

const RegisterCheck<WarpSize> warpSizeEntry({
    .name = "warp-size",
    .summary = "Code assumes that a warp has 32 lanes, or that `warpSize` is a constant.",
    .rationale =
        "AMD's data center GPUs have 64-lane wavefronts. A hard-coded 32 is harmless if the "
        "code uses it consistently, so it is reported only with evidence of mixed widths: a "
        "lane index computed with 32, or a shuffle loop that starts at 16, combined with "
        "`warpSize`, a vote or a broadcast; or a ballot that is truncated to 32 bits. Code that "
        "compares `warpSize` with a constant is assumed to handle both widths. Under nvcc, "
        "`warpSize` is a run-time value.",
    .toolchains = "hipcc compiles mixed widths without a diagnostic, and the result is likely "
                  "incorrect on gfx8 and gfx9. nvcc rejects `warpSize` as an array bound, a "
                  "template argument or a `constexpr` value.",
    .fix = "None: the intended width is not known.",
    .badExample = R"(__global__ void stage(float* x) {
  __shared__ float lanes[warpSize];
  lanes[threadIdx.x % warpSize] = x[threadIdx.x];
}
)",
    .goodExample = R"(constexpr int max_lanes = 64;
__global__ void stage(float* x) {
  __shared__ float lanes[max_lanes];
  lanes[threadIdx.x % warpSize] = x[threadIdx.x];
}
)",
});

} // namespace
} // namespace gpulint
