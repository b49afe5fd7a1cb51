#include "OpenCL/KernelCheck.h"
#include "gpulint/OpenCL/Analysis/Alignment.h"

#include <llvm/ADT/StringSet.h>

namespace gpulint {
namespace {

using namespace clang;

/// Whether `declaration` keeps its meaning, and neither shadows nor conflicts with another name, if
/// moved before `topLevelStmt`, the statement of the kernel's outermost block that contains it.
bool canHoist(const ParsedAST &parsed, const Body &body, const DeclStmt &declaration,
              const Stmt &topLevelStmt) {
  const std::optional<FileRange> kernelRange = parsed.getFileRange(body.function->getSourceRange()),
                                 statementRange = parsed.getFileRange(topLevelStmt.getBeginLoc()),
                                 blockRange = parsed.getFileRange(
                                     body.getParent(&declaration)->getSourceRange()),
                                 declarationRange =
                                     parsed.getFileRange(declaration.getSourceRange());
  if (!kernelRange || !statementRange || !blockRange || !declarationRange ||
      declaration.getBeginLoc().isMacroID())
    return false;
  llvm::StringSet<> declaredNames, nestedNames;
  for (const Decl *decl : declaration.decls()) {
    const auto *variable = dyn_cast<VarDecl>(decl);
    if (!variable || variable->getType().getAddressSpace() != LangAS::opencl_local)
      return false;
    declaredNames.insert(variable->getName());
  }
  for (const DeclStmt *other : findNodes<DeclStmt>(&topLevelStmt))
    for (const Decl *decl : other->decls()) {
      if (const auto *named = dyn_cast<NamedDecl>(decl); named && other != &declaration)
        nestedNames.insert(named->getName());
      if (const auto *enumeration = dyn_cast<EnumDecl>(decl))
        for (const EnumConstantDecl *constant : enumeration->enumerators())
          nestedNames.insert(constant->getName());
    }

  const std::string text = parsed.getText(*kernelRange).str();
  const std::vector<RawToken> tokens = lexRawTokens(text);
  for (const auto &[i, token] : llvm::enumerate(tokens)) {
    const unsigned offset = kernelRange->begin + token.begin;
    const bool isInScope = declarationRange->begin <= offset && offset < blockRange->end;
    const bool isBetweenOldAndNewLocation =
        statementRange->begin <= offset && offset < declarationRange->begin;
    if ((!isInScope && declaredNames.contains(token.text)) ||
        (declarationRange->contains(declarationRange->file, offset) &&
         nestedNames.contains(token.text)) ||
        (isBetweenOldAndNewLocation && token.startsDirective() && tokens[i + 1] != "pragma"))
      return false;
  }
  // A macro may reference an outer variable that the declaration would shadow.
  return llvm::none_of(body.findAll<DeclRefExpr>(), [&](const DeclRefExpr *reference) {
    return reference->getDecl()->getIdentifier() &&
           declaredNames.contains(reference->getDecl()->getName()) &&
           !llvm::is_contained(declaration.decls(), reference->getDecl());
  });
}

std::optional<Fix> buildHoistFix(const ParsedAST &parsed, const Body &body,
                                 const DeclStmt &declaration) {
  const Stmt *topLevelStmt = &declaration;
  while (body.getParent(topLevelStmt) != &body.root)
    topLevelStmt = body.getParent(topLevelStmt);
  const std::string text = getKernelText(parsed, declaration.getSourceRange());
  if (text.empty() || !isa<CompoundStmt>(body.getParent(&declaration)) ||
      !canHoist(parsed, body, declaration, *topLevelStmt))
    return std::nullopt;
  // An attribute such as `#pragma unroll` must stay attached to its loop, so insert before it.
  FileRange insertionRange = *parsed.getFileRange(topLevelStmt->getBeginLoc()),
            removalRange = *parsed.getFileRange(declaration.getSourceRange());
  const StringRef fileText = parsed.files.getText(insertionRange.file).value_or("");
  const StringRef indent = fileText.take_front(insertionRange.begin).rsplit('\n').second;
  const bool startsLine = indent.trim().empty();
  const bool isInStringLiteral =
      insertionRange.file == parsed.unit.file &&
      llvm::any_of(parsed.pass.openCLProfile->source->segments, [](const Segment &segment) {
        return segment.quoting == Quoting::Escaped || segment.quoting == Quoting::Stringified;
      });
  if (!isInStringLiteral) {
    const StringRef precedingText = fileText.take_front(removalRange.begin).rtrim(" \t");
    StringRef followingText = fileText.substr(removalRange.end).ltrim(" \t");
    if (precedingText.ends_with("\n") &&
        (followingText.consume_front("\n") || followingText.consume_front("\r\n")))
      removalRange.begin = precedingText.size();
    removalRange.end = fileText.size() - followingText.size();
  }
  if (fileText[insertionRange.begin] == '#' && (isInStringLiteral || !startsLine))
    return std::nullopt;
  insertionRange.end = insertionRange.begin;
  // canHoist compares raw tokens, so it has already covered the inactive branches.
  return FixBuilder(parsed)
      .ignoreInactiveBranches()
      .replaceText(insertionRange,
                   text + (startsLine && !isInStringLiteral ? "\n" + indent.str() : " "))
      .replaceText(removalRange, "")
      .buildSafeFix("move the declaration to the kernel's outermost block");
}

class LocalScope : public KernelErrorCheck {
public:
  void classifyErrors(CheckContext &context) override {
    const std::vector<ParseDiagnostic *> errors =
        markKernelErrorsHandled(context, KernelError::LocalScope);
    if (errors.empty())
      return;
    const std::deque<Body> bodies = collectBodies(context.parsed);
    for (const ParseDiagnostic *error : errors) {
      const auto [body, declaration, variable] = findDeclaration(bodies, error->location);
      const bool isInKernel = body && isOpenCLKernel(*body->function);
      const std::string addressSpace = Qualifiers::getAddrSpaceAsString(
          variable ? variable->getType().getAddressSpace() : LangAS::opencl_local);
      FindingBuilder &builder = context.reportFinding(
          error->location, fmt::format("a {} variable cannot be declared in {}", addressSpace,
                                       isInKernel ? "a nested block"
                                       : body     ? "a function that is not a kernel"
                                                  : "file scope"));
      markRejectedByProfile(context, builder);
      if (std::optional<Fix> fix =
              isInKernel ? buildHoistFix(context.parsed, *body, *declaration) : std::nullopt)
        builder.setFix(std::move(fix));
      else
        builder.setAdvice(isInKernel
                              ? "declare it with a unique name in the kernel's outermost block"
                              : "declare it in the kernel's outermost block, and pass a pointer");
    }
  }

private:
  static std::tuple<const Body *, const DeclStmt *, const VarDecl *>
  findDeclaration(const std::deque<Body> &bodies, SourceLocation nameLocation) {
    for (const Body &body : bodies)
      for (const DeclStmt *statement : body.findAll<DeclStmt>())
        for (const Decl *decl : statement->decls())
          if (body.function && decl->getLocation() == nameLocation)
            return {&body, statement, dyn_cast<VarDecl>(decl)};
    return {};
  }
};

const RegisterCheck<LocalScope> localScopeEntry({
    .name = "cl-local-scope",
    .summary = "A `__local` object is declared outside a kernel's outermost block.",
    .rationale =
        "Local memory is allocated for a whole work-group before the kernel starts, so its "
        "objects may be declared only in the kernel's outermost block. Some vendors' compilers "
        "accept them elsewhere. Pointers to local memory may be declared anywhere.",
    .toolchains = "Every version of OpenCL C rejects it.",
    .fix = "Safe: move the declaration to the outermost block, if its name stays unique. None in "
           "a helper function.",
    .badExample = R"(__kernel void share(__global int *v) {
  if (v[0]) {
    __local int first;
    first = v[0];
  }
}
)",
    .goodExample = R"(__kernel void share(__global int *v) {
  __local int first;
  if (v[0]) {
    first = v[0];
  }
}
)",
    .exampleSuffix = ".cl",
});

} // namespace
} // namespace gpulint
