// Base classes and helpers for the checks of OpenCL kernels. Their edits refer to the parsed kernel
// text; KernelPasses.cpp maps and escapes them for the file that contains the kernel.
#pragma once

#include "FixIts/FixBuilder.h"
#include "gpulint/Analysis/Dataflow/Syntax.h"
#include "gpulint/Checks/Check.h"
#include "gpulint/OpenCL/Analysis/Errors.h"
#include "gpulint/OpenCL/Profile.h"

namespace gpulint {

/// A check that needs a kernel's AST.
class KernelCheck : public Check {
public:
  bool supportsPass(const CompilerPass &pass) const override {
    return pass.openCLProfile && pass.openCLProfile->isASTReliable;
  }
};

/// A check that inspects Clang's error diagnostics.
class KernelErrorCheck : public KernelCheck {
public:
  bool supportsPass(const CompilerPass &pass) const override {
    return KernelCheck::supportsPass(pass) && !pass.openCLProfile->isSpeculative;
  }
};

/// Returns the errors classified as `kind`, and marks them as handled.
std::vector<ParseDiagnostic *> markKernelErrorsHandled(CheckContext &context, KernelError kind);

/// Sets the verdict for code that the pass's profile rejects: `Rejects` if the profile is primary
/// and the kernel is not a template with assumed placeholder values, otherwise `AtRisk`.
FindingBuilder &markRejectedByProfile(CheckContext &context, FindingBuilder &builder);

/// Returns the tokens in `range` on one line, without comments; empty if they include a directive.
std::string getKernelText(const ParsedAST &parsed, const FileRange &range);
/// Overload for a token range. Returns an empty string if `tokens` has no contiguous file range.
std::string getKernelText(const ParsedAST &parsed, clang::SourceRange tokens);

/// Returns the spelling range of `token`, even in a macro body; nullopt outside project code.
std::optional<FileRange> getSpellingFileRange(const ParsedAST &parsed, clang::SourceLocation token);

/// Marks `fix` unsafe if another configuration may change the type of a variable, member, call or
/// cast in `expr`.
void dependOnOperandTypes(FixBuilder &fix, const ParsedAST &parsed, const Body &body,
                          const clang::Expr &expr);

/// Prints `type`, e.g. "__global float *", without the __private that Clang adds to every variable.
std::string getKernelTypeName(const ParsedAST &parsed, clang::QualType type);

} // namespace gpulint
