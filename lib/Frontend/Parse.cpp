#include "Invocation.h"
#include "Preamble/SelectPreamble.h"
#include "gpulint/Frontend/Scan/DirectiveIndex.h"
#include "gpulint/Support/Text.h"

#include <clang/Frontend/FrontendAction.h>

namespace gpulint {
namespace {

class ParseAction : public clang::ASTFrontendAction {
public:
  ParseAction(const ParseInputs &inputs, const Preamble *preamble, DiagnosticCollector &diagnostics,
              llvm::function_ref<void(ParsedAST &)> callback)
      : inputs_(inputs), preamble_(preamble), diagnostics_(diagnostics), callback_(callback) {}

  bool succeeded = false;

private:
  class Consumer : public DeclCollector {
  public:
    explicit Consumer(ParseAction &action)
        : DeclCollector(action.inputs_, action.diagnostics_), action_(action) {}
    void HandleTranslationUnit(clang::ASTContext &) override { action_.runCallback(*this); }

  private:
    ParseAction &action_;
  };

  // With `TU_Prefix`, Clang leaves pending instantiations for `ParsedAST` to perform on demand.
  clang::TranslationUnitKind getTranslationUnitKind() override { return clang::TU_Prefix; }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef) override {
    emulateToolchain(compiler.getPreprocessor(), inputs_.pass, inputs_.options.scope,
                     inputs_.files);
    return std::make_unique<Consumer>(*this);
  }

  void runCallback(DeclCollector &collector) {
    if (collector.hasIncludeOrderViolation())
      return;
    ParsedAST parsedAST =
        collector.makeParsedAST(preamble_ ? preamble_->loadProjectDecls(getCompilerInstance())
                                          : std::vector<clang::Decl *>());
    parsedAST.hasIncludeOrderViolation = [&] { return collector.hasIncludeOrderViolation(); };
    callback_(parsedAST);
    succeeded = true;
  }

  const ParseInputs &inputs_;
  const Preamble *preamble_;
  DiagnosticCollector &diagnostics_;
  llvm::function_ref<void(ParsedAST &)> callback_;
};

llvm::Error parseWithPreamble(const ParseInputs &inputs, const Preamble *preamble,
                              llvm::function_ref<void(ParsedAST &)> callback) {
  DiagnosticCollector collector;
  auto compiler = makeParsingCompiler(inputs, collector);
  if (!compiler)
    return compiler.takeError();
  if (preamble)
    preamble->attachTo(**compiler, inputs);
  ParseAction action(inputs, preamble, collector, callback);
  (*compiler)->ExecuteAction(action);
  if (action.succeeded)
    return llvm::Error::success();
  return makeError("{}", collector.diagnostics.empty() ? "the file cannot be parsed"
                                                       : collector.diagnostics.front().message);
}

/// Whether a project file has a `#pragma GCC poison`, which applies to the headers included after
/// it.
bool poisonsIdentifiers(const PreprocessorScan &scan, SourceFiles &files) {
  return llvm::any_of(scan.projectFiles, [&](llvm::StringRef file) {
    return llvm::any_of(
        files.getDirectiveIndex(file).entries, [&](const DirectiveIndex::Entry &entry) {
          return entry.directive == "pragma" &&
                 files.getText(file)->slice(entry.operandOffset, entry.end).contains("poison");
        });
  });
}

} // namespace

llvm::Error parseAST(const Unit &unit, const CompilerPass &pass, const PreprocessorScan &scan,
                     const FrontendOptions &options, SourceFiles &files,
                     llvm::function_ref<void(ParsedAST &)> callback) {
  if (!scan.errorMessage.empty())
    return makeError("{}", scan.errorMessage);
  ParseInputs inputs{unit, pass, scan, options, files};
  // An attempt fails on an include order violation, or if another run prunes the preamble.
  auto tryParse = [&](IncludeOrder order) {
    std::optional<SelectedPreamble> selected = selectPreamble(inputs, order);
    if (!selected)
      return false;
    const ParseInputs adjustedInputs = selected->adjustInputs(inputs);
    if (llvm::errorToBool(parseWithPreamble(adjustedInputs, &selected->preamble, callback)))
      return false;
    countOptimization(Optimization::Preambles);
    if (adjustedInputs.isReordered)
      countOptimization(Optimization::HeaderHoisting);
    return true;
  };
  if (!poisonsIdentifiers(scan, files) &&
      ((!pass.preservesIncludeOrder && options.isEnabled(Optimization::HeaderHoisting) &&
        tryParse(IncludeOrder::Any)) ||
       tryParse(IncludeOrder::Preserved)))
    return llvm::Error::success();
  return parseWithPreamble(inputs, nullptr, callback);
}

} // namespace gpulint
