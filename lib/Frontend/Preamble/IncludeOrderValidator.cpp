#include "Preamble/IncludeOrderValidator.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Sema/SemaCUDA.h>

namespace gpulint {

using clang::MacroDefinition;
using clang::SourceLocation;
using clang::Token;

class IncludeOrderValidator::DirectiveCallbacks : public clang::PPCallbacks {
public:
  DirectiveCallbacks(IncludeOrderValidator &validator, clang::Sema &sema)
      : validator_(validator), sema_(sema) {}

  void InclusionDirective(SourceLocation hashLocation, const Token &, llvm::StringRef, bool,
                          clang::CharSourceRange, clang::OptionalFileEntryRef, llvm::StringRef,
                          llvm::StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind) override {
    if (validator_.getReorderedTimestamp(hashLocation) != PreprocessorEventLog::maxTimestamp &&
        hasActivePragma())
      validator_.hasViolation_ = true;
  }

  void MacroExpands(const Token &name, const MacroDefinition &macro, clang::SourceRange,
                    const clang::MacroArgs *) override {
    validateMacroUse(name, macro);
  }
  void Defined(const Token &name, const MacroDefinition &macro, clang::SourceRange) override {
    validateMacroUse(name, macro);
  }
  void Ifdef(SourceLocation, const Token &name, const MacroDefinition &macro) override {
    validateMacroUse(name, macro);
  }
  void Ifndef(SourceLocation, const Token &name, const MacroDefinition &macro) override {
    validateMacroUse(name, macro);
  }
  using PPCallbacks::Elifdef;
  using PPCallbacks::Elifndef;
  void Elifdef(SourceLocation, const Token &name, const MacroDefinition &macro) override {
    validateMacroUse(name, macro);
  }
  void Elifndef(SourceLocation, const Token &name, const MacroDefinition &macro) override {
    validateMacroUse(name, macro);
  }

private:
  bool hasActivePragma() {
    // Clang exposes the `force_cuda_host_device` depth only through pop and push.
    bool isForced = sema_.CUDA().PopForceHostDevice();
    if (isForced)
      sema_.CUDA().PushForceHostDevice();
    return isForced || sema_.AlignPackStack.hasValue() || !sema_.PragmaAttributeStack.empty();
  }

  void validateMacroUse(const Token &name, const MacroDefinition &macro) {
    PreprocessorEventLog::Timestamp time = validator_.getReorderedTimestamp(name.getLocation());
    if (time == PreprocessorEventLog::maxTimestamp)
      return;
    clang::Preprocessor &preprocessor = sema_.getPreprocessor();
    const clang::MacroDirective *change =
        preprocessor.getLocalMacroDirectiveHistory(name.getIdentifierInfo());
    while (change && validator_.isIncludedAfter(change->getLocation(), time))
      change = change->getPrevious();
    // Compare the definitions, because several headers may define a macro such as `NULL`.
    const clang::MacroInfo *inOrderDefinition =
        change && change->isDefined() ? change->getMacroInfo() : nullptr;
    const clang::MacroInfo *currentDefinition = macro.getMacroInfo();
    validator_.hasViolation_ |=
        currentDefinition
            ? !inOrderDefinition || !inOrderDefinition->isIdenticalTo(
                                        *currentDefinition, preprocessor, /*Syntactically=*/true)
            : validator_.eventLog_.macroUndefTimes.lookup(name.getIdentifierInfo()->getName()) >
                  time;
  }

  IncludeOrderValidator &validator_;
  clang::Sema &sema_;
};

/// Each method returns false, ending the traversal, if the node depends on the include order.
/// Operator candidates are ignored: argument-dependent lookup finds them in any order.
class IncludeOrderValidator::DeclUseVisitor : public clang::ConstDynamicRecursiveASTVisitor {
public:
  explicit DeclUseVisitor(IncludeOrderValidator &validator) : validator_(validator) {}

  bool VisitDeclRefExpr(const clang::DeclRefExpr *expr) override {
    return isDeclaredBefore(expr->getFoundDecl(), expr->getLocation());
  }
  bool VisitMemberExpr(const clang::MemberExpr *expr) override {
    return isDeclaredBefore(expr->getMemberDecl(), expr->getBeginLoc());
  }
  bool VisitCXXConstructExpr(const clang::CXXConstructExpr *expr) override {
    return isDeclaredBefore(expr->getConstructor(), expr->getLocation());
  }
  /// Accepts candidates declared after the use if one is declared before it: most standard headers
  /// add a `swap` overload that a template is unlikely to select.
  bool VisitUnresolvedLookupExpr(const clang::UnresolvedLookupExpr *expr) override {
    auto isEarlier = [&](const clang::Decl *decl) {
      return isDeclaredBefore(decl, expr->getNameLoc());
    };
    if (!expr->getName().isIdentifier() || llvm::all_of(expr->decls(), isEarlier))
      return true;
    validator_.unresolvedNames_.insert(expr->getNameLoc());
    return llvm::any_of(expr->decls(), isEarlier);
  }
  bool VisitTagTypeLoc(clang::TagTypeLoc type) override {
    return isDeclaredBefore(type.getDecl(), type.getNameLoc());
  }
  bool VisitTypedefTypeLoc(clang::TypedefTypeLoc type) override {
    return isDeclaredBefore(type.getDecl(), type.getNameLoc());
  }
  bool VisitUsingTypeLoc(clang::UsingTypeLoc type) override {
    return isDeclaredBefore(type.getDecl(), type.getNameLoc());
  }
  bool VisitTemplateSpecializationTypeLoc(clang::TemplateSpecializationTypeLoc type) override {
    return isDeclaredBefore(type.getTypePtr()->getTemplateName().getAsTemplateDecl(),
                            type.getTemplateNameLoc());
  }
  bool VisitUsingDecl(const clang::UsingDecl *decl) override {
    return !decl->getIdentifier() ||
           llvm::all_of(decl->shadows(), [&](const clang::UsingShadowDecl *shadow) {
             return isDeclaredBefore(shadow->getTargetDecl(), decl->getLocation());
           });
  }
  bool VisitUsingDirectiveDecl(const clang::UsingDirectiveDecl *decl) override {
    return isDeclaredBefore(decl->getNominatedNamespace(), decl->getLocation());
  }
  bool VisitNamespaceAliasDecl(const clang::NamespaceAliasDecl *decl) override {
    return isDeclaredBefore(decl->getNamespace(), decl->getLocation());
  }

  bool VisitClassTemplateSpecializationDecl(
      const clang::ClassTemplateSpecializationDecl *decl) override {
    return isDeclaredBefore(decl->getSpecializedTemplate(), decl->getLocation());
  }

  // The following nodes require a complete class type.
  bool VisitDeclaratorDecl(const clang::DeclaratorDecl *decl) override {
    return llvm::isa<clang::ParmVarDecl>(decl) ||
           isDefinedBefore(decl->getType(), decl->getLocation());
  }
  bool TraverseCXXBaseSpecifier(const clang::CXXBaseSpecifier &base) override {
    return isDefinedBefore(base.getType(), base.getBeginLoc()) &&
           clang::ConstDynamicRecursiveASTVisitor::TraverseCXXBaseSpecifier(base);
  }
  bool VisitUnaryExprOrTypeTraitExpr(const clang::UnaryExprOrTypeTraitExpr *expr) override {
    return isDefinedBefore(expr->getTypeOfArgument(), expr->getBeginLoc());
  }
  bool VisitCXXForRangeStmt(const clang::CXXForRangeStmt *loop) override {
    return !loop->getRangeInit() ||
           isDefinedBefore(loop->getRangeInit()->getType(), loop->getColonLoc());
  }
  bool VisitCastExpr(const clang::CastExpr *cast) override {
    auto isClassDefined = [&](clang::QualType type) {
      return isDefinedBefore(type->isPointerType() ? type->getPointeeType() : type,
                             cast->getBeginLoc());
    };
    return cast->path_empty() ||
           (isClassDefined(cast->getType()) && isClassDefined(cast->getSubExpr()->getType()));
  }
  bool VisitExpr(const clang::Expr *expr) override {
    return !expr->isPRValue() || expr->getType().isNull() ||
           isDefinedBefore(expr->getType(), expr->getBeginLoc());
  }

  /// Rejects an overload such as `float min(float, float)`, which a later toolchain header could
  /// have selected. Overloads with a class parameter are found by argument-dependent lookup anyway.
  bool VisitFunctionDecl(const clang::FunctionDecl *function) override {
    const clang::DeclContext *scope = function->getDeclContext()->getRedeclContext();
    auto hasClassType = [](const clang::ParmVarDecl *parameter) {
      clang::QualType type = parameter->getType().getNonReferenceType();
      return type->getPointeeOrArrayElementType()->isRecordType();
    };
    if (!scope->isFileContext() || !function->getIdentifier() || !function->isFirstDecl() ||
        validator_.getReorderedTimestamp(function->getLocation()) ==
            PreprocessorEventLog::maxTimestamp ||
        llvm::any_of(function->parameters(), hasClassType))
      return true;
    return llvm::none_of(scope->lookup(function->getDeclName()), [&](const clang::Decl *other) {
      const clang::FunctionDecl *overload = other->getAsFunction();
      return overload && overload->getNumParams() == function->getNumParams() &&
             validator_.isIncludedAfter(overload->getLocation(), 0);
    });
  }

private:
  bool isDeclaredBefore(const clang::Decl *decl, SourceLocation useLocation) const {
    return validator_.isDeclaredBefore(decl, useLocation);
  }

  bool isDefinedBefore(clang::QualType type, SourceLocation useLocation) const {
    const clang::CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (!record || !record->hasDefinition())
      return true;
    const clang::CXXRecordDecl *pattern = record->getTemplateInstantiationPattern();
    return !validator_.isIncludedAfter((pattern ? pattern : record->getDefinition())->getLocation(),
                                       validator_.getReorderedTimestamp(useLocation));
  }

  IncludeOrderValidator &validator_;
};

/// Validates the overloads that an instantiation selected for the names in `unresolvedNames_`.
class IncludeOrderValidator::InstantiationVisitor : public clang::ConstDynamicRecursiveASTVisitor {
public:
  explicit InstantiationVisitor(const IncludeOrderValidator &validator) : validator_(validator) {}

  bool VisitCallExpr(const clang::CallExpr *call) override {
    if (call->usesADL())
      adlCallee_ = call->getCallee()->IgnoreImpCasts();
    return true;
  }
  bool VisitDeclRefExpr(const clang::DeclRefExpr *name) override {
    return name == adlCallee_ || !validator_.unresolvedNames_.contains(name->getLocation()) ||
           validator_.isDeclaredBefore(name->getFoundDecl(), name->getLocation());
  }

private:
  const IncludeOrderValidator &validator_;
  const clang::Expr *adlCallee_ = nullptr;
};

IncludeOrderValidator::IncludeOrderValidator(const PreprocessorEventLog &eventLog,
                                             PreprocessorEventLog::Timestamp lastHoistedTime,
                                             const FileOrigins &origins, clang::Sema &sema)
    : eventLog_(eventLog), lastHoistedTime_(lastHoistedTime), origins_(origins),
      sources_(sema.getSourceManager()) {
  sema.getPreprocessor().addPPCallbacks(std::make_unique<DirectiveCallbacks>(*this, sema));
}

void IncludeOrderValidator::validateDecl(const clang::Decl &decl) {
  if (!hasViolation_ &&
      getReorderedTimestamp(decl.getBeginLoc()) != PreprocessorEventLog::maxTimestamp)
    hasViolation_ =
        containsHoistedInclude(decl.getSourceRange()) || !DeclUseVisitor(*this).TraverseDecl(&decl);
}

void IncludeOrderValidator::validateInstantiation(const clang::Decl &decl) {
  if (!hasViolation_ && hasUnresolvedNames() &&
      getReorderedTimestamp(decl.getBeginLoc()) != PreprocessorEventLog::maxTimestamp)
    hasViolation_ = !InstantiationVisitor(*this).TraverseStmt(decl.getBody());
}

bool IncludeOrderValidator::isDeclaredBefore(const clang::Decl *decl,
                                             SourceLocation useLocation) const {
  PreprocessorEventLog::Timestamp time = getReorderedTimestamp(useLocation);
  auto isEarlier = [&](const clang::Decl *redeclaration) {
    // A builtin is implicitly declared at its first use.
    const clang::FunctionDecl *function = redeclaration->getAsFunction();
    return (function && function->isImplicit() && function->getBuiltinID()) ||
           !isIncludedAfter(redeclaration->getLocation(), time);
  };
  return !decl || time == PreprocessorEventLog::maxTimestamp ||
         isEarlier(decl->getCanonicalDecl()) || llvm::any_of(decl->redecls(), isEarlier);
}

bool IncludeOrderValidator::containsHoistedInclude(clang::SourceRange range) const {
  PreprocessorEventLog::Timestamp begin = getReorderedTimestamp(range.getBegin());
  PreprocessorEventLog::Timestamp end =
      std::min(getTimestamp(range.getEnd()).value_or(0), lastHoistedTime_);
  return begin < end && llvm::any_of(
                            eventLog_.firstVisits.values(),
                            [&](const PreprocessorEventLog::FileVisit *visit) {
                              return visit->origin == PreprocessorEventLog::Origin::Toolchain &&
                                     begin < visit->rootIncludeTime &&
                                     visit->rootIncludeTime <= end;
                            });
}

std::optional<PreprocessorEventLog::Timestamp>
IncludeOrderValidator::getTimestamp(SourceLocation location) const {
  if (location.isInvalid())
    return std::nullopt;
  return eventLog_.getTimestamp(origins_.getOrigin(location, sources_).path,
                                sources_.getFileOffset(sources_.getExpansionLoc(location)));
}

bool IncludeOrderValidator::isInToolchainHeader(SourceLocation location) const {
  return eventLog_.isToolchainHeader(origins_.getOrigin(location, sources_).path);
}

PreprocessorEventLog::Timestamp
IncludeOrderValidator::getReorderedTimestamp(SourceLocation location) const {
  PreprocessorEventLog::Timestamp time =
      isInToolchainHeader(location)
          ? PreprocessorEventLog::maxTimestamp
          : getTimestamp(location).value_or(PreprocessorEventLog::maxTimestamp);
  return time < lastHoistedTime_ ? time : PreprocessorEventLog::maxTimestamp;
}

bool IncludeOrderValidator::isIncludedAfter(SourceLocation location,
                                            PreprocessorEventLog::Timestamp time) const {
  return isInToolchainHeader(location) && getTimestamp(location) > time;
}

} // namespace gpulint
