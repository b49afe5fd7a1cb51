// Gives analyses and checks access to one compiler pass, and caches the shared analyses.
#pragma once

#include "gpulint/Analysis/CallGraph.h"
#include "gpulint/Support/Text.h"

#include <map>
#include <memory>

namespace gpulint {

class AnalysisManager {
public:
  AnalysisManager(ParsedAST &parsed, CallGraph &callGraph)
      : parsed(parsed), callGraph(callGraph), unit(parsed.unit), pass(parsed.pass),
        scan(parsed.scan), ast(parsed.ast) {}
  AnalysisManager(const AnalysisManager &) = delete;
  AnalysisManager &operator=(const AnalysisManager &) = delete;

  ParsedAST &parsed;
  CallGraph &callGraph;
  const Unit &unit;
  const CompilerPass &pass;
  const PreprocessorScan &scan;
  clang::ASTContext &ast;

  bool isDevicePass() const { return pass.isGpu() && pass.side == Side::Device; }
  bool includesHostPass() const { return pass.side == Side::Host || pass.coversHostPass; }

  /// Returns the diagnostics whose ID is in `ids`.
  std::vector<ParseDiagnostic *> getDiagnostics(std::initializer_list<unsigned> ids) const;

  /// Returns this pass's instance of `Analysis`, which the first call constructs from `*this`.
  template <class Analysis> Analysis &getAnalysis(this const auto &self) {
    const AnalysisManager &manager = self;
    std::shared_ptr<void> &result = manager.results_[&analysisId<Analysis>];
    if (!result)
      result = std::make_shared<Analysis>(self);
    return *static_cast<Analysis *>(result.get());
  }

private:
  template <class Analysis> static inline char analysisId;
  mutable std::map<const char *, std::shared_ptr<void>> results_;
};

} // namespace gpulint
