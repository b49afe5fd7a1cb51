// The text of project files that a pass skips because of #if. Another configuration compiles it,
// so a fix must not assume that the AST shows every use or declaration.
#pragma once

#include "gpulint/Frontend/Scan/PreprocessorScan.h"
#include "gpulint/Support/RawLexer.h"

#include <clang/AST/Decl.h>

#include <map>

namespace gpulint {

class ParsedAST;

/// Indexes each file on first use.
class InactiveCode {
public:
  /// Code between two directives, or one #define.
  struct Block {
    FileRange range;
    std::vector<RawToken> tokens;

    bool containsIdentifier(llvm::StringRef name) const;
    /// Whether the block has a call, an assignment or a `throw`. For a #define, only its
    /// replacement list counts.
    bool mayHaveSideEffects() const;
    /// Returns the replacement list of a #define; all tokens of any other block.
    llvm::ArrayRef<RawToken> getBody() const;
  };

  explicit InactiveCode(const ParsedAST &parsed) : parsed_(parsed) {}

  /// Returns the inactive blocks of `file`, sorted by offset.
  llvm::ArrayRef<Block> getBlocks(llvm::StringRef file);
  /// Returns the inactive blocks within the source range of `decl`.
  llvm::ArrayRef<Block> getBlocks(const clang::Decl &decl);
  /// Returns the inactive definitions of the macros that `tokens` may expand, transitively.
  std::vector<const Block *> findMacroAlternatives(clang::SourceRange tokens);
  /// Returns the outermost function definition that contains `offset`, as written; null if none.
  const clang::FunctionDecl *findEnclosingFunction(llvm::StringRef file, unsigned offset);

  /// Whether another configuration may give the token at `location` a different meaning than it
  /// has at `use`: it comes from a macro that -D or an #if branch defines, or it lies in an #if
  /// branch that does not contain `use`.
  bool isConfigurable(clang::SourceLocation location, clang::SourceLocation use) const;

private:
  /// The definitions of one macro name in project files.
  struct MacroDefinitions {
    std::vector<const PreprocessorScan::Macro *> active;
    std::vector<const Block *> inactive;
  };

  void indexFunctions(const clang::Decl &decl);
  void indexMacros();

  const ParsedAST &parsed_;
  llvm::StringMap<std::vector<Block>> blocks_;
  std::optional<llvm::StringMap<MacroDefinitions>> macros_;
  /// Function definitions by file and end offset.
  std::optional<std::map<std::pair<llvm::StringRef, unsigned>, const clang::FunctionDecl *>>
      functions_;
};

} // namespace gpulint
