#include "gpulint/Analysis/Cuda/Layout.h"
#include "gpulint/Analysis/Cuda/Tokens.h"

#include "FixIts/FixBuilder.h"
#include "gpulint/Checks/Check.h"

using namespace clang;

namespace gpulint {
namespace {

/// The layouts of a function's return type and parameter types, in that order; nullopt for a
/// non-class type.
using Signature = std::vector<std::optional<Layout>>;

std::vector<QualType> getSignatureTypes(const FunctionDecl &function) {
  std::vector<QualType> types{function.getReturnType()};
  for (const ParmVarDecl *parameter : function.parameters())
    types.push_back(parameter->getType());
  return types;
}

Signature computeSignature(const ParsedAST &parsed, const FunctionDecl &function) {
  Signature signature;
  for (QualType type : getSignatureTypes(function))
    signature.push_back(type->isRecordType() ? computeLayout(parsed, type) : std::nullopt);
  return signature;
}

/// Whether a host compiler could define the class `type` differently, because of a preprocessor
/// condition or a member with a macro or SDK type. Avoids reparsing the header for most classes.
bool mayVaryByCompiler(const ParsedAST &parsed, QualType type) {
  const CXXRecordDecl *record = parsed.ast.getBaseElementType(type)->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || record->isInStdNamespace())
    return false;
  record = record->getDefinition();
  if (!parsed.isProjectCode(record->getLocation()))
    return true;
  return record->hasAttr<AlignedAttr>() || !findLayoutConditions(parsed, type).empty() ||
         llvm::any_of(record->bases(),
                      [&](const CXXBaseSpecifier &base) {
                        return mayVaryByCompiler(parsed, base.getType());
                      }) ||
         llvm::any_of(record->fields(), [&](const FieldDecl *field) {
           return field->getBeginLoc().isMacroID() || mayVaryByCompiler(parsed, field->getType());
         });
}

/// Returns the header declaration through which another compiler's object file could link to
/// `function`; null if there is none, or if no type in its signature may vary by compiler.
const FunctionDecl *findHeaderDeclaration(const CheckContext &context,
                                          const CallGraphNode &function) {
  const FunctionDecl &decl = *function.decl;
  if (!function.isProjectCode || function.isDeviceOnlyContext() || decl.isInlined() ||
      decl.isTemplated() || decl.isTemplateInstantiation() || decl.isImplicit() ||
      !decl.isExternallyVisible() ||
      !(decl.isDefined() || decl.isReferenced() || context.unit.isHeader))
    return nullptr;
  const FunctionDecl *firstDecl = decl.getFirstDecl();
  bool isInHeader = context.unit.isHeader ||
                    context.parsed.getPath(firstDecl->getLocation()) != context.unit.file;
  return isInHeader && llvm::any_of(
                           getSignatureTypes(decl),
                           [&](QualType type) { return mayVaryByCompiler(context.parsed, type); })
             ? firstDecl
             : nullptr;
}

/// Returns the signatures of the functions in `header` as a host compiler parses them, keyed by
/// file offset.
std::map<unsigned, Signature> parseHostSignatures(const CheckContext &context, StringRef header) {
  std::map<unsigned, Signature> signatures;
  context.parseAsPlainHeader(header, [&](ParsedAST &hostAst) {
    // A header that requires a GPU compiler has no callers built by a host compiler.
    if (llvm::any_of(hostAst.diagnostics,
                     [](const ParseDiagnostic &diagnostic) { return diagnostic.isError; }))
      return;
    std::vector<const Decl *> decls(hostAst.projectDecls.begin(), hostAst.projectDecls.end());
    for (std::size_t i = 0; i < decls.size(); ++i) {
      if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(decls[i]))
        llvm::append_range(decls, cast<DeclContext>(decls[i])->decls());
      if (const auto *function = dyn_cast<FunctionDecl>(decls[i]);
          function && !function->isImplicit())
        if (auto [file, offset] = hostAst.getPathAndOffset(function->getLocation()); file == header)
          signatures[offset] = computeSignature(hostAst, *function);
    }
  });
  return signatures;
}

/// Returns each member's offset, size and register class (floating-point or integer).
auto getMemberLayouts(const Layout &layout) {
  std::set<std::tuple<std::uint64_t, std::uint64_t, bool>> memberLayouts;
  for (const Layout::Member &member : layout.members)
    memberLayouts.emplace(member.offset, member.size, member.isFloatingPoint);
  return memberLayouts;
}

std::string describeLayoutDifference(const Layout &gpuLayout, const Layout &hostLayout) {
  if (gpuLayout.byteCount != hostLayout.byteCount)
    return fmt::format("has {} bytes for the GPU compiler and {} for a host compiler",
                       gpuLayout.byteCount, hostLayout.byteCount);
  if (getMemberLayouts(gpuLayout) != getMemberLayouts(hostLayout))
    return "has members of other types for the GPU compiler than for a host compiler";
  if (gpuLayout.canPassInRegisters != hostLayout.canPassInRegisters)
    return "is trivially copyable for only one of the GPU compiler and a host compiler";
  return "";
}

/// Rewrites `conditions` to test the device-pass macro instead of the compiler macro.
std::optional<Fix>
makeDevicePassConditionFix(const ParsedAST &parsed,
                           ArrayRef<const PreprocessorScan::Condition *> conditions) {
  FixBuilder fix(parsed);
  for (const PreprocessorScan::Condition *condition : conditions)
    for (const RawToken &token : lexFileRange(parsed, condition->expression))
      if (llvm::is_contained({"__HIP__", "__HIPCC__"}, token.text))
        fix.replaceText(getTokenRange(condition->range.file, token), "__HIP_DEVICE_COMPILE__");
      else if (llvm::is_contained({"__CUDACC__", "__NVCC__"}, token.text))
        fix.replaceText(getTokenRange(condition->range.file, token), "__CUDA_ARCH__");
  return fix.buildUnsafeFix("use the GPU's representation in the device pass only");
}

std::optional<Fix> makeConstReferenceFix(const ParsedAST &parsed, const FunctionDecl &function,
                                         unsigned index) {
  if (!function.isDefined() || function.isExternC())
    return std::nullopt;
  FixBuilder fix(parsed);
  for (const FunctionDecl *decl : function.redecls()) {
    const ParmVarDecl *parameter = decl->getParamDecl(index);
    fix.wrapTokens(parameter->getTypeSourceInfo()->getTypeLoc().getSourceRange(),
                   parameter->getType().isConstQualified() ? "" : "const ", "&");
  }
  return fix.buildUnsafeFix("pass it by const reference");
}

void compareSignatures(CheckContext &context, const FunctionDecl &function,
                       const Signature &hostSignature) {
  const ParsedAST &parsed = context.parsed;
  Signature gpuSignature = computeSignature(parsed, function);
  std::vector<QualType> types = getSignatureTypes(function);
  for (unsigned i = 0; i < gpuSignature.size() && gpuSignature.size() == hostSignature.size();
       ++i) {
    // A different parameter type changes the mangled name, which causes a link error.
    if (!gpuSignature[i] || !hostSignature[i] ||
        (i > 0 && !function.isExternC() && gpuSignature[i]->type != hostSignature[i]->type))
      continue;
    std::string layoutDifference = describeLayoutDifference(*gpuSignature[i], *hostSignature[i]);
    if (layoutDifference.empty())
      continue;
    const CXXRecordDecl &record = *types[i]->getAsCXXRecordDecl()->getDefinition();
    FindingBuilder &builder = context.reportFinding(
        function.getLocation(),
        fmt::format("'{}' {} '{}' by value, which {}", getDisplayName(function),
                    i == 0 ? "returns" : "takes", getDisplayName(record), layoutDifference));
    builder.markAtRiskOn(gpuCompilers)
        .markHostPassOnly()
        .addNote(record.getLocation(), "the type is defined here")
        .setAdvice("give the type one definition for all host code");
    std::vector<const PreprocessorScan::Condition *> conditions =
        findLayoutConditions(parsed, types[i]);
    for (const PreprocessorScan::Condition *condition : ArrayRef(conditions).take_front(2))
      builder.addNote(parsed.getLocation(condition->range), "the type depends on this condition");

    // If the sizes differ, the fix would give a kernel argument different layouts in the two
    // passes.
    bool isSameSize = gpuSignature[i]->byteCount == hostSignature[i]->byteCount;
    std::optional<Fix> fix;
    if (isSameSize && gpuSignature[i]->canPassInRegisters == hostSignature[i]->canPassInRegisters)
      fix = makeDevicePassConditionFix(parsed, conditions);
    if (isSameSize && i > 0 && !fix)
      fix = makeConstReferenceFix(parsed, function, i - 1);
    builder.setFix(fix);
    return;
  }
}

class AbiMismatch : public Check {
public:
  void run(CheckContext &context) override {
    if (!context.includesHostPass() || context.scan.conditions.empty())
      return;
    for (const CallGraphNode *function : context.callGraph.getFunctions()) {
      const FunctionDecl *decl = findHeaderDeclaration(context, *function);
      if (!decl)
        continue;
      auto [header, offset] = context.parsed.getPathAndOffset(decl->getLocation());
      auto [entry, isNew] = signaturesByHeader_.try_emplace(header);
      if (isNew)
        entry->second = parseHostSignatures(context, header);
      if (auto hostSignature = entry->second.find(offset); hostSignature != entry->second.end())
        compareSignatures(context, *decl, hostSignature->second);
    }
  }

private:
  llvm::StringMap<std::map<unsigned, Signature>> signaturesByHeader_;
};

const RegisterCheck<AbiMismatch> abiMismatchEntry({
    .name = "abi-mismatch",
    .summary =
        "A function passes a class by value that g++ and the GPU compiler define differently.",
    .rationale =
        "A header that tests `__HIP__` or `__CUDACC__` can give one class two definitions in "
        "host code. The mangled name is the same, so objects from both compilers link, and "
        "then disagree about the size or the registers: a `_Float16` member is passed in a "
        "vector register, an `unsigned short` in an integer register. The check parses the "
        "header again as plain C++, and compares each external, non-inline function that the "
        "unit defines or calls.",
    .toolchains = "No compiler warns. It is a warning, because the call fails only if a host "
                  "compiler builds the caller or the callee.",
    .fix = "Where the sizes agree, tests for the device pass instead of the compiler, or passes by "
           "const reference. Both change an interface, so they are unsafe.",
    .badExample = R"(#include "sample.h"

float level(Sample sample) { return sample.value; }
//--- sample.h
struct Sample {
#if defined(__HIP__) || defined(__CUDACC__)
  float value;
#else
  int value;
#endif
};

float level(Sample sample);
)",
    .goodExample = R"(#include "sample.h"

float level(Sample sample) { return sample.value; }
//--- sample.h
struct Sample {
  float value;
};

float level(Sample sample);
)",
});

} // namespace
} // namespace gpulint
