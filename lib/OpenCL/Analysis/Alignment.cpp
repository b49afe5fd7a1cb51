#include "gpulint/OpenCL/Analysis/Alignment.h"

#include "gpulint/OpenCL/Profile.h"

#include <clang/AST/Attr.h>

namespace gpulint {

using namespace clang;

namespace {

constexpr std::size_t maxOrigins = 16;

/// Returns the largest power of two, up to `maxModulus`, that divides `value`.
std::uint64_t getPowerOfTwoFactor(std::uint64_t value) {
  value |= Congruence::maxModulus;
  return value & -value;
}

} // namespace

Congruence Congruence::fromValue(std::uint64_t value, std::uint64_t modulus) {
  return {modulus, value % modulus};
}

Congruence Congruence::operator+(Congruence other) const {
  return fromValue(remainder + other.remainder, std::min(modulus, other.modulus));
}

Congruence Congruence::operator*(Congruence other) const {
  return fromValue(remainder * other.remainder,
                   getPowerOfTwoFactor(modulus * other.modulus | modulus * other.remainder |
                                       other.modulus * remainder));
}

Congruence Congruence::operator|(Congruence other) const {
  return fromValue(remainder,
                   getPowerOfTwoFactor(modulus | other.modulus | (remainder ^ other.remainder)));
}

bool isOpenCLKernel(const FunctionDecl &function) {
  return function.hasAttr<DeviceKernelAttr>();
}

/// Returns the congruence of the sum of any number of repetitions of `write`.
Congruence PointerOriginAnalysis::evaluateStep(const Body &body, const Write &write) {
  return write.kind == Write::Kind::Increment && write.value
             ? evaluateCongruence(body, write.value) * Congruence()
             : Congruence();
}

Congruence PointerOriginAnalysis::evaluateCongruence(const Body &body, const VarDecl &variable) {
  if (const auto [entry, isNew] = congruenceCache_.try_emplace(&variable); !isNew)
    return entry->second;
  std::optional<Congruence> initialValue;
  Congruence stepSum = Congruence::fromValue(0);
  for (const Write &write : body.getWrites(variable)) {
    if (write.kind != Write::Kind::Assign)
      stepSum = stepSum + evaluateStep(body, write);
    else
      initialValue = initialValue ? *initialValue | evaluateCongruence(body, write.value)
                                  : evaluateCongruence(body, write.value);
  }
  const bool isSetElsewhere =
      isa<ParmVarDecl>(variable) ||
      (variable.hasGlobalStorage() && !variable.getType().isConstQualified() &&
       variable.getType().getAddressSpace() != LangAS::opencl_constant);
  return congruenceCache_[&variable] =
             initialValue && !isSetElsewhere ? *initialValue + stepSum : Congruence();
}

Congruence PointerOriginAnalysis::evaluateCongruence(const Body &body, const Expr *integer) {
  integer = integer->IgnoreParens();
  if (!integer->getType()->isIntegerType() || integer->getType()->isBooleanType())
    return {};
  if (const auto *cast = dyn_cast<CastExpr>(integer)) {
    const unsigned bitCount = std::min<std::uint64_t>(parsed_.ast.getTypeSize(cast->getType()), 16);
    return evaluateCongruence(body, cast->getSubExpr()) +
           Congruence::fromValue(0, getPowerOfTwoFactor(1U << bitCount));
  }
  const KernelSource &source = *parsed_.pass.openCLProfile->source;
  const auto isCommandLineLiteral = [&](const IntegerLiteral *literal) {
    return parsed_.sources.isWrittenInCommandLineFile(
        parsed_.sources.getSpellingLoc(literal->getLocation()));
  };
  if (!(source.hasStubMacroValues || parsed_.pass.openCLProfile->isTemplate()) ||
      llvm::none_of(findNodes<IntegerLiteral>(integer), isCommandLineLiteral))
    if (!isa_and_nonnull<VarDecl>(getReferencedDecl(integer)))
      if (const std::optional<std::int64_t> constant = evaluateInteger(integer, parsed_.ast))
        return Congruence::fromValue(*constant);
  if (const auto *variable = getReferencedVariable(integer))
    return evaluateCongruence(body, *variable);
  if (const auto *conditional = dyn_cast<ConditionalOperator>(integer))
    return evaluateCongruence(body, conditional->getTrueExpr()) |
           evaluateCongruence(body, conditional->getFalseExpr());
  if (const auto call = getAsCall(integer);
      call && (call->name == "mul24" || call->name == "mad24") && call->arguments.size() >= 2) {
    const Congruence product =
        evaluateCongruence(body, call->arguments[0]) * evaluateCongruence(body, call->arguments[1]);
    return call->arguments.size() == 3 ? product + evaluateCongruence(body, call->arguments[2])
                                       : product;
  }
  const auto *binary = dyn_cast<BinaryOperator>(integer);
  if (!binary)
    return {};
  const Congruence left = evaluateCongruence(body, binary->getLHS()),
                   right = evaluateCongruence(body, binary->getRHS());
  switch (binary->getOpcode()) {
  case BO_Add:
    return left + right;
  case BO_Sub:
    return left + right * Congruence::fromValue(-1);
  case BO_Mul:
    return left * right;
  case BO_Shl:
    return right.modulus == Congruence::maxModulus && right.remainder < 32
               ? left * Congruence::fromValue(std::uint64_t(1) << right.remainder)
               : Congruence();
  case BO_Or:
    return Congruence::fromValue(left.remainder | right.remainder,
                                 std::min(left.modulus, right.modulus));
  case BO_And: // A mask clears the bits below its lowest set bit.
    return Congruence::fromValue(0, getPowerOfTwoFactor(right.modulus | right.remainder));
  default:
    return {};
  }
}

std::vector<PointerOrigin> PointerOriginAnalysis::offsetOrigins(std::vector<PointerOrigin> origins,
                                                                QualType pointer,
                                                                Congruence elementCount) const {
  const QualType element = pointer->getPointeeType();
  if (element.isNull() || element->isIncompleteType() || !element->isConstantSizeType())
    return {};
  const Congruence elementSize =
      Congruence::fromValue(parsed_.ast.getTypeSizeInChars(element).getQuantity());
  for (PointerOrigin &origin : origins)
    origin.offset = origin.offset + elementCount * elementSize;
  return origins;
}

std::vector<PointerOrigin> PointerOriginAnalysis::getVariableOrigins(const Body &body,
                                                                     const VarDecl &pointer) {
  if (const auto [entry, isNew] = originCache_.try_emplace(&pointer); !isNew)
    return entry->second;
  std::vector<PointerOrigin> origins;
  if (const auto *parameter = dyn_cast<ParmVarDecl>(&pointer); parameter && body.function) {
    if (isOpenCLKernel(*body.function))
      origins.push_back({parameter, Congruence::fromValue(0)});
    for (const Body &caller : bodies_)
      for (const Call &call : caller.getCalls())
        if (declaresSameEntity(call.callee, body.function) &&
            parameter->getFunctionScopeIndex() < call.arguments.size())
          llvm::append_range(
              origins, getOrigins(caller, call.arguments[parameter->getFunctionScopeIndex()]));
  }
  unsigned definitionCount = isa<ParmVarDecl>(pointer);
  Congruence stepSum = Congruence::fromValue(0);
  for (const Write &write : body.getWrites(pointer)) {
    if (write.kind != Write::Kind::Assign) {
      stepSum = stepSum + evaluateStep(body, write);
    } else if (!isNullPointer(write.value, parsed_.ast)) {
      llvm::append_range(origins, getOrigins(body, write.value));
      ++definitionCount;
    }
  }
  origins.resize(std::min(origins.size(), maxOrigins));
  // The analysis is flow-insensitive, so the offset is unknown if there are several definitions.
  return originCache_[&pointer] = offsetOrigins(std::move(origins), pointer.getType(),
                                                definitionCount > 1 ? Congruence() : stepSum);
}

std::vector<PointerOrigin> PointerOriginAnalysis::getAddressOrigins(const Body &body,
                                                                    const Expr *object) {
  object = object->IgnoreParens();
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(object))
    return offsetOrigins(getOrigins(body, element->getBase()), element->getBase()->getType(),
                         evaluateCongruence(body, element->getIdx()));
  if (const auto *unary = dyn_cast<UnaryOperator>(object); unary && unary->getOpcode() == UO_Deref)
    return getOrigins(body, unary->getSubExpr());
  const auto *array = getReferencedVariable(object);
  if (!array || !array->getType()->isArrayType() || array->isInvalidDecl())
    return {};
  return {{array, Congruence::fromValue(0)}};
}

std::vector<PointerOrigin> PointerOriginAnalysis::getOrigins(const Body &body,
                                                             const Expr *pointer) {
  pointer = pointer->IgnoreParens();
  if (pointer->getType()->isArrayType())
    return getAddressOrigins(body, pointer);
  if (!pointer->getType()->isPointerType())
    return {};
  if (const auto *cast = dyn_cast<CastExpr>(pointer))
    return getOrigins(body, cast->getSubExpr());
  if (const auto *unary = dyn_cast<UnaryOperator>(pointer);
      unary && unary->getOpcode() == UO_AddrOf)
    return getAddressOrigins(body, unary->getSubExpr());
  if (const auto *sum = dyn_cast<BinaryOperator>(pointer); sum && sum->isAdditiveOp()) {
    const Expr *base = sum->getLHS(), *count = sum->getRHS();
    if (!base->getType()->isPointerType())
      std::swap(base, count);
    const Congruence sign = Congruence::fromValue(sum->getOpcode() == BO_Sub ? -1 : 1);
    return offsetOrigins(getOrigins(body, base), base->getType(),
                         evaluateCongruence(body, count) * sign);
  }
  const auto *variable = getReferencedVariable(pointer);
  return variable && variable->hasLocalStorage() ? getVariableOrigins(body, *variable)
                                                 : std::vector<PointerOrigin>();
}

} // namespace gpulint
