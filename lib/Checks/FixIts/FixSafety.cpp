// The conditions under which `FixBuilder` withholds a fix or marks it unsafe.
#include "FixIts/FixBuilder.h"
#include "gpulint/Analysis/ExecutionSpace.h"
#include "gpulint/Frontend/InactiveCode.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>

namespace gpulint {
namespace {

using llvm::StringRef;

/// The directives and comments in source text, which the AST does not represent.
struct Trivia {
  unsigned directiveCount = 0;
  std::vector<std::string> comments;

  void add(const std::string &text) {
    for (const RawToken &token : lexRawTokensInRange(text, 0, text.size(), /*keepComments=*/true)) {
      directiveCount += token.startsDirective();
      if (token.kind == clang::tok::comment)
        comments.push_back(token.text.rtrim().str());
    }
  }
};

void collectLocalNames(const clang::DeclContext &context, llvm::StringSet<> &names) {
  if (const auto *function = llvm::dyn_cast<clang::FunctionDecl>(&context))
    for (const clang::ParmVarDecl *parameter : function->parameters())
      names.insert(parameter->getName());
  for (const clang::Decl *decl : context.decls())
    if (const auto *variable = llvm::dyn_cast<clang::VarDecl>(decl))
      names.insert(variable->getName());
    else if (const auto *nested = llvm::dyn_cast<clang::DeclContext>(decl))
      collectLocalNames(*nested, names);
}

/// Finds a type in an expression that another configuration may define differently.
class ConfigurableTypeFinder : public clang::ConstDynamicRecursiveASTVisitor {
public:
  ConfigurableTypeFinder(const ParsedAST &parsed, clang::SourceLocation use)
      : parsed_(parsed), use_(use) {}

  // Each Visit method returns false to stop the traversal when it finds a configurable type.
  bool VisitExpr(const clang::Expr *expr) override {
    bool isLiteral = llvm::isa<clang::IntegerLiteral, clang::FloatingLiteral>(expr);
    return !(isLiteral && isConfigurable(expr->getBeginLoc())) && !isConfigurable(expr->getType());
  }
  bool VisitDeclRefExpr(const clang::DeclRefExpr *expr) override {
    return !isConfigurable(*expr->getDecl());
  }
  bool VisitMemberExpr(const clang::MemberExpr *expr) override {
    return !isConfigurable(*expr->getMemberDecl());
  }
  bool VisitTypeLoc(clang::TypeLoc type) override {
    return !isConfigurable(type.getBeginLoc()) && !isConfigurable(type.getType());
  }

private:
  bool isConfigurable(clang::SourceLocation location) const {
    return parsed_.getInactiveCode().isConfigurable(location, use_);
  }

  bool isConfigurable(const clang::ValueDecl &decl) {
    const auto *declarator = llvm::dyn_cast<clang::DeclaratorDecl>(&decl);
    if (!declarator || !parsed_.isProjectCode(decl.getLocation()) || !visited_.insert(&decl).second)
      return false;
    const auto *variable = llvm::dyn_cast<clang::VarDecl>(&decl);
    const clang::TypeSourceInfo *writtenType = declarator->getTypeSourceInfo();
    return (writtenType && !TraverseTypeLoc(writtenType->getTypeLoc())) ||
           (variable && variable->getType()->getContainedAutoType() && variable->getInit() &&
            !TraverseStmt(variable->getInit()));
  }

  bool isConfigurable(clang::QualType type) {
    const auto *alias = type.isNull() ? nullptr : type->getAs<clang::TypedefType>();
    if (!alias)
      return false;
    const clang::TypedefNameDecl &decl = *alias->getDecl();
    return parsed_.isProjectCode(decl.getLocation())
               ? !TraverseTypeLoc(decl.getTypeSourceInfo()->getTypeLoc())
               : isConfigurable(alias->desugar());
  }

  const ParsedAST &parsed_;
  clang::SourceLocation use_;
  llvm::DenseSet<const clang::Decl *> visited_;
};

} // namespace

const clang::Expr &findInPattern(const clang::Expr &expr, const clang::FunctionDecl *function) {
  struct Finder : clang::ConstDynamicRecursiveASTVisitor {
    bool VisitExpr(const clang::Expr *candidate) override {
      if (candidate->getSourceRange() == range)
        result = candidate->IgnoreImplicit();
      return !result;
    }
    clang::SourceRange range;
    const clang::Expr *result = nullptr;
  } finder;
  if (!function || &getTemplatePattern(*function) == function)
    return expr;
  finder.range = expr.getSourceRange();
  finder.TraverseDecl(&getTemplatePattern(*function));
  return finder.result ? *finder.result : expr;
}

bool mayTypeVary(const ParsedAST &parsed, const clang::Expr &expr,
                 const clang::FunctionDecl *enclosingFunction) {
  return findInPattern(expr, enclosingFunction).isTypeDependent() ||
         !ConfigurableTypeFinder(parsed, expr.getBeginLoc()).TraverseStmt(&expr);
}

FixBuilder &FixBuilder::dependOnType(const clang::Expr &expr,
                                     const clang::FunctionDecl *enclosingFunction) {
  return markUnsafe(mayTypeVary(parsed_, expr, enclosingFunction));
}

FixBuilder &FixBuilder::dependOnBody(const clang::FunctionDecl &function) {
  const clang::FunctionDecl *definition = getTemplatePattern(function).getDefinition();
  if (!definition || !parsed_.isProjectCode(definition->getLocation()))
    return *this;
  if (const clang::Stmt *body = definition->getBody())
    dependOnMacros(body->getSourceRange());
  return markUnsafe(!parsed_.getInactiveCode().getBlocks(*definition).empty());
}

FixBuilder &FixBuilder::dependOnMacros(clang::SourceRange tokens) {
  return markUnsafe(llvm::any_of(parsed_.getInactiveCode().findMacroAlternatives(tokens),
                                 std::mem_fn(&InactiveCode::Block::mayHaveSideEffects)));
}

FixBuilder &FixBuilder::dependOnUses(const clang::NamedDecl &decl) {
  if (!decl.getIdentifier())
    return *this;
  InactiveCode &inactive = parsed_.getInactiveCode();
  auto isMentionedIn = [&](llvm::ArrayRef<InactiveCode::Block> blocks) {
    return llvm::any_of(
        blocks, [&](const auto &block) { return block.containsIdentifier(decl.getName()); });
  };
  if (const auto *function =
          llvm::dyn_cast_or_null<clang::FunctionDecl>(decl.getParentFunctionOrMethod()))
    return markUnsafe(isMentionedIn(inactive.getBlocks(getTemplatePattern(*function))));
  return markUnsafe(llvm::any_of(parsed_.scan.projectFiles, [&](StringRef file) {
    return isMentionedIn(inactive.getBlocks(file));
  }));
}

FixBuilder &FixBuilder::changeSignature(const clang::FunctionDecl &function) {
  if (function.getIdentifier() && function.isExternallyVisible())
    changedSignatures_.insert(function.getName().str());
  return *this;
}

bool FixBuilder::editsVariableOfInactiveBranch() const {
  InactiveCode &inactive = parsed_.getInactiveCode();
  auto isNamedByInactiveBranch = [&](const FileRange &range, const std::string &text) {
    const clang::FunctionDecl *function =
        inactive.getBlocks(range.file).empty()
            ? nullptr
            : inactive.findEnclosingFunction(range.file, range.begin);
    if (!function || inactive.getBlocks(*function).empty())
      return false;
    llvm::StringSet<> localNames;
    collectLocalNames(*function, localNames);
    return llvm::any_of(lexRawTokens(text), [&](const RawToken &token) {
      return localNames.contains(token.text) &&
             llvm::any_of(inactive.getBlocks(*function), [&](const InactiveCode::Block &block) {
               return block.containsIdentifier(token.text) &&
                      !block.range.contains(range.file, range.begin);
             });
    });
  };
  return llvm::any_of(edits_,
                      [&](const Edit &edit) {
                        FileRange range{edit.file, edit.offset, edit.offset + edit.length};
                        return isNamedByInactiveBranch(range, parsed_.getText(range).str() + "\n" +
                                                                  edit.text);
                      }) ||
         llvm::any_of(wrappedRanges_, [&](const FileRange &range) {
           return isNamedByInactiveBranch(range, parsed_.getText(range).str());
         });
}

FixBuilder::Safety FixBuilder::getSafety() const {
  Trivia deleted;
  Trivia inserted;
  for (const Edit &edit : edits_) {
    deleted.add(
        parsed_.getText(FileRange{edit.file, edit.offset, edit.offset + edit.length}).str());
    inserted.add(edit.text);
  }
  if (deleted.directiveCount > inserted.directiveCount)
    return Safety::Invalid;
  bool deletesComment = llvm::any_of(deleted.comments, [&](const std::string &comment) {
    return !llvm::is_contained(inserted.comments, comment);
  });
  return isUnsafe_ || deletesComment ||
                 (!ignoresInactiveBranches_ && editsVariableOfInactiveBranch())
             ? Safety::Unsafe
             : Safety::Safe;
}

} // namespace gpulint
