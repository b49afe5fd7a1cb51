#include "gpulint/Analysis/AnalysisManager.h"

namespace gpulint {

std::vector<ParseDiagnostic *>
AnalysisManager::getDiagnostics(std::initializer_list<unsigned> ids) const {
  std::vector<ParseDiagnostic *> matches;
  for (ParseDiagnostic &diagnostic : parsed.diagnostics)
    if (llvm::is_contained(ids, diagnostic.id))
      matches.push_back(&diagnostic);
  return matches;
}

} // namespace gpulint
