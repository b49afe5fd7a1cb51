#include "gpulint/Analysis/Cuda/DeviceCode.h"

#include "FixIts/Annotate.h"
#include "FixIts/FixBuilder.h"
#include "gpulint/Checks/Check.h"

#include <clang/Sema/SemaCUDA.h>

using namespace clang;

namespace gpulint {
namespace {

const CXXConstructorDecl *getCalledConstructor(const Expr *init) {
  const auto *construction =
      dyn_cast_or_null<CXXConstructExpr>(init ? init->IgnoreImplicit() : init);
  return construction ? construction->getConstructor() : nullptr;
}

bool hasWrittenInitializer(const VarDecl &variable) {
  const auto *construction = dyn_cast_or_null<CXXConstructExpr>(variable.getInit());
  return variable.hasInit() && (!construction || variable.getInitStyle() != VarDecl::CallInit ||
                                construction->getParenOrBraceRange().isValid());
}

/// The declarations that prevent an object from being left uninitialized.
struct InitializationBlockers {
  /// Every non-trivial default constructor that runs, including those of bases and members.
  std::vector<const CXXConstructorDecl *> constructors;
  std::vector<const CXXConstructorDecl *> nonEmptyConstructors; ///< With initializers or a body.
  std::vector<const CXXConstructorDecl *> hostOnlyConstructors;
  std::vector<const FieldDecl *> initializedFields;
  const CXXRecordDecl *unfixableRecord = nullptr; ///< Has a vtable or a non-empty destructor.

  void collectFromConstructor(const CheckContext &context, const CXXConstructorDecl *declared) {
    if (!declared || declared->isTrivial() || llvm::is_contained(constructors, declared))
      return;
    constructors.push_back(declared);
    const auto *constructor =
        cast_or_null<CXXConstructorDecl>(context.parsed.getOrInstantiateDefinition(*declared));
    if (declared->getParent()->isDynamicClass())
      unfixableRecord = declared->getParent();
    if (!constructor) {
      nonEmptyConstructors.push_back(declared);
      return;
    }
    bool isNonEmpty = !constructor->hasTrivialBody();
    for (const CXXCtorInitializer *initializer : constructor->inits()) {
      if (initializer->isInClassMemberInitializer())
        initializedFields.push_back(initializer->getAnyMember());
      else if (initializer->isWritten())
        isNonEmpty = true;
      else
        collectFromConstructor(context, getCalledConstructor(initializer->getInit()));
    }
    if (isNonEmpty)
      nonEmptyConstructors.push_back(constructor);
    else if (getExecutionSpace(*constructor) == ExecutionSpace::Host)
      hostOnlyConstructors.push_back(constructor);
  }
};

/// Whether one of `blockers.constructors` is called other than for a __shared__ variable.
bool isConstructedElsewhere(const CheckContext &context, const InitializationBlockers &blockers) {
  auto isCollectedConstructor = [&](const Decl *function) {
    return function &&
           llvm::any_of(blockers.constructors, [&](const CXXConstructorDecl *collected) {
             return declaresSameEntity(&getTemplatePattern(*collected),
                                       &getTemplatePattern(*cast<FunctionDecl>(function)));
           });
  };
  llvm::DenseSet<const Expr *> sharedInits;
  for (const auto &occurrence : context.callGraph.getVariables()) {
    if (occurrence.node->hasAttr<CUDASharedAttr>())
      sharedInits.insert(occurrence.node->getInit());
    else if (isCollectedConstructor(getCalledConstructor(occurrence.node->getInit())))
      return true;
  }
  for (const CallGraphNode *function : context.callGraph.getFunctions())
    for (const CallEdge &edge : function->edges)
      if (isa<CXXConstructorDecl>(edge.callee->decl) && isCollectedConstructor(edge.callee->decl) &&
          !isCollectedConstructor(function->decl) && !sharedInits.contains(edge.expr))
        return true;
  return false;
}

/// Whether aggregate initialization or another constructor may use the initializer of `field`.
bool isDefaultUsedElsewhere(const CheckContext &context, const FieldDecl &field) {
  const auto &record = *cast<CXXRecordDecl>(field.getParent());
  return llvm::any_of(record.ctors(),
                      [](const CXXConstructorDecl *constructor) {
                        return constructor->isUserProvided() &&
                               !constructor->isDefaultConstructor();
                      }) ||
         llvm::any_of(context.callGraph.getOccurrences<InitListExpr>(),
                      [&](const StmtOccurrence<InitListExpr> &occurrence) {
                        return declaresSameEntity(occurrence.node->getType()->getAsCXXRecordDecl(),
                                                  &record);
                      });
}

bool removeDefaultInitializer(const CheckContext &context, const FieldDecl &field,
                              FixBuilder &edits) {
  const Expr *value = field.getInClassInitializer();
  if (!value || field.isBitField() || isDefaultUsedElsewhere(context, field))
    return false;
  auto declaratorRange = context.parsed.getFileRange(field.DeclaratorDecl::getSourceRange());
  auto fullRange = context.parsed.getFileRange({field.getBeginLoc(), value->getEndLoc()});
  if (!declaratorRange || !fullRange)
    return false;
  edits.replaceText(FileRange{fullRange->file, declaratorRange->end, fullRange->end}, "");
  return true;
}

/// Empties a constructor that only initializes members or contains static assertions, which move to
/// class scope. Returns false for any other constructor.
bool makeConstructorEmpty(const CheckContext &context, const CXXConstructorDecl &constructor,
                          FixBuilder &edits, bool &setsMembers) {
  const FunctionDecl *definition = getTemplatePattern(constructor).getDefinition();
  const auto *body = dyn_cast_or_null<CompoundStmt>(definition ? definition->getBody() : nullptr);
  if (!body || definition->isConstexpr() || definition->getNumParams() > 0)
    return false;
  std::string assertions;
  for (const Stmt *statement : body->body()) {
    const auto *declaration = dyn_cast<DeclStmt>(statement);
    llvm::StringRef text = context.parsed.getText(statement->getSourceRange());
    const auto *assignment = dyn_cast<BinaryOperator>(statement);
    if (declaration && declaration->isSingleDecl() && !definition->isOutOfLine() &&
        isa<StaticAssertDecl>(declaration->getSingleDecl()) && text.ends_with(";"))
      assertions += fmt::format(" {}", text);
    else if (assignment && assignment->getOpcode() == BO_Assign &&
             isa<MemberExpr>(assignment->getLHS()) &&
             evaluateInteger(assignment->getRHS(), context.ast))
      setsMembers = true;
    else
      return false;
  }
  setsMembers |=
      llvm::any_of(constructor.inits(), [](const auto *init) { return init->isWritten(); });
  auto signatureEnd =
      context.parsed.getFileRange(definition->getTypeSourceInfo()->getTypeLoc().getEndLoc());
  auto bodyRange = context.parsed.getFileRange(body->getSourceRange());
  if (!signatureEnd || !bodyRange || definition->getExceptionSpecSourceRange().getEnd().isMacroID())
    return false;
  edits.replaceText(FileRange{bodyRange->file, signatureEnd->end, bodyRange->end},
                    " {}" + assertions);
  return true;
}

std::optional<Fix> makeUninitializedFix(const CheckContext &context,
                                        const InitializationBlockers &blockers) {
  FixBuilder edits(context.parsed);
  bool setsMembers = !blockers.initializedFields.empty();
  if (blockers.unfixableRecord ||
      !llvm::all_of(blockers.initializedFields,
                    [&](const FieldDecl *field) {
                      return removeDefaultInitializer(context, *field, edits);
                    }) ||
      !llvm::all_of(blockers.nonEmptyConstructors,
                    [&](const CXXConstructorDecl *constructor) {
                      return makeConstructorEmpty(context, *constructor, edits, setsMembers);
                    }) ||
      (setsMembers && isConstructedElsewhere(context, blockers)))
    return std::nullopt;
  return edits.buildUnsafeFix(setsMembers ? "leave the members uninitialized"
                                          : "move the assertions to the class");
}

class SharedInit : public Check {
public:
  void classifyErrors(CheckContext &context) override {
    for (ParseDiagnostic *error :
         context.getDiagnostics({diag::err_shared_var_init, diag::err_dynamic_var_init}))
      context.markHandled(*error);
  }

  void run(CheckContext &context) override {
    for (const StmtOccurrence<VarDecl> &occurrence : context.callGraph.getVariables()) {
      const VarDecl &variable = *occurrence.node;
      if (!variable.hasGlobalStorage() || !variable.hasInit())
        continue;
      bool isRejected = hasRejectedInitializer(variable);
      // Clang checks device variables in the host pass too, where their types may differ.
      if (!isRejected && !context.isDevicePass())
        continue;
      if (variable.hasAttr<CUDASharedAttr>())
        checkSharedVariable(context, occurrence, isRejected);
      else if (isRejected || needsInitializationGuard(occurrence))
        reportDynamicInitialization(context, occurrence, isRejected);
    }
  }

private:
  static void checkSharedVariable(CheckContext &context, const StmtOccurrence<VarDecl> &occurrence,
                                  bool isRejected) {
    const VarDecl &variable = *occurrence.node;
    if (hasWrittenInitializer(variable)) {
      reportVariable(context, occurrence, "cannot have an initializer")
          .markRejectedBy(isRejected ? gpuCompilers : onlyNvcc)
          .setAdvice("assign the value in one thread, then call __syncthreads()");
      return;
    }
    InitializationBlockers blockers;
    blockers.collectFromConstructor(context, getCalledConstructor(variable.getInit()));
    const CXXRecordDecl *record =
        variable.getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (!record)
      return;
    if (!isRejected) {
      if (blockers.hostOnlyConstructors.empty() || !occurrence.function)
        return;
      const CXXConstructorDecl &constructor = *blockers.hostOnlyConstructors.front();
      FindingBuilder &builder =
          reportVariable(context, occurrence, "has a constructor that is host-only")
              .markRejectedBy(clangFamily)
              .addNote(constructor.getLocation(), "declared here");
      return offerAnnotation(context, builder, constructor);
    }

    if (!context.parsed.sema.CUDA().isEmptyDestructor(variable.getLocation(),
                                                      record->getDestructor()))
      blockers.unfixableRecord = record;
    FindingBuilder &builder =
        reportVariable(context, occurrence,
                       "has a type whose constructor or destructor is not empty")
            .markRejectedBy(clangFamily)
            .setFix(makeUninitializedFix(context, blockers))
            .setAdvice("declare raw storage, or a type with an empty default constructor");
    if (context.isDevicePass())
      builder.setVerdict(onlyNvcc, getNvccConstructorVerdict(context, variable, *record));
    for (const CXXConstructorDecl *constructor : blockers.nonEmptyConstructors)
      builder.addNote(constructor->getLocation(), "this constructor is not empty");
    for (const FieldDecl *field : blockers.initializedFields)
      builder.addNote(field->getLocation(), "this member has an initializer");
  }

  /// nvcc accepts a local variable with a warning, and the SDK's types rely on that.
  static Verdict getNvccConstructorVerdict(const CheckContext &context, const VarDecl &variable,
                                           const CXXRecordDecl &record) {
    if (!variable.isStaticLocal() && !variable.getInit()->isEvaluatable(context.ast))
      return Verdict::Rejects;
    return context.parsed.isSdkCode(record.getLocation()) ? Verdict::Accepts : Verdict::AtRisk;
  }

  /// Whether the variable is a static local in device code that is initialized on first use.
  static bool needsInitializationGuard(const StmtOccurrence<VarDecl> &occurrence) {
    const VarDecl &variable = *occurrence.node;
    if (!occurrence.function || !occurrence.function->isProjectCode ||
        !occurrence.function->isReachableFromKernel || !runsOnDevice(*occurrence.function) ||
        occurrence.function->isPattern || variable.isInvalidDecl() ||
        variable.getInit()->isInstantiationDependent() || variable.hasConstantInitialization())
      return false;
    const CXXConstructorDecl *constructor = getCalledConstructor(variable.getInit());
    ASTContext &ast = variable.getASTContext();
    if (constructor && constructor->isDefaultConstructor() &&
        (constructor->isTrivial() ||
         (constructor->hasTrivialBody() && constructor->getNumCtorInitializers() == 0)))
      return false;
    return !variable.getInit()->isConstantInitializer(ast, variable.getType()->isReferenceType());
  }

  static void reportDynamicInitialization(CheckContext &context,
                                          const StmtOccurrence<VarDecl> &occurrence,
                                          bool isRejected) {
    FindingBuilder &builder =
        reportVariable(context, occurrence, "requires dynamic initialization")
            .markRejectedBy(isRejected ? clangFamily : onlyHipcc)
            .markRejectedBy(context.isDevicePass() ? onlyNvcc : ToolchainSet())
            .setAdvice("give it a constant initializer, or set it from the host with "
                       "cudaMemcpyToSymbol");
    const VarDecl &variable = *occurrence.node;
    if (!hasWrittenInitializer(variable) &&
        variable.getType().isDestructedType() == QualType::DK_none) {
      InitializationBlockers blockers;
      blockers.collectFromConstructor(context, getCalledConstructor(variable.getInit()));
      builder.setFix(makeUninitializedFix(context, blockers));
    }
  }

  static FindingBuilder &reportVariable(CheckContext &context,
                                        const StmtOccurrence<VarDecl> &occurrence,
                                        llvm::StringRef description) {
    llvm::StringRef memorySpace = getMemorySpace(*occurrence.node);
    FindingBuilder &builder = context.reportFinding(
        occurrence.node->getLocation(),
        fmt::format("{} variable '{}' {}", memorySpace.empty() ? "static" : memorySpace,
                    occurrence.node->getName(), description));
    return occurrence.function ? builder.addCallChain(*occurrence.function) : builder;
  }
};

const RegisterCheck<SharedInit> sharedInitEntry({
    .name = "shared-init",
    .summary = "A variable in device memory requires initialization that the device cannot run.",
    .rationale =
        "No code runs when a block's shared memory is allocated, so a `__shared__` variable "
        "cannot have an initializer, and its type's default constructor must be empty: no "
        "member initializers, no default member initializers and no body, in the class, a base "
        "or a member. `T() {}` is empty. A `__device__`, `__constant__` or `__managed__` "
        "variable, or a static local in device code, may also have a constant initializer.",
    .toolchains = "hipcc and clang reject it. nvcc rejects an explicit initializer on a "
                  "`__shared__` variable and dynamic initialization of the other kinds; for a "
                  "local `__shared__` variable with a constructor it at most warns.",
    .fix = "Annotates an empty constructor that is host-only; safe. Empties a constructor that "
           "only sets members, if no other code in the unit default-constructs the type, or moves "
           "its `static_assert`s to the class; unsafe.",
    .badExample = R"(struct Cell { float value; __device__ Cell() : value(0) {} };
__global__ void stage(const float* in) {
  __shared__ Cell row[32];
  row[threadIdx.x].value = in[threadIdx.x];
}
)",
    .goodExample = R"(struct Cell { float value; __device__ Cell() {} };
__global__ void stage(const float* in) {
  __shared__ Cell row[32];
  row[threadIdx.x].value = in[threadIdx.x];
}
)",
});

} // namespace
} // namespace gpulint
