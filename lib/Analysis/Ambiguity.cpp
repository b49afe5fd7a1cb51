#include "gpulint/Analysis/Ambiguity.h"

#include "gpulint/Analysis/ExecutionSpace.h"

namespace gpulint {

using clang::FunctionDecl;
namespace diag = clang::diag;

std::vector<const FunctionDecl *> getAmbiguousCandidates(const ParseDiagnostic &error) {
  std::vector<const FunctionDecl *> candidates;
  for (const ParseDiagnostic &note : error.notes) {
    if (note.id == diag::note_ovl_builtin_candidate)
      candidates.push_back(nullptr);
    if (note.id == diag::note_ovl_candidate)
      for (const ParseDiagnostic::Argument &argument : note.arguments)
        if (argument.decl && argument.decl->getAsFunction())
          candidates.push_back(argument.decl->getAsFunction());
  }
  return candidates;
}

const FunctionDecl *findDeviceCandidate(const ParseDiagnostic &error) {
  std::vector<const FunctionDecl *> candidates = getAmbiguousCandidates(error);
  std::size_t candidateCount = candidates.size();
  std::erase_if(candidates, [](const FunctionDecl *candidate) {
    return candidate && getExecutionSpace(*candidate) == ExecutionSpace::Host;
  });
  return candidateCount > 1 && candidates.size() == 1 ? candidates.front() : nullptr;
}

} // namespace gpulint
