#include "OpenCL/KernelCheck.h"

namespace gpulint {

using namespace clang;

std::vector<ParseDiagnostic *> markKernelErrorsHandled(CheckContext &context, KernelError kind) {
  std::vector<ParseDiagnostic *> errors;
  for (ParseDiagnostic &error : context.parsed.diagnostics)
    if (error.isError && classifyKernelError(context.parsed, error) == kind) {
      context.markHandled(error);
      errors.push_back(&error);
    }
  return errors;
}

FindingBuilder &markRejectedByProfile(CheckContext &context, FindingBuilder &builder) {
  const OpenCLProfile &profile = *context.pass.openCLProfile;
  return builder.setVerdict({Toolchain::OpenCL}, profile.isPrimary && !profile.isTemplate()
                                                     ? Verdict::Rejects
                                                     : Verdict::AtRisk);
}

std::string getKernelText(const ParsedAST &parsed, const FileRange &range) {
  const std::string sourceText = removeLineSplices(parsed.getText(range));
  std::string text;
  unsigned end = 0;
  for (const RawToken &token : lexRawTokens(sourceText)) {
    if (token.startsDirective())
      return {};
    text += fmt::format("{}{}", !text.empty() && token.begin > end ? " " : "", token.text);
    end = token.end();
  }
  return text;
}

std::string getKernelText(const ParsedAST &parsed, SourceRange tokens) {
  const std::optional<FileRange> range = parsed.getFileRange(tokens);
  return range ? getKernelText(parsed, *range) : "";
}

std::optional<FileRange> getSpellingFileRange(const ParsedAST &parsed, SourceLocation token) {
  token = parsed.sources.getSpellingLoc(token);
  return parsed.isProjectCode(token) ? parsed.getFileRange(token) : std::nullopt;
}

void dependOnOperandTypes(FixBuilder &fix, const ParsedAST &parsed, const Body &body,
                          const Expr &expr) {
  for (const Expr *operand : findNodes<Expr>(&expr)) {
    if (const auto *conversion = dyn_cast<CStyleCastExpr>(operand)) {
      fix.dependOnType(*conversion, body.function)
          .markUnsafe(hasConfigurableText(
              parsed, {conversion->getLParenLoc(), conversion->getRParenLoc()}));
    } else if (isa<CallExpr>(operand)) {
      fix.dependOnType(*operand, body.function);
    } else if (isa<DeclRefExpr, MemberExpr>(operand)) {
      if (const ValueDecl *decl = getReferencedDecl(operand);
          isa_and_nonnull<VarDecl, FieldDecl>(decl))
        fix.dependOnType(*operand, body.function)
            .markUnsafe(hasConfigurableText(parsed, {decl->getBeginLoc(), decl->getLocation()}));
    }
  }
}

std::string getKernelTypeName(const ParsedAST &parsed, QualType type) {
  if (type.getAddressSpace() == LangAS::opencl_private || !type->isPointerType())
    type = type.getUnqualifiedType();
  return getTypeSpelling(type, parsed.ast);
}

} // namespace gpulint
