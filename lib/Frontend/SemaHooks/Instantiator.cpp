#include "SemaHooks/Instantiator.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>

namespace gpulint {
namespace {

bool needsInstantiation(const clang::FunctionDecl &function) {
  return !function.isDefined() && function.isImplicitlyInstantiable() && !function.isInvalidDecl();
}

bool runsOnlyOnDevice(const clang::FunctionDecl &function) {
  return function.hasAttr<clang::CUDAGlobalAttr>() ||
         (function.hasAttr<clang::CUDADeviceAttr>() && !function.hasAttr<clang::CUDAHostAttr>());
}

/// Returns true if `function` can run neither on the device nor at compile time.
bool runsOnlyOnHost(const clang::FunctionDecl &function) {
  return !function.hasAttr<clang::CUDAGlobalAttr>() && !function.hasAttr<clang::CUDADeviceAttr>() &&
         !function.isConstexpr() && !function.getDeclaredReturnType()->getContainedAutoType();
}

} // namespace

bool Instantiator::isRequiredByProject(const clang::ValueDecl &decl,
                                       clang::SourceLocation pointOfInstantiation) {
  return depths_.contains(decl.getCanonicalDecl()) || parsed_.isProjectCode(pointOfInstantiation) ||
         involvesProjectCode(decl);
}

bool Instantiator::involvesProjectCode(const clang::Decl &decl) {
  if (auto cached = involvesProjectCodeCache_.find(&decl);
      cached != involvesProjectCodeCache_.end())
    return cached->second;
  bool result = parsed_.isProjectCode(decl.getLocation());
  if (const auto *record = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(&decl))
    result = result || involvesProjectCode(record->getTemplateArgs().asArray());
  if (const auto *function = llvm::dyn_cast<clang::FunctionDecl>(&decl))
    if (const clang::TemplateArgumentList *arguments = function->getTemplateSpecializationArgs())
      result = result || involvesProjectCode(arguments->asArray());
  if (const clang::DeclContext *outer = decl.getDeclContext(); outer && !outer->isFileContext())
    result = result || involvesProjectCode(*llvm::cast<clang::Decl>(outer));
  return involvesProjectCodeCache_[&decl] = result;
}

bool Instantiator::involvesProjectCode(clang::QualType type) {
  const clang::Type *canonical = type.getCanonicalType()->getBaseElementTypeUnsafe();
  if (const clang::TagDecl *tag = canonical->getAsTagDecl())
    return involvesProjectCode(*tag);
  if (const auto *function = canonical->getAs<clang::FunctionProtoType>())
    return involvesProjectCode(function->getReturnType()) ||
           llvm::any_of(function->param_types(),
                        [&](clang::QualType parameter) { return involvesProjectCode(parameter); });
  if (const auto *member = canonical->getAs<clang::MemberPointerType>())
    if (const clang::CXXRecordDecl *record = member->getMostRecentCXXRecordDecl())
      if (involvesProjectCode(*record))
        return true;
  clang::QualType pointee = canonical->getPointeeType();
  return !pointee.isNull() && involvesProjectCode(pointee);
}

bool Instantiator::involvesProjectCode(llvm::ArrayRef<clang::TemplateArgument> arguments) {
  return llvm::any_of(arguments, [&](const clang::TemplateArgument &argument) {
    switch (argument.getKind()) {
    case clang::TemplateArgument::Type:
      return involvesProjectCode(argument.getAsType());
    case clang::TemplateArgument::Declaration:
      return involvesProjectCode(*argument.getAsDecl());
    case clang::TemplateArgument::Template: {
      const clang::TemplateDecl *decl = argument.getAsTemplate().getAsTemplateDecl();
      return !decl || involvesProjectCode(*decl);
    }
    case clang::TemplateArgument::Pack:
      return involvesProjectCode(argument.getPackAsArray());
    case clang::TemplateArgument::StructuralValue:
      return involvesProjectCode(argument.getStructuralValueType());
    default:
      return false;
    }
  });
}

void Instantiator::instantiateFunction(clang::FunctionDecl &function,
                                       clang::SourceLocation pointOfInstantiation) {
  const clang::FunctionDecl *pattern = function.getTemplateInstantiationPattern();
  // OpenCL checks analyze every path through a host function, so they need the complete body.
  bool mayElideInsertions = parsed_.options.isEnabled(Optimization::StreamElision) &&
                            !parsed_.pass.toolchains.contains(Toolchain::OpenCL) && pattern &&
                            runsOnlyOnHost(*pattern);
  auto elider = insertionEliders_.find(pattern);
  if (elider != insertionEliders_.end())
    elider->second.swapInsertions();
  sema_.InstantiateFunctionDefinition(pointOfInstantiation, &function, /*Recursive=*/false,
                                      /*DefinitionRequired=*/false, /*AtEndOfTU=*/true);
  if (elider != insertionEliders_.end())
    elider->second.swapInsertions();
  else if (mayElideInsertions && function.hasBody() && !function.isInvalidDecl() &&
           pattern->hasBody())
    insertionEliders_.try_emplace(pattern, *pattern);
}

void Instantiator::instantiateDecl(clang::ValueDecl &decl,
                                   clang::SourceLocation pointOfInstantiation) {
  // This queue replaces Clang's recursive instantiation, so it must enforce the depth limit.
  unsigned depth = depths_.lookup(decl.getCanonicalDecl());
  unsigned limit = parsed_.ast.getLangOpts().InstantiationDepth;
  if (depth > limit && !std::exchange(depthLimitExceeded_, true))
    sema_.Diag(pointOfInstantiation, clang::diag::err_template_recursion_depth_exceeded) << limit;
  if (depthLimitExceeded_)
    return;
  std::size_t initialQueueSize = sema_.PendingInstantiations.size();
  if (auto *function = llvm::dyn_cast<clang::FunctionDecl>(&decl))
    instantiateFunction(*function, pointOfInstantiation);
  else if (auto &variable = llvm::cast<clang::VarDecl>(decl);
           !variable.isInvalidDecl() &&
           clang::isTemplateInstantiation(variable.getTemplateSpecializationKind()))
    sema_.InstantiateVariableDefinition(pointOfInstantiation, &variable, /*Recursive=*/false,
                                        /*DefinitionRequired=*/false, /*AtEndOfTU=*/true);
  // Clang requeues `decl` if its template is undefined, but no definition can follow end of file.
  auto &queue = sema_.PendingInstantiations;
  auto isSameDecl = [&](const auto &pending) { return declaresSameEntity(pending.first, &decl); };
  queue.erase(llvm::remove_if(llvm::drop_begin(queue, initialQueueSize), isSameDecl), queue.end());
  for (const auto &pending : llvm::drop_begin(queue, initialQueueSize))
    depths_.try_emplace(pending.first->getCanonicalDecl(), depth + 1);
}

void Instantiator::drainPendingInstantiations(
    llvm::function_ref<void(clang::ValueDecl &, clang::SourceLocation)> callback) {
  auto &queue = sema_.PendingInstantiations;
  if (clang::ExternalSemaSource *preamble = sema_.getExternalSource()) {
    llvm::SmallVector<clang::Sema::PendingImplicitInstantiation> preamblePending;
    preamble->ReadPendingInstantiations(preamblePending);
    queue.insert(queue.begin(), preamblePending.begin(), preamblePending.end());
  }
  // Depth first, so that infinite recursion reaches the depth limit before the queue grows large.
  std::vector<clang::Sema::PendingImplicitInstantiation> stack;
  while (!stack.empty() || !queue.empty() || sema_.DefineUsedVTables()) {
    stack.insert(stack.end(), queue.rbegin(), queue.rend());
    queue.clear();
    if (!stack.empty()) {
      auto [decl, pointOfInstantiation] = stack.back();
      stack.pop_back();
      callback(*decl, pointOfInstantiation);
    }
  }
}

const clang::FunctionDecl *
Instantiator::getOrInstantiateDefinition(const clang::FunctionDecl &function) {
  if (needsInstantiation(function)) {
    clang::SourceLocation pointOfInstantiation = function.getPointOfInstantiation();
    instantiateDecl(const_cast<clang::FunctionDecl &>(function),
                    pointOfInstantiation.isValid() ? pointOfInstantiation : function.getLocation());
  }
  return function.getDefinition();
}

std::vector<const clang::FunctionDecl *> Instantiator::instantiatePendingTemplates() {
  std::vector<const clang::FunctionDecl *> libraryFunctions;
  drainPendingInstantiations([&](clang::ValueDecl &decl,
                                 clang::SourceLocation pointOfInstantiation) {
    const auto *function = llvm::dyn_cast<clang::FunctionDecl>(&decl);
    bool isRelevant =
        !function || (isRequiredByProject(decl, pointOfInstantiation) &&
                      (parsed_.pass.side == Side::Device || !runsOnlyOnDevice(*function)));
    if (isRelevant || !parsed_.options.isEnabled(Optimization::LazyInstantiation))
      instantiateDecl(decl, pointOfInstantiation);
    else
      countOptimization(Optimization::LazyInstantiation);
    if (isRelevant && function && !parsed_.isProjectCode(decl.getLocation()) && function->hasBody())
      libraryFunctions.push_back(function);
  });
  return libraryFunctions;
}

void Instantiator::instantiateStandardLibrary() {
  std::deque<clang::Sema::PendingImplicitInstantiation> deferred;
  drainPendingInstantiations(
      [&](clang::ValueDecl &decl, clang::SourceLocation pointOfInstantiation) {
        const auto *function = llvm::dyn_cast<clang::FunctionDecl>(&decl);
        if (function && !isRequiredByProject(decl, pointOfInstantiation))
          return;
        const clang::FunctionDecl *pattern =
            function ? function->getTemplateInstantiationPattern() : nullptr;
        if (pattern && pattern->isDefined() &&
            isPlatformHeader(parsed_.getPath(pattern->getLocation())))
          instantiateDecl(decl, pointOfInstantiation);
        else
          deferred.emplace_back(&decl, pointOfInstantiation);
      });
  sema_.PendingInstantiations = std::move(deferred);
}

} // namespace gpulint
