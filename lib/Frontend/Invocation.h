// Configures Clang for a compiler pass. Shared by the scan, the preamble build and the parse.
#pragma once

#include "gpulint/Frontend/CompilerPass.h"
#include "gpulint/Frontend/SourceFiles.h"
#include "gpulint/Project/Unit.h"

#include <clang/Frontend/CompilerInstance.h>
#include <llvm/Support/Error.h>

namespace gpulint {

/// Returns the driver arguments for `pass`, without the program name and the input file.
std::vector<std::string> buildDriverFlags(const Unit &unit, const CompilerPass &pass);

/// Creates a compiler for the unit's file that reads from `files` and reports to `diagnostics`.
llvm::Expected<std::unique_ptr<clang::CompilerInstance>>
makeCompiler(const Unit &unit, const CompilerPass &pass, SourceFiles &files,
             clang::DiagnosticConsumer &diagnostics);

/// Configures `preprocessor` to emulate the toolchain of `pass`. Must be called before lexing.
void emulateToolchain(clang::Preprocessor &preprocessor, const CompilerPass &pass,
                      const ProjectScope &scope, SourceFiles &files);

} // namespace gpulint
