// gpulint's parse keeps host functions as candidates for calls in device code, so it can report an
// ambiguity that Clang itself would resolve.
#pragma once

#include "gpulint/Frontend/ParsedAST.h"

namespace gpulint {

/// Returns the candidates in the notes of the ambiguous-call `error`; null denotes a built-in
/// operator.
std::vector<const clang::FunctionDecl *> getAmbiguousCandidates(const ParseDiagnostic &error);

/// Returns the candidate that Clang selects if all the others are host-only; otherwise null.
const clang::FunctionDecl *findDeviceCandidate(const ParseDiagnostic &error);

} // namespace gpulint
