#include "OpenCL/KernelCheck.h"
#include "gpulint/OpenCL/Analysis/Alignment.h"
#include "gpulint/OpenCL/Analysis/Precision.h"

#include <clang/AST/TypeLoc.h>

namespace gpulint {
namespace {

using namespace clang;

/// The maximum combined length of the pointer and index expressions that a safe fix duplicates.
constexpr std::size_t maxRepeatedLength = 24;

/// A cast from a pointer to scalars to a pointer type with stricter alignment.
struct WideningCast {
  const Body *body;
  const CastExpr *cast;
  const Expr *source;
  QualType targetType;
  std::uint64_t alignment;
  const Expr *access;
};

/// Returns an expression that dereferences `pointer`, passes it to a function or returns it; null
/// if there is none.
const Expr *findPointerAccess(const Body &body, const Expr *pointer, int depth = 0) {
  const auto *user = dyn_cast_or_null<Expr>(body.getUser(pointer));
  const auto *unary = dyn_cast_or_null<UnaryOperator>(user);
  if (isa_and_nonnull<ArraySubscriptExpr, ExtVectorElementExpr>(user) ||
      (unary && unary->getOpcode() == UO_Deref)) {
    const auto *address = dyn_cast_or_null<UnaryOperator>(body.getUser(user));
    if (address && address->getOpcode() == UO_AddrOf)
      return findPointerAccess(body, address, depth);
    return isa_and_nonnull<UnaryExprOrTypeTraitExpr>(body.getUser(user)) ? nullptr : user;
  }
  if (const std::optional<Call> call = getAsCall(user))
    return call->name.starts_with("prefetch") || call->name == "printf" ? nullptr : user;
  if (const VarDecl *variable = body.getDestination(pointer); variable && depth < 4) {
    for (const DeclRefExpr *use : body.getReferences(*variable))
      if (body.getOutermostWrapper(use) != use ||
          !isa_and_nonnull<BinaryOperator>(body.getParent(use)))
        if (const Expr *access = findPointerAccess(body, use, depth + 1))
          return access;
    return nullptr;
  }
  if (isa_and_nonnull<BinaryOperator, UnaryOperator, ConditionalOperator>(user) &&
      user->getType()->isPointerType())
    return findPointerAccess(body, user, depth);
  return isa_and_nonnull<ReturnStmt>(body.getUser(pointer)) ? pointer : nullptr;
}

std::optional<WideningCast> getAsWideningCast(const ASTContext &ast, const Body &body,
                                              const CastExpr &cast) {
  if (cast.getCastKind() != CK_BitCast || !cast.getType()->isPointerType())
    return std::nullopt;
  const Expr *source = cast.getSubExpr()->IgnoreParenImpCasts();
  while (const auto *voidCast = dyn_cast<CStyleCastExpr>(source)) {
    if (!voidCast->getType()->isVoidPointerType())
      break;
    source = voidCast->getSubExpr()->IgnoreParenImpCasts();
  }
  if (!source->getType()->isPointerType() && !source->getType()->isArrayType())
    return std::nullopt;
  const QualType targetType = cast.getType()->getPointeeType(),
                 sourceElementType = ast.getBaseElementType(
                     source->getType()->isArrayType() ? source->getType()
                                                      : source->getType()->getPointeeType());
  const auto isNumeric = [](QualType type) { return type->isVectorType() || type->isRealType(); };
  if (!isNumeric(targetType) || !isNumeric(sourceElementType) ||
      ast.getTypeAlign(targetType) <= ast.getTypeAlign(sourceElementType))
    return std::nullopt;
  const Expr *access = findPointerAccess(body, &cast);
  if (!access)
    return std::nullopt;
  return WideningCast{&body,
                      &cast,
                      source,
                      targetType,
                      std::uint64_t(ast.getTypeAlignInChars(targetType).getQuantity()),
                      access};
}

/// Rewrites `*(float4 *)p` or `((float4 *)p)[i]`, read or assigned to, with vload4 and vstore4.
std::optional<Fix> buildVloadOrVstoreFix(const ParsedAST &parsed, const WideningCast &widening) {
  const Body &body = *widening.body;
  const auto *vector = widening.targetType->getAs<VectorType>();
  const auto *subscript = dyn_cast<ArraySubscriptExpr>(widening.access);
  const QualType sourceType = widening.source->getType();
  const QualType sourceElementType = sourceType->isArrayType()
                                         ? sourceType->getAsArrayTypeUnsafe()->getElementType()
                                         : sourceType->getPointeeType();
  // vload3 has a stride of 3 scalars and a vector pointer has 4. Neither vloadN nor vstoreN accepts
  // volatile memory.
  if (!vector || body.getUser(widening.cast) != widening.access || getAsCall(widening.access) ||
      isa<ExtVectorElementExpr>(widening.access) ||
      !parsed.ast.hasSameUnqualifiedType(sourceElementType, vector->getElementType()) ||
      (subscript && vector->getNumElements() == 3) || widening.targetType.isVolatileQualified() ||
      sourceElementType.isVolatileQualified() || parsed.pass.openCLProfile->isTemplate())
    return std::nullopt;
  const std::string pointer = getKernelText(parsed, widening.source->getSourceRange());
  const std::string index =
      subscript ? getKernelText(parsed, subscript->getIdx()->getSourceRange()) : "0";
  const auto isCommaExpression = [](const Expr *expr) {
    const auto *binary = dyn_cast<BinaryOperator>(expr->IgnoreImpCasts());
    return binary && binary->isCommaOp();
  };
  if (pointer.empty() || index.empty() || isCommaExpression(widening.source) ||
      (subscript && isCommaExpression(subscript->getIdx())))
    return std::nullopt;
  // The function name determines the vector width, and the pointer determines the element type.
  FixBuilder fix(parsed);
  fix.ignoreInactiveBranches();
  dependOnOperandTypes(fix, parsed, body, *widening.cast);
  // Another definition of a macro may assign to an argument that this definition only reads.
  fix.markUnsafe(widening.access->getBeginLoc().isMacroID() &&
                 hasConfigurableText(parsed, widening.access->getSourceRange()));
  const unsigned width = vector->getNumElements();
  const std::string load = fmt::format("vload{}({}, {})", width, index, pointer);

  const Expr *object = body.getOutermostWrapper(widening.access);
  while (const auto *component = dyn_cast_or_null<ExtVectorElementExpr>(body.getParent(object)))
    object = body.getOutermostWrapper(component);
  if (!object->isGLValue())
    return fix.replaceText(widening.access->getSourceRange(), load)
        .buildSafeFix(fmt::format("read it with vload{}", width));

  const auto *store = dyn_cast_or_null<BinaryOperator>(body.getParent(object));
  if (!store || !store->isAssignmentOp() || object->IgnoreParens() != widening.access ||
      isa_and_nonnull<Expr>(body.getUser(store)) || body.getDestination(store))
    return std::nullopt;
  const std::optional<FileRange> storeRange = parsed.getFileRange(store->getSourceRange()),
                                 valueRange =
                                     parsed.getFileRange(store->getRHS()->getSourceRange());
  if (!storeRange || !valueRange ||
      (store->isCompoundAssignmentOp() && isUnsafeToRepeat(*widening.access, parsed.ast)))
    return std::nullopt;
  std::string valuePrefix;
  if (store->isCompoundAssignmentOp())
    valuePrefix = fmt::format("{} {} (", load, store->getOpcodeStr().drop_back());
  else if (!store->getRHS()->IgnoreImpCasts()->getType()->isVectorType())
    valuePrefix = fmt::format("({})(", getKernelTypeName(parsed, widening.targetType));
  fix.markUnsafe(store->isCompoundAssignmentOp() &&
                 pointer.size() + index.size() > maxRepeatedLength);
  return fix
      .replaceText(FileRange{storeRange->file, storeRange->begin, valueRange->begin},
                   fmt::format("vstore{}({}", width, valuePrefix))
      .replaceText(FileRange{storeRange->file, storeRange->end, storeRange->end},
                   fmt::format("{}, {}, {})", valuePrefix.empty() ? "" : ")", index, pointer))
      .buildSafeFix(fmt::format("write it with vstore{}", width));
}

/// Returns a fix that aligns `array` for `strictestCast`, its use with the largest alignment.
std::optional<Fix> buildAlignmentFix(const ParsedAST &parsed, const VarDecl &array,
                                     const WideningCast &strictestCast) {
  std::string alignment = std::to_string(strictestCast.alignment);
  if (parsed.pass.openCLProfile->isTemplate() ||
      ConfigurableTypeFinder(parsed, *strictestCast.body, strictestCast.cast->getBeginLoc())
          .hasConfigurableOperand(strictestCast.cast)) {
    const auto *explicitCast = dyn_cast<ExplicitCastExpr>(strictestCast.cast);
    const auto pointer =
        explicitCast ? explicitCast->getTypeInfoAsWritten()->getTypeLoc().getAs<PointerTypeLoc>()
                     : PointerTypeLoc();
    const std::string type =
        pointer
            ? getKernelText(parsed, pointer.getPointeeLoc().getUnqualifiedLoc().getSourceRange())
            : "";
    if (type.empty())
      return std::nullopt;
    alignment = fmt::format("sizeof({})", type);
  }
  if (!array.getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc().getAsAdjusted<ArrayTypeLoc>())
    return std::nullopt;
  return FixBuilder(parsed)
      .insertAfter(array.getTypeSourceInfo()->getTypeLoc().getEndLoc(),
                   fmt::format(" __attribute__((aligned({})))", alignment))
      .buildSafeFix(fmt::format("align '{}' to {} bytes", array.getName(), alignment));
}

class UnalignedAccess : public KernelCheck {
public:
  void run(CheckContext &context) override {
    const std::deque<Body> bodies = collectBodies(context.parsed);
    PointerOriginAnalysis originAnalysis(context.parsed, bodies);
    llvm::MapVector<const VarDecl *, std::vector<WideningCast>> underAlignedArrays;
    for (const Body &body : bodies)
      for (const CastExpr *cast : body.findAll<CastExpr>()) {
        const std::optional<WideningCast> widening = getAsWideningCast(context.ast, body, *cast);
        if (!widening)
          continue;
        const std::vector<PointerOrigin> pointerOrigins =
            originAnalysis.getOrigins(body, widening->source);
        const auto misalignedOrigin =
            llvm::find_if(pointerOrigins, [&](const PointerOrigin &origin) {
              return widening->targetType->isVectorType() &&
                     origin.offset.isNeverMultipleOf(widening->alignment);
            });
        if (misalignedOrigin != pointerOrigins.end()) {
          reportMisalignedOffset(context, *widening, *misalignedOrigin);
          continue;
        }
        for (const PointerOrigin &origin : pointerOrigins)
          if (!isa<ParmVarDecl>(origin.base) &&
              getAlignment(context, *origin.base) < widening->alignment)
            underAlignedArrays[origin.base].push_back(*widening);
      }
    for (const auto &[array, uses] : underAlignedArrays) {
      const WideningCast &strictestCast =
          *std::ranges::max_element(uses, {}, &WideningCast::alignment);
      for (const WideningCast &widening : uses)
        reportAccess(
            context, widening,
            fmt::format("'{}' is aligned to {} bytes, but is accessed as '{}', which needs {}",
                        array->getName(), getAlignment(context, *array),
                        getKernelTypeName(context.parsed, widening.targetType), widening.alignment))
            .markAtRiskOn({Toolchain::OpenCL})
            .setCause(array->getName().str())
            .addNote(array->getLocation(), "the array is declared here")
            .setFix(buildAlignmentFix(context.parsed, *array, strictestCast));
    }
  }

private:
  static std::uint64_t getAlignment(CheckContext &context, const VarDecl &array) {
    return context.ast.getDeclAlign(&array).getQuantity();
  }

  static FindingBuilder &reportAccess(CheckContext &context, const WideningCast &widening,
                                      std::string message) {
    FindingBuilder &builder =
        context.reportFinding(widening.cast->getSourceRange(), std::move(message));
    if (!widening.body->contains(widening.access, widening.cast))
      builder.addNote(widening.access->getSourceRange(), "it is accessed here");
    return builder;
  }

  static void reportMisalignedOffset(CheckContext &context, const WideningCast &widening,
                                     const PointerOrigin &origin) {
    FindingBuilder &builder = reportAccess(
        context, widening,
        fmt::format("a '{}' is accessed at an offset into '{}' that is never a multiple of its {} "
                    "bytes",
                    getKernelTypeName(context.parsed, widening.targetType), origin.base->getName(),
                    widening.alignment));
    // In a helper function, another argument may restrict the vector access to aligned pointers.
    const bool isAlwaysMisaligned = !context.pass.openCLProfile->isTemplate() &&
                                    (origin.base->hasGlobalStorage() ||
                                     origin.base->getDeclContext() == widening.body->function);
    builder.setVerdict({Toolchain::OpenCL},
                       isAlwaysMisaligned ? Verdict::Miscompiles : Verdict::AtRisk);
    if (std::optional<Fix> fix = buildVloadOrVstoreFix(context.parsed, widening))
      builder.setFix(std::move(fix));
    else
      builder.setAdvice("keep the scalar pointer, and use vloadN and vstoreN");
  }
};

const RegisterCheck<UnalignedAccess> unalignedAccessEntry({
    .name = "cl-unaligned-access",
    .summary = "Scalars are accessed through a vector pointer that is not aligned for it.",
    .rationale =
        "A vector must be aligned to its size. An array of scalars is aligned only for one "
        "scalar, and an offset that is not a whole number of vectors is never aligned. Buffer "
        "arguments count as aligned, and an unknown offset is not reported. An array read as "
        "wider scalars is reported too.",
    .toolchains = "NVIDIA's compiler emits aligned loads that fault; PoCL crashes on a bad offset.",
    .fix = "Safe: align the array, or use `vloadN` and `vstoreN` for a bad offset. These two are "
           "unsafe if a type depends on the configuration, or if a compound assignment would "
           "repeat a long address.",
    .badExample = R"(__kernel void next(__global const float *in, __global float4 *out) {
  out[0] = *(__global const float4 *)(in + 1);
}
)",
    .goodExample = R"(__kernel void next(__global const float *in, __global float4 *out) {
  out[0] = vload4(0, in + 1);
}
)",
    .exampleSuffix = ".cl",
});

} // namespace
} // namespace gpulint
