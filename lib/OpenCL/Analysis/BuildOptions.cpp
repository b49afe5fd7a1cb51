#include "gpulint/OpenCL/Analysis/BuildOptions.h"

#include "gpulint/OpenCL/Extraction/Kernels.h"

#include <llvm/Support/Regex.h>
#include <llvm/Support/SaveAndRestore.h>

namespace gpulint {

using namespace clang;

namespace {

bool isStringType(QualType type) {
  type = type.getNonReferenceType();
  while (type->isPointerType() || type->isArrayType())
    type = QualType(type->getPointeeOrArrayElementType(), 0);
  const RecordDecl *record = type->getAsRecordDecl();
  return type->isCharType() || (record && (record->getName().contains_insensitive("string") ||
                                           record->getName() == "basic_ostream"));
}

bool isWritableStringType(QualType type) {
  return isStringType(type) && (type->isPointerType() || type->isLValueReferenceType()) &&
         !type->getPointeeType().isConstQualified();
}

/// Returns true if `literal` contains only options, unlike a usage message or a command line.
bool containsOnlyOptions(const StringLiteral &literal) {
  return literal.isOrdinary() &&
         llvm::all_of(splitBuildOptions(literal.getString()), [](StringRef token) {
           return token.starts_with("-") || token.starts_with("%");
         });
}

/// Returns the indices of the `%s` arguments of printf `format` that form a whole token.
std::vector<std::size_t> findWholeTokenArguments(StringRef format) {
  std::vector<std::size_t> argumentIndices;
  std::size_t argumentIndex = 0;
  for (StringRef token : splitBuildOptions(format)) {
    const std::size_t argumentCount = token.count('%') - 2 * token.count("%%") + token.count('*');
    for (std::size_t i = 0; token.starts_with("%s") && i < token.count("%s"); ++i)
      argumentIndices.push_back(argumentIndex + i);
    argumentIndex += argumentCount;
  }
  return argumentIndices;
}

/// The flow of a string from an expression into a variable, member, parameter or return value.
struct StringFlow {
  const Expr *value;
  const Body *body; ///< Null outside functions.
  bool isArgument = false;
};

class BuildOptionTracer {
public:
  BuildOptionTracer(HostCodeAnalysis &hostCode, const CallGraph &callGraph) : hostCode_(hostCode) {
    for (const StmtOccurrence<VarDecl> &occurrence : callGraph.getVariables())
      if (occurrence.node->getInit() && !isa<ParmVarDecl>(occurrence.node))
        addFlow(occurrence.node, occurrence.node->getInit(), getBody(occurrence.function));
    for (const CXXRecordDecl *record : callGraph.getRecords())
      for (const FieldDecl *field : record->fields())
        if (field->hasInClassInitializer() && field->getInClassInitializer())
          addFlow(field, field->getInClassInitializer(), nullptr);
    for (const CallGraphNode *function : callGraph.getFunctions())
      if (const Body *body = getBody(function))
        collectFlows(*body);
    findDeviceDependentDecls();
  }

  std::vector<std::vector<OptionLiteral>> collectOptionGroups() {
    std::vector<std::vector<OptionLiteral>> optionGroups;
    std::set<const Decl *> tracedDecls;
    for (const StringFlow &build : buildArguments_) {
      OptionGroup group;
      traceStrings(group, build, false);
      optionGroups.push_back(getLiterals(group));
      for (const auto &[storageDecl, isGuarded] : group.visitedDecls)
        tracedDecls.insert(storageDecl);
    }
    for (const auto &[storageDecl, flows] : flowsByDecl_) {
      if (tracedDecls.contains(storageDecl) || !isOptionBuffer(storageDecl))
        continue;
      OptionGroup group;
      traceStrings(group, storageDecl, false);
      optionGroups.push_back(getLiterals(group));
    }
    return optionGroups;
  }

private:
  struct OptionGroup {
    std::set<std::pair<const Decl *, bool>> visitedDecls;
    llvm::MapVector<const StringLiteral *, bool> literals;
    /// Set inside a helper that writes to the buffer. The helper has other callers too, so its
    /// parameters are not traced back to arguments.
    bool isInHelper = false;
  };

  const Body *getBody(const CallGraphNode *function) {
    return function && function->isProjectCode && !function->isPattern
               ? hostCode_.getDefinitionBody(*function->decl)
               : nullptr;
  }

  void addFlow(const ValueDecl *storageDecl, const Expr *value, const Body *body,
               bool isArgument = false) {
    if (!storageDecl)
      return;
    const auto *function = dyn_cast<FunctionDecl>(storageDecl);
    if (isStringType(function ? function->getReturnType() : storageDecl->getType()))
      flowsByDecl_[storageDecl->getCanonicalDecl()].push_back({value, body, isArgument});
    else if (body)
      valueFlows_.push_back({storageDecl, {value, body}});
  }

  /// Returns the variable or member in `buffer`, `buffer + n`, `&buffer[n]` or `stream << x`.
  static const ValueDecl *getStorageDecl(const Expr *buffer) {
    for (const Expr *node : findNodes<Expr>(buffer))
      if (isa<DeclRefExpr, MemberExpr>(node) && !isa<FunctionDecl>(getReferencedDecl(node)))
        return getReferencedDecl(node);
    return nullptr;
  }

  void collectFlows(const Body &body) {
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&body.owner))
      for (const CXXCtorInitializer *initializer : constructor->inits())
        if (initializer->isWritten())
          addFlow(initializer->getMember(), initializer->getInit(), nullptr);
    for (const BinaryOperator *assignment : body.findAll<BinaryOperator>())
      if (assignment->isAssignmentOp())
        addFlow(getStorageDecl(assignment->getLHS()), assignment->getRHS(), &body);
    for (const ReturnStmt *returnStmt : body.findAll<ReturnStmt>())
      if (returnStmt->getRetValue())
        addFlow(body.function, returnStmt->getRetValue(), &body);
    for (const Call &call : body.getCalls())
      collectFlows(body, call);
  }

  void collectFlows(const Body &body, const Call &call) {
    const auto &arguments = call.arguments;
    if ((call.name == "clBuildProgram" || call.name == "clCompileProgram") && arguments.size() > 3)
      return buildArguments_.push_back({arguments[3], &body});
    const auto *method = dyn_cast<CXXMemberCallExpr>(call.expr);
    const auto *operatorCall = dyn_cast<CXXOperatorCallExpr>(call.expr);
    if (method && method->getRecordDecl() && method->getRecordDecl()->getName() == "Program" &&
        (call.name == "build" || call.name == "compile"))
      for (const Expr *argument : arguments)
        if (isStringType(argument->getType()))
          buildArguments_.push_back({argument, &body});

    const Body *callee = hostCode_.getCalleeBody(call.callee);
    const Expr *buffer = nullptr;
    if (method && llvm::is_contained({"append", "assign", "insert"}, call.name))
      buffer = method->getImplicitObjectArgument();
    else if (operatorCall &&
             llvm::is_contained({OO_Equal, OO_PlusEqual, OO_LessLess}, operatorCall->getOperator()))
      buffer = arguments.front();
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const ParmVarDecl *parameter = getParameter(call, i);
      if (callee && parameter) {
        parameter = callee->function->getParamDecl(parameter->getFunctionScopeIndex());
        addFlow(parameter, arguments[i], &body, /*isArgument=*/true);
        if (const ValueDecl *storageDecl = getStorageDecl(arguments[i]);
            storageDecl && isWritableStringType(parameter->getType()))
          outputParameters_[storageDecl->getCanonicalDecl()].push_back(
              {parameter, {arguments[i], &body}});
      }
      if (!buffer && !operatorCall && i == 0 && parameter &&
          isWritableStringType(parameter->getType()))
        buffer = arguments[i];
    }
    const ValueDecl *storageDecl = buffer && !isApiCall(call) ? getStorageDecl(buffer) : nullptr;
    if (!storageDecl || (storageDecl->isInStdNamespace() && isa<VarDecl>(storageDecl)))
      return;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (arguments[i] == buffer || !isStringType(arguments[i]->getType()))
        continue;
      addFlow(storageDecl, arguments[i], &body);
      const auto *format = dyn_cast<StringLiteral>(arguments[i]->IgnoreParenCasts());
      if (format && format->isOrdinary() && call.name.contains("printf")) {
        for (std::size_t argumentIndex : findWholeTokenArguments(format->getString()))
          if (i + 1 + argumentIndex < arguments.size())
            addFlow(storageDecl, arguments[i + 1 + argumentIndex], &body);
        break;
      }
    }
  }

  /// Returns true if `storageDecl` receives a `-cl-` option and no command-line text.
  bool isOptionBuffer(const Decl *storageDecl) {
    const QualType type = cast<ValueDecl>(storageDecl)->getType();
    if (isa<FunctionDecl>(storageDecl) ||
        (type->isArrayType() && !type->getPointeeOrArrayElementType()->isCharType()))
      return false;
    bool hasOption = false;
    for (const StringFlow &flow : flowsByDecl_[storageDecl])
      for (const StringLiteral *literal : findNodes<StringLiteral>(flow.value)) {
        if (flow.isArgument || !literal->isOrdinary())
          continue;
        if (!containsOnlyOptions(*literal) && literal->getString().trim().contains(' '))
          return false;
        if (!containsOnlyOptions(*literal) && literal->getString().contains("clang"))
          return false;
        hasOption |= containsOnlyOptions(*literal) && literal->getString().contains("-cl-");
      }
    return hasOption;
  }

  void traceStrings(OptionGroup &group, const Decl *storageDecl, bool isGuarded) {
    storageDecl = storageDecl->getCanonicalDecl();
    if (!group.visitedDecls.emplace(storageDecl, isGuarded).second)
      return;
    if (const auto flows = flowsByDecl_.find(storageDecl); flows != flowsByDecl_.end())
      for (const StringFlow &flow : flows->second)
        if (!flow.isArgument || !group.isInHelper)
          traceStrings(group, flow, isGuarded);
    for (const auto &[parameter, argument] : outputParameters_.lookup(storageDecl)) {
      const llvm::SaveAndRestore helperScope(group.isInHelper, true);
      traceStrings(group, parameter,
                   isGuarded || isGuardedByDeviceQuery(argument.body, argument.value));
    }
  }

  void traceStrings(OptionGroup &group, const StringFlow &flow, bool isGuarded) {
    const Expr *value = flow.value->IgnoreParenCasts();
    const auto traceOperand = [&](const Expr *operand) {
      traceStrings(group, {operand, flow.body}, isGuarded);
    };
    const std::optional<Call> call = getAsCall(value);
    if (const auto *literal = dyn_cast<StringLiteral>(value)) {
      if (literal->isOrdinary())
        group.literals.try_emplace(literal, true).first->second &=
            isGuarded || isGuardedByDeviceQuery(flow.body, value);
    } else if (const ValueDecl *storageDecl = getReferencedDecl(value)) {
      traceStrings(group, storageDecl, isGuarded || isGuardedByDeviceQuery(flow.body, value));
    } else if (const auto *conditional = dyn_cast<ConditionalOperator>(value)) {
      traceOperand(conditional->getTrueExpr());
      traceOperand(conditional->getFalseExpr());
    } else if (call && hostCode_.getCalleeBody(call->callee)) {
      traceStrings(group, call->callee, isGuarded || isGuardedByDeviceQuery(flow.body, value));
    } else if (const auto *method = dyn_cast<CXXMemberCallExpr>(value)) {
      traceOperand(method->getImplicitObjectArgument());
    } else if (const auto *defaultArgument = dyn_cast<CXXDefaultArgExpr>(value)) {
      traceOperand(defaultArgument->getExpr());
    } else if (!call || isa<CXXOperatorCallExpr>(value) || call->name == "strdup" ||
               call->name == "move") {
      for (const Stmt *child : value->children())
        if (const auto *operand = dyn_cast_or_null<Expr>(child);
            operand && isStringType(operand->getType()))
          traceOperand(operand);
    }
  }

  static std::vector<OptionLiteral> getLiterals(const OptionGroup &group) {
    std::vector<OptionLiteral> literals;
    for (const auto &[literal, isGuarded] : group.literals)
      literals.push_back({literal, isGuarded});
    return literals;
  }

  static bool isDeviceQuery(const Body &, const Call &call) {
    return call.name == "clGetDeviceInfo" || call.name == "clGetPlatformInfo" ||
           call.name == "getInfo";
  }

  /// Returns true if the results of `call` depend on the device or platform.
  bool queriesDevice(const Body &body, const Call &call) {
    if (hostCode_.getCalleeBody(call.callee))
      return hostCode_.reachesCall(call.callee, isDeviceQuery);
    return isDeviceQuery(body, call) ||
           (!isApiCall(call) && llvm::any_of(call.arguments, [](const Expr *argument) {
             return isHandleType(argument->getType(), "cl_device_id") ||
                    isHandleType(argument->getType(), "cl_platform_id");
           }));
  }

  /// Finds the variables and members whose values derive from a device or platform query.
  void findDeviceDependentDecls() {
    for (const auto &[body, expr] : hostCode_.findCalls([](const Call &) { return true; }))
      if (const Call call = *getAsCall(expr); queriesDevice(*body, call))
        for (const Expr *argument : call.arguments)
          if (const QualType type = argument->IgnoreParenCasts()->getType();
              (type->isArrayType() || type->isPointerType() || argument->isLValue()) &&
              !isHandleType(type, "cl_device_id") && !isHandleType(type, "cl_platform_id"))
            deviceDependentDecls_.insert(getStorageDecl(argument));
    for (const auto &[storageDecl, flows] : flowsByDecl_)
      for (const StringFlow &flow : flows)
        if (flow.body)
          valueFlows_.push_back({cast<ValueDecl>(storageDecl), flow});
    for (int iteration = 0; iteration < 3; ++iteration)
      for (const auto &[storageDecl, flow] : valueFlows_)
        if (!deviceDependentDecls_.contains(storageDecl) &&
            (dependsOnDevice(*flow.body, flow.value) ||
             (storageDecl->getType()->isIntegralOrEnumerationType() &&
              isGuardedByDeviceQuery(flow.body, flow.value, /*includeEarlyReturns=*/false))))
          deviceDependentDecls_.insert(storageDecl);
  }

  bool dependsOnDevice(const Body &body, const Expr *expr) {
    // Also match by identifier, because the query itself may be in another file.
    static const llvm::Regex deviceNameRegex(
        "vendor|nvidia|intel($|[^l])|(^|_|is)(amd|nv)($|_)|extension", llvm::Regex::IgnoreCase);
    const std::optional<Call> outermostCall =
        expr ? getAsCall(expr->IgnoreParenCasts()) : std::nullopt;
    if (outermostCall && isApiCall(*outermostCall))
      return false; // An API call returns only a status code.
    return llvm::any_of(findNodes<Expr>(expr), [&](const Expr *node) {
      if (const std::optional<Call> call = getAsCall(node))
        return !isApiCall(*call) && queriesDevice(body, *call);
      const ValueDecl *referencedDecl =
          isa<DeclRefExpr, MemberExpr>(node) ? getReferencedDecl(node) : nullptr;
      return referencedDecl && (deviceDependentDecls_.contains(referencedDecl) ||
                                (referencedDecl->getIdentifier() &&
                                 deviceNameRegex.match(referencedDecl->getName())));
    });
  }

  bool isGuardedByDeviceQuery(const Body *body, const Stmt *node, bool includeEarlyReturns = true) {
    for (const Stmt *parent; body && (parent = body->getParent(node)); node = parent) {
      const Expr *condition = nullptr;
      if (const auto *ifStmt = dyn_cast<IfStmt>(parent))
        condition = ifStmt->getCond();
      else if (const auto *conditional = dyn_cast<ConditionalOperator>(parent))
        condition = conditional->getCond();
      else if (const auto *switchStmt = dyn_cast<SwitchStmt>(parent))
        condition = switchStmt->getCond();
      if (condition != node && dependsOnDevice(*body, condition))
        return true;
      if (includeEarlyReturns && isa<CompoundStmt>(parent))
        for (const Stmt *sibling : parent->children()) {
          if (sibling == node)
            break;
          const auto *guard = dyn_cast<IfStmt>(sibling);
          if (guard && !findNodes<ReturnStmt>(guard->getThen()).empty() &&
              dependsOnDevice(*body, guard->getCond()))
            return true;
        }
    }
    return false;
  }

  HostCodeAnalysis &hostCode_;
  std::vector<StringFlow> buildArguments_;
  llvm::MapVector<const Decl *, std::vector<StringFlow>> flowsByDecl_;
  /// Maps a buffer to the parameters through which helper functions write to it.
  llvm::DenseMap<const Decl *, std::vector<std::pair<const Decl *, StringFlow>>> outputParameters_;
  std::vector<std::pair<const ValueDecl *, StringFlow>> valueFlows_;
  std::set<const ValueDecl *> deviceDependentDecls_;
};

} // namespace

std::vector<std::vector<OptionLiteral>> findBuildOptions(HostCodeAnalysis &hostCode,
                                                         const CallGraph &callGraph) {
  const bool mayHaveOptions = llvm::any_of(hostCode.parsed.scan.projectFiles, [&](StringRef file) {
    const StringRef text = hostCode.parsed.files.getText(file).value_or("");
    return text.contains("-cl-") || text.contains("clBuildProgram") ||
           text.contains("clCompileProgram") || text.contains("cl::Program");
  });
  if (!mayHaveOptions)
    return {};
  return BuildOptionTracer(hostCode, callGraph).collectOptionGroups();
}

} // namespace gpulint
