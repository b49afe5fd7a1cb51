#include "FixIts/Effects.h"
#include "Kernel/KernelFindings.h"
#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/Launches.h"
#include "gpulint/Analysis/Dataflow/Syntax.h"
#include "gpulint/Checks/Check.h"

#include <clang/AST/QualTypeNames.h>
#include <llvm/ADT/MapVector.h>

#include <set>

using namespace clang;

namespace gpulint {
namespace {

QualType getParameterType(const ParmVarDecl &parameter) {
  return parameter.getType().getNonPackExpansionType();
}

/// A parameter of a kernel's template pattern, with its counterparts in the instantiations.
struct ReferenceParameter {
  struct Instance {
    const Kernel *kernel;
    const ParmVarDecl *decl;
  };
  std::vector<Instance> instances;
  const FunctionDecl *pattern = nullptr;
  unsigned index = 0;
};

/// Returns the index in `pattern` of the parameter or pack that `parameter` was instantiated from.
std::optional<unsigned> findPatternIndex(const FunctionDecl &pattern,
                                         const ParmVarDecl &parameter) {
  for (const FunctionDecl *declaration : pattern.redecls())
    for (auto [index, candidate] : llvm::enumerate(declaration->parameters()))
      if (candidate->getLocation() == parameter.getLocation())
        return index;
  return std::nullopt;
}

/// Adds edits that give `parameter` a non-reference type. Returns false if that is not possible.
bool removeReference(const CheckContext &context, const ParmVarDecl &parameter, FixBuilder &edits) {
  if (!parameter.getTypeSourceInfo() || getParameterType(parameter).isRestrictQualified())
    return false;
  TypeLoc type = parameter.getTypeSourceInfo()->getTypeLoc();
  if (auto pack = type.getAs<PackExpansionTypeLoc>())
    type = pack.getPatternLoc();
  if (auto reference = type.getAs<ReferenceTypeLoc>()) {
    std::optional<FileRange> sigil = context.parsed.getFileRange(reference.getSigilLoc());
    if (!sigil || getParameterType(parameter)->getPointeeType()->isArrayType() ||
        reference.getPointeeLoc().getAs<ParenTypeLoc>())
      return false;
    llvm::StringRef surroundingText =
        context.parsed.getText({sigil->file, sigil->begin - 1, sigil->end + 1});
    bool joinsTokens =
        !isWhitespace(surroundingText.front()) && isAsciiIdentifierContinue(surroundingText.back());
    if (surroundingText.front() == ' ' && surroundingText.back() == ' ')
      ++sigil->end;
    edits.replaceText(*sigil, joinsTokens ? " " : "");
    return true;
  }
  // Other code may use the alias, so replace this use of it with the value type.
  QualType valueType = getParameterType(parameter).getNonReferenceType();
  if (!getParameterType(parameter)->isReferenceType() ||
      valueType->isInstantiationDependentType() || type.getType().hasLocalQualifiers() ||
      valueType->isArrayType())
    return false;
  // A type trait or another definition of the alias may give another type.
  const auto *alias = type.getType()->getAs<TypedefType>();
  edits.markUnsafe(!alias);
  for (; alias; alias = alias->desugar()->getAs<TypedefType>()) {
    edits.markUnsafe(isa<ClassTemplateSpecializationDecl>(alias->getDecl()->getDeclContext()));
    dependOnDeclaration(context, *alias->getDecl(), edits);
  }
  edits.replaceText(
      type.getSourceRange(),
      TypeName::getFullyQualifiedName(valueType, context.ast, context.ast.getPrintingPolicy()));
  return true;
}

bool isAddressTaken(const CheckContext &context, const FunctionDecl &kernel) {
  return llvm::any_of(context.callGraph.getFunctions(), [&](const CallGraphNode *function) {
    return function->isProjectCode && llvm::any_of(function->edges, [&](const CallEdge &edge) {
             return edge.kind == CallEdge::Kind::Address &&
                    edge.callee->space == ExecutionSpace::Kernel &&
                    declaresSameEntity(&getTemplatePattern(*edge.callee->decl), &kernel);
           });
  });
}

/// Whether `type` contains an array whose bound depends on the configuration. The object may then
/// exceed the size limit of kernel parameters.
bool hasConfigurableArray(const ParsedAST &parsed, QualType type) {
  const CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || !parsed.isProjectCode(record->getLocation()))
    return false;
  return llvm::any_of(record->fields(),
                      [&](const FieldDecl *field) {
                        return (field->getType()->isArrayType() &&
                                hasConfigurableText(parsed, field->getSourceRange())) ||
                               hasConfigurableArray(parsed, field->getType());
                      }) ||
         llvm::any_of(record->bases(), [&](const CXXBaseSpecifier &base) {
           return hasConfigurableArray(parsed, base.getType());
         });
}

/// Marks `edits` unsafe unless every launch is visible and binds an object that the host can copy.
void dependOnLaunches(const CheckContext &context, const ReferenceParameter &parameter,
                      FixBuilder &edits) {
  const FunctionDecl &pattern = *parameter.pattern;
  edits.changeSignature(pattern).dependOnUses(pattern);
  QualType patternType =
      getParameterType(*pattern.getParamDecl(parameter.index)).getNonReferenceType();
  bool hasLaunch = false;
  for (auto [kernel, decl] : parameter.instances) {
    QualType valueType = getParameterType(*decl).getNonReferenceType();
    // `T&` deduces a const `T` from a const argument, and `T` does not.
    edits.markUnsafe(valueType.isConstQualified() && !patternType.isConstQualified());
    edits.markUnsafe(hasConfigurableArray(context.parsed, valueType));
    unsigned index = decl->getFunctionScopeIndex();
    for (const Launch &launch : kernel->launches) {
      if (launch.function->isPattern || index >= launch.node->getNumArgs())
        continue;
      hasLaunch = true;
      const Expr &argument = *launch.node->getArg(index);
      edits.markUnsafe(getStorage(context, *launch.function, argument, Storage::Pointee) !=
                       Storage::Host);
      // Every scalar type is trivially copyable; another definition of a class may not be.
      if (!valueType->isScalarType())
        edits.dependOnType(argument, launch.function->decl);
    }
  }
  edits.markUnsafe(!hasLaunch || mayHaveUnseenCallers(context, pattern));
}

/// Returns the most severe effect that passing `parameter` by value must account for.
Effect getPassByValueEffect(const CheckContext &context, const ReferenceParameter &parameter,
                            FixBuilder &edits) {
  bool isInstantiated =
      llvm::any_of(parameter.instances, [](const ReferenceParameter::Instance &instance) {
        return !instance.kernel->function->isPattern;
      });
  // A launch through a function pointer lays out the arguments manually.
  Effect effect = isAddressTaken(context, *parameter.pattern) ? Effect::Unknown : Effect::Reads;
  for (auto [kernel, decl] : parameter.instances) {
    Effect bodyEffect = computeEffect(context, kernel->getDecl(), decl, edits);
    // Other translation units can instantiate a template in a header with other arguments.
    if (kernel->function->isPattern && isDeclaredInHeader(context, kernel->getDecl()))
      edits.markUnsafe(bodyEffect != Effect::Reads ||
                       getCopyEffect(context, getParameterType(*decl).getNonReferenceType()) !=
                           Effect::Reads);
    // The instantiations determine an effect that is unknown in the template pattern.
    if (kernel->function->isPattern && isInstantiated && bodyEffect == Effect::Unknown)
      continue;
    // Explicit specializations and instantiations repeat the signature, and the AST does not link
    // that text to the template's.
    TemplateSpecializationKind kind = kernel->getDecl().getTemplateSpecializationKind();
    QualType valueType = getParameterType(*decl).getNonReferenceType();
    if ((kind != TSK_Undeclared && kind != TSK_ImplicitInstantiation) || valueType->isArrayType())
      return Effect::Modifies;
    effect = std::max(effect, bodyEffect);
    if (!kernel->function->isPattern || !isInstantiated)
      effect = std::max(effect, getCopyEffect(context, valueType));
  }
  return effect;
}

std::optional<Fix> makePassByValueFix(const CheckContext &context,
                                      const ReferenceParameter &parameter) {
  if (!parameter.pattern->isDefined())
    return std::nullopt;
  FixBuilder edits(context.parsed);
  std::set<SourceLocation> editedLocations;
  for (const FunctionDecl *declaration : parameter.pattern->redecls()) {
    // Each instantiation of a class template redeclares its friends.
    const ParmVarDecl &parameterDecl = *declaration->getParamDecl(parameter.index);
    if (editedLocations.insert(parameterDecl.getLocation()).second &&
        !removeReference(context, parameterDecl, edits))
      return std::nullopt;
  }
  dependOnLaunches(context, parameter, edits);
  Effect effect = getPassByValueEffect(context, parameter, edits);
  return buildFixForEffect(effect, edits, "pass it by value");
}

class KernelRefParam : public Check {
public:
  void run(CheckContext &context) override {
    std::vector<Kernel> kernels = collectKernels(context);
    llvm::MapVector<std::pair<const FunctionDecl *, unsigned>, ReferenceParameter> parameters;
    for (const Kernel &kernel : kernels)
      for (const ParmVarDecl *decl : kernel.getDecl().parameters()) {
        if (!getParameterType(*decl)->isReferenceType())
          continue;
        const FunctionDecl *pattern = getTemplatePattern(kernel.getDecl()).getCanonicalDecl();
        if (std::optional<unsigned> index = findPatternIndex(*pattern, *decl)) {
          ReferenceParameter &parameter = parameters[{pattern, *index}];
          parameter.pattern = pattern;
          parameter.index = *index;
          parameter.instances.push_back({&kernel, decl});
        }
      }
    for (const auto &entry : parameters)
      reportParameter(context, entry.second);
  }

private:
  static void reportParameter(CheckContext &context, const ReferenceParameter &parameter) {
    const Kernel *reportedKernel = parameter.instances.front().kernel;
    bool bindsRvalue = false;
    unsigned launchCount = 0;
    unsigned pointeeLaunchCount = 0;
    for (auto [kernel, decl] : parameter.instances) {
      bindsRvalue |=
          !kernel->function->isPattern && getParameterType(*decl)->isRValueReferenceType();
      if (reportedKernel->launches.empty())
        reportedKernel = kernel;
      for (const Launch &launch : kernel->launches) {
        unsigned index = decl->getFunctionScopeIndex();
        if (index >= launch.node->getNumArgs() || launch.function->isPattern)
          continue;
        ++launchCount;
        pointeeLaunchCount +=
            getStorage(context, *launch.function, *launch.node->getArg(index)) == Storage::Pointee;
      }
    }

    const ParmVarDecl &firstDecl = *parameter.pattern->getParamDecl(parameter.index);
    std::string name = firstDecl.getName().empty()
                           ? fmt::format("parameter {}", parameter.index + 1)
                           : fmt::format("'{}'", firstDecl.getName());
    FindingBuilder *builder = reportAtKernel(
        context, *reportedKernel, firstDecl.getSourceRange(),
        fmt::format("kernel '{}' takes {} by reference, so it receives an address from the host",
                    parameter.pattern->getNameAsString(), name));
    if (!builder)
      return;
    // If a header exports the kernel, the translation units that launch it determine the verdict.
    bool mayBindDeviceMemory =
        launchCount > 0 ? pointeeLaunchCount == launchCount
                        : !context.unit.isHeader && parameter.pattern->isExternallyVisible() &&
                              isDeclaredInHeader(context, *parameter.pattern);
    builder->setCause(std::to_string(parameter.index))
        .setVerdict(gpuCompilers, mayBindDeviceMemory ? Verdict::AtRisk : Verdict::Miscompiles);
    if (bindsRvalue)
      builder->markRejectedBy(onlyNvcc);
    std::set<SourceLocation> notedLocations{firstDecl.getLocation()};
    for (const FunctionDecl *redeclaration : parameter.pattern->redecls())
      if (const ParmVarDecl *redeclaredParameter = redeclaration->getParamDecl(parameter.index);
          notedLocations.insert(redeclaredParameter->getLocation()).second)
        builder->addNote(redeclaredParameter->getSourceRange(), "also declared here");

    // Copying an object in device memory would cause a segmentation fault on the host.
    std::optional<Fix> fix =
        pointeeLaunchCount ? std::nullopt : makePassByValueFix(context, parameter);
    if (!pointeeLaunchCount && !parameter.pattern->isDefined() &&
        !isAddressTaken(context, *parameter.pattern))
      builder->deferFix();
    if (!getParameterType(firstDecl)->isReferenceType())
      builder->setAdvice(
          "a template argument makes it a reference; launch with std::decay_t of it");
    else if (fix)
      builder->setFix(std::move(fix));
    else
      builder->setAdvice("pass it by value, or pass a pointer to device memory");
  }
};

const RegisterCheck<KernelRefParam> kernelRefParamEntry({
    .name = "kernel-ref-param",
    .summary = "A kernel has a parameter of reference type.",
    .rationale =
        "A launch copies its arguments to the device, and for a reference it copies the address. "
        "The kernel then reads host memory and fails with an illegal access. References are found "
        "behind aliases, in packs, in explicit template arguments, and in templates that "
        "nothing instantiates. The finding is only a warning if every launch may bind device "
        "memory: a `__managed__` variable, an object behind a pointer that is not known to come "
        "from `new` or `malloc` or, from the device, a "
        "`__device__` or `__constant__` variable. It is also only a warning if a header exports "
        "the kernel and no checked file launches it.",
    .toolchains = "All compile an lvalue reference without a diagnostic. nvcc rejects an rvalue "
                  "reference.",
    .fix =
        "Passes by value in every declaration. Not offered if the kernel or its callees write to "
        "the object or keep its address, or if a launch may bind device memory. Safe if the "
        "type is trivially copyable, every use is visible, and every launch binds a host object. "
        "Unsafe if the kernel is `extern \"C\"`, has its address taken or has no visible launch; "
        "if it is declared in a header and is neither static, inline nor a template; if it is a "
        "template in a header and the type or a use is dependent; if an array in the type has a "
        "configurable bound; or if an inactive `#if` branch names the kernel or the object.",
    .badExample = R"(struct Ramp { float start, step; };
__global__ void fill(const Ramp& ramp, float* out) {
  out[threadIdx.x] = ramp.start + ramp.step * threadIdx.x;
}
)",
    .goodExample = R"(struct Ramp { float start, step; };
__global__ void fill(const Ramp ramp, float* out) {
  out[threadIdx.x] = ramp.start + ramp.step * threadIdx.x;
}
)",
});

} // namespace
} // namespace gpulint
