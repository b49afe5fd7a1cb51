#include "OpenCL/HostCheck.h"
#include "gpulint/Project/Flag.h"

#include <llvm/Support/Regex.h>

namespace gpulint {
namespace {

using namespace clang;

/// Returns the unit's language standard if it makes cl_platform.h omit the named vector members for
/// GCC; otherwise an empty string.
StringRef getStrictStandard(const Unit &unit) {
  const StringRef standard = getLastFlagValue(unit.flags, Flag::Kind::Standard);
  const bool isStrict =
      standard.starts_with("c++") ||
      llvm::is_contained(
          {"c89", "c90", "c99", "c9x", "iso9899:1990", "iso9899:199409", "iso9899:1999"}, standard);
  return isStrict ? standard : "";
}

/// Returns the vector type's name, e.g. "cl_float4", if `member` is a field of an anonymous struct
/// in such a union; otherwise an empty string.
StringRef getEnclosingVectorName(const ValueDecl *member) {
  const auto *field = dyn_cast_or_null<FieldDecl>(member);
  if (!field || !field->getIdentifier() || !field->getParent()->isAnonymousStructOrUnion())
    return {};
  const auto *enclosingUnion = dyn_cast<RecordDecl>(field->getParent()->getDeclContext());
  const TypedefNameDecl *alias =
      enclosingUnion ? enclosingUnion->getTypedefNameForAnonDecl() : nullptr;
  static const llvm::Regex vectorNameRegex(
      "^cl_(u?(char|short|int|long)|half|float|double)(2|4|8|16)$");
  return alias && vectorNameRegex.match(alias->getName()) ? alias->getName() : "";
}

std::optional<unsigned> parseElementIndex(StringRef member) {
  if (member.size() == 1 && StringRef("xyzw").contains(member))
    return StringRef("xyzw").find(member);
  unsigned index = 0;
  return member.consume_front("s") && !member.getAsInteger(16, index) ? std::optional(index)
                                                                      : std::nullopt;
}

/// Returns the base of `member`, skipping the implicit accesses to anonymous structs.
const Expr &getWrittenBase(const MemberExpr &member) {
  const auto *inner = dyn_cast<MemberExpr>(member.getBase()->IgnoreImpCasts());
  return inner && !inner->getMemberDecl()->getDeclName() ? getWrittenBase(*inner)
                                                         : *member.getBase()->IgnoreImpCasts();
}

class VectorMember : public HostCheck {
public:
  void run(CheckContext &context) override {
    const StringRef standard = getStrictStandard(context.unit);
    if (standard.empty() || context.pass.dialect == Dialect::Hip)
      return;
    std::vector<const Stmt *> nodes;
    // A dependent `v.x` may also be instantiated with types that have no member `s`.
    std::set<SourceLocation> dependentMemberLocations;
    for (const auto &occurrence : context.callGraph.getOccurrences<CXXDependentScopeMemberExpr>())
      dependentMemberLocations.insert(occurrence.node->getMemberLoc());
    for (const auto &occurrence : context.callGraph.getOccurrences<MemberExpr>())
      nodes.push_back(occurrence.node);
    for (const auto &occurrence : context.callGraph.getOccurrences<CompoundLiteralExpr>())
      nodes.push_back(occurrence.node->getInitializer());
    for (const auto &occurrence : context.callGraph.getVariables())
      llvm::append_range(nodes, findNodes<Stmt>(occurrence.node->getInit()));

    while (!nodes.empty()) {
      const Stmt *node = nodes.back();
      nodes.pop_back();
      if (const auto *member = dyn_cast<MemberExpr>(node)) {
        checkMember(context, standard, member->getMemberDecl(), member->getMemberLoc(),
                    getWrittenBase(*member),
                    !dependentMemberLocations.contains(member->getMemberLoc()));
      } else if (const auto *list = dyn_cast<InitListExpr>(node);
                 list && list->getSyntacticForm()) {
        for (const Expr *element : list->getSyntacticForm()->inits())
          if (const auto *designated = dyn_cast<DesignatedInitExpr>(element))
            for (const DesignatedInitExpr::Designator &designator : designated->designators())
              if (designator.isFieldDesignator())
                checkMember(context, standard, designator.getFieldDecl(), designator.getFieldLoc(),
                            *list, !context.ast.getLangOpts().CPlusPlus);
      }
    }
  }

private:
  static void checkMember(CheckContext &context, StringRef standard, const ValueDecl *member,
                          SourceLocation nameLocation, const Expr &object, bool canRewrite) {
    const StringRef vectorName = getEnclosingVectorName(member);
    if (vectorName.empty() || isGuardedByFeatureTest(context, nameLocation))
      return;
    FindingBuilder &builder = context.reportFinding(
        nameLocation, fmt::format("'{}' has no member '{}' for GCC under -std={}", vectorName,
                                  member->getName(), standard));
    const bool mayUseClang = context.pass.isGpu() || context.unit.hostCompiler.contains("clang");
    builder.setVerdict({Toolchain::OpenCL}, mayUseClang ? Verdict::AtRisk : Verdict::Rejects);
    const std::optional<unsigned> index = parseElementIndex(member->getName());
    std::optional<Fix> fix;
    const std::optional<FileRange> range = getWrittenFileRange(context.parsed, nameLocation);
    // A macro that stringifies the name, or takes it without its object, may use it in other ways.
    const bool isAmbiguousMacroArgument =
        nameLocation.isMacroID() &&
        (!context.parsed.getFileRange(nameLocation) ||
         !context.parsed.sources.isMacroArgExpansion(object.getBeginLoc()) ||
         !getWrittenFileRange(context.parsed, {object.getBeginLoc(), nameLocation}));
    if (index && canRewrite && range && context.parsed.getText(*range) == member->getName())
      fix = FixBuilder(context.parsed)
                .replaceText(*range, fmt::format("s[{}]", *index))
                .dependOnType(object, nullptr)
                .markUnsafe(isAmbiguousMacroArgument)
                .buildSafeFix(fmt::format("write .s[{}]", *index));
    if (fix)
      builder.setFix(std::move(fix));
    else
      builder.setAdvice("use the elements of the member 's'");
  }

  /// Whether `nameLocation` is under an #if that tests for the availability of the named members.
  static bool isGuardedByFeatureTest(CheckContext &context, SourceLocation nameLocation) {
    const auto [file, offset] =
        context.parsed.getPathAndOffset(context.parsed.sources.getSpellingLoc(nameLocation));
    return llvm::any_of(context.scan.getEnclosingConditions(file, offset),
                        [](const PreprocessorScan::Condition *condition) {
                          return llvm::any_of(condition->names, [](StringRef macro) {
                            return macro.starts_with("CL_HAS_") ||
                                   macro == "__CL_HAS_ANON_STRUCT__" || macro == "__clang__" ||
                                   macro == "__STRICT_ANSI__";
                          });
                        });
  }
};

const RegisterCheck<VectorMember> vectorMemberEntry({
    .name = "cl-vector-member",
    .summary =
        "Host code names a `cl_float4`'s element as `.x`, `.s0` or `.lo` under a strict standard.",
    .rationale =
        "`cl_platform.h` declares those names in anonymous structs, which it omits for GCC "
        "under `-std=c89`, `-std=c99` and every `-std=c++NN`. Only `.s[]` is always declared. "
        "The `gnu` dialects and C11 are not reported.",
    .toolchains = "GCC rejects it; Clang accepts it.",
    .fix = "Safe: write `.s[index]`. Unsafe if the object's type depends on the configuration, or "
           "if a macro stringifies the member name or takes it as a separate argument. None for "
           "`.lo` and `.hi`, or in a macro's body.",
    .badExample = R"(#include <CL/cl.h>
float real_part(cl_float2 z) { return z.x; }
)",
    .goodExample = R"(#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif
float real_part(cl_float2 z) { return z.s[0]; }
)",
    .exampleSuffix = ".c",
    .exampleFlags = "-std=c99",
});

} // namespace
} // namespace gpulint
