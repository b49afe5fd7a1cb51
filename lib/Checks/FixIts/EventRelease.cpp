// Builds the fix for a leaked event. A release point is a simple statement (the release is inserted
// after it), a `return` or `goto` (before it) or the function's closing brace. Points are tried in
// source order, and the fix is accepted only if no leak remains.
#include "FixIts/EventLifetime.h"

#include "gpulint/Support/RawLexer.h"

namespace gpulint {

using namespace clang;
using Kind = EventUse::Kind;

namespace {

const Stmt *getStatement(const Body &body, const Stmt *point) {
  const auto *expr = dyn_cast<Expr>(point);
  return expr ? body.getOutermostWrapper(expr) : point;
}

/// Returns the block that declares `variable`; null if `body` does not declare it.
const Stmt *getDeclaringBlock(const Body &body, const VarDecl &variable) {
  for (const DeclStmt *statement : body.findAll<DeclStmt>())
    if (llvm::is_contained(statement->decls(), &variable))
      return body.getParent(statement);
  return nullptr;
}

/// Whether the source text names `variable` where the AST has no reference to it, as in an argument
/// that a macro discards in this configuration.
bool hasUnparsedUse(const ParsedAST &parsed, const Body &body, const VarDecl &variable) {
  const Stmt *scope = getDeclaringBlock(body, variable);
  const std::optional<FileRange> range =
      scope ? parsed.getFileRange({variable.getLocation(), scope->getEndLoc()}) : std::nullopt;
  if (!range)
    return true;
  std::set<unsigned> parsedOffsets{range->begin};
  for (const DeclRefExpr *use : body.getReferences(variable))
    parsedOffsets.insert(
        parsed.getPathAndOffset(parsed.sources.getSpellingLoc(use->getLocation())).second);
  const std::string text = parsed.getText(*range).str();
  bool isMemberName = false;
  for (const RawToken &token : lexRawTokens(text)) {
    if (!isMemberName && token.text == variable.getName() &&
        !parsedOffsets.contains(range->begin + token.begin))
      return true;
    isMemberName = token.text == "." || token.text == "->";
  }
  return false;
}

/// Whether `statement` calls a function and references a local variable that may contain a copy of
/// a handle.
bool mayUseCopiedHandle(const Stmt &statement) {
  return !findNodes<CallExpr>(&statement).empty() &&
         llvm::any_of(findNodes<DeclRefExpr>(&statement), [](const DeclRefExpr *reference) {
           const auto *variable = dyn_cast<VarDecl>(reference->getDecl());
           return variable && variable->isLocalVarDecl() &&
                  !variable->getType()->isArithmeticType();
         });
}

} // namespace

bool EventLifetime::hasCopies() const {
  return llvm::any_of(uses_, [](const EventUse &use) {
    return use.kind == Kind::Wait &&
           (!getAsCall(use.userStmt) || isa<CXXMemberCallExpr>(use.userStmt));
  });
}

void EventLifetime::dependOnEventUses(FixBuilder &fix) const {
  fix.dependOnUses(variable_).markUnsafe(hasUnparsedUse(hostCode_.parsed, body_, variable_));
  if (hasCopies())
    fix.dependOnBody(*body_.function);
  for (const EventUse &use : uses_)
    if (const std::optional<Call> call = getAsCall(use.userStmt))
      if (const Body *helper = hostCode_.getCalleeBody(call->callee))
        fix.dependOnBody(*helper->function);
}

bool EventLifetime::mayReachWithoutEvent(SourceLocation location) const {
  const ParsedAST &parsed = hostCode_.parsed;
  if (isInSeparateConditional(parsed, producer_.userStmt->getBeginLoc(), location))
    return true;
  // Code that waits on the event already requires it to exist. Otherwise only the status test
  // protects the release, and NDEBUG or an #if may remove that test.
  if (llvm::any_of(uses_, [](const EventUse &use) { return use.kind == Kind::Wait; }))
    return false;
  const auto [file, begin] = parsed.getPathAndOffset(producer_.userStmt->getBeginLoc());
  const unsigned end = std::max(begin, parsed.getPathAndOffset(location).second);
  const std::string text = parsed.getText(FileRange{file.str(), begin, end}).str();
  return llvm::any_of(lexRawTokens(text), [](const RawToken &token) {
    return token.startsDirective() ||
           (token.isIdentifier() && token.text.contains_insensitive("assert"));
  });
}

/// Returns the points at which, on every path, the event is valid and not otherwise released.
ReleasePoints EventLifetime::findValidReleasePoints() {
  ReleasePoints validPoints, uncertainPoints;
  const auto makeCollector = [](ReleasePoints &points) {
    return PathVisitor{
        [&](const Stmt &node, ExecutionPath &) { return points.insert(&node), true; },
        [&](const Stmt *exit, ExecutionPath &) { points.insert(exit); }};
  };
  const PathVisitor uncertainCollector = makeCollector(uncertainPoints);
  flow_.explorePaths(nullptr, {},
                     {[&](const Stmt &node, ExecutionPath &path) {
                        return &node != producer_.reference &&
                               uncertainCollector.onStatement(node, path);
                      },
                      uncertainCollector.onExit});
  exploreFromProducer(false, uncertainCollector);
  const auto selectPointSet = [&](const ExecutionPath &path) -> ReleasePoints & {
    const bool eventExists = producer_.alwaysProduces || path.state & Waited;
    return eventExists && !(path.state & (Released | Retained)) ? validPoints : uncertainPoints;
  };
  exploreFromProducer(
      true, {[&](const Stmt &node, ExecutionPath &path) {
               if (!(path.state & Released) && applyNode(node, path))
                 path.state |= Released;
               selectPointSet(path).insert(&node);
               return true;
             },
             [&](const Stmt *exit, ExecutionPath &path) { selectPointSet(path).insert(exit); }});
  std::erase_if(validPoints, [&](const Stmt *point) { return uncertainPoints.contains(point); });
  return validPoints;
}

/// Whether no path from `point` uses the event again or reaches one of `otherPoints`.
bool EventLifetime::isLastUse(const Stmt *point, const ReleasePoints &otherPoints) {
  if (!point)
    return true;
  bool isLast = true;
  const auto onStatement = [&](const Stmt &node, ExecutionPath &path) {
    isLast &= !otherPoints.contains(&node);
    for (const EventUse *use : getUsesAt(node)) {
      if (!overwritesEvent(*use))
        isLast = false;
      else if (use->kind == Kind::Overwrite)
        return false;
      else // The old handle stays in the variable only if the new call fails.
        assumeCallResult(node, false, path);
    }
    // A read of the handle has no associated call, so match the reference itself.
    isLast &= llvm::none_of(uses_, [&](const EventUse &use) {
      return use.reference == &node && use.kind == Kind::Read;
    });
    return isLast;
  };
  flow_.explorePaths(point, {flow_.getFactsAt(*point).value_or(Facts())},
                     {onStatement, [&](const Stmt *exit, ExecutionPath &) {
                        isLast &= exit || !otherPoints.contains(exit);
                      }});
  return isLast;
}

bool EventLifetime::addRelease(FixBuilder &fix, const Stmt *point) const {
  const ParsedAST &parsed = hostCode_.parsed;
  const std::string release = fmt::format("clReleaseEvent({});", variable_.getName());
  const Stmt *scope = getDeclaringBlock(body_, variable_);
  fix.markUnsafe(mayReachWithoutEvent(
      parsed.sources.getExpansionRange((point ? point : &body_.root)->getEndLoc()).getEnd()));
  if (!point) {
    const auto *block = dyn_cast<CompoundStmt>(&body_.root);
    const std::optional<FileRange> braceRange = parsed.getFileRange(body_.root.getEndLoc());
    if (scope != block || !braceRange || body_.root.getEndLoc().isMacroID())
      return false;
    const std::optional<FileRange> declarationRange = parsed.getFileRange(variable_.getBeginLoc());
    const StringRef braceIndent = getLineIndentation(parsed, *braceRange);
    StringRef extraIndent = getLineIndentation(parsed, declarationRange.value_or(*braceRange));
    extraIndent.consume_front(braceIndent);
    fix.replaceText(FileRange{braceRange->file, braceRange->begin, braceRange->begin},
                    fmt::format("{}{}\n{}", extraIndent, release, braceIndent));
    return true;
  }
  const Stmt *statement = getStatement(body_, point);
  const std::optional<FileRange> range = getStatementFileRange(parsed, *statement);
  if (!range || !body_.isStatement(statement) || !body_.contains(scope, statement) ||
      body_.getEnclosingLoop(statement) || isa<CXXThrowExpr>(point))
    return false;
  const auto *exit = dyn_cast<ReturnStmt>(statement);
  if (!exit && !isa<GotoStmt>(statement)) {
    insertStatementsAround(fix, parsed, body_, *statement, {}, {release});
    return true;
  }
  if (!(hasCopies() && mayUseCopiedHandle(*statement)) &&
      llvm::none_of(
          uses_, [&](const EventUse &use) { return body_.contains(statement, use.reference); })) {
    insertStatementsAround(fix, parsed, body_, *statement, {release}, {});
    return true;
  }
  // The returned expression is the last use, so store its value in a temporary variable.
  const QualType type = body_.function->getReturnType();
  const std::string statusVariableName = fmt::format("{}_status", variable_.getName());
  if (!type->isIntegralOrEnumerationType() || exit->getBeginLoc().isMacroID() ||
      parsed.ast.Idents.find(statusVariableName) != parsed.ast.Idents.end())
    return false;
  // The declaration spells the expansion of a return type that a macro supplies.
  fix.markUnsafe(body_.function->getReturnTypeSourceRange().getBegin().isMacroID());
  // Braces keep the declaration legal after a label or a jump, and in C89.
  fix.replaceText(
      *range, fmt::format("{{ {} {} = {}; {} return {}; }}",
                          type.getUnqualifiedType().getAsString(parsed.ast.getPrintingPolicy()),
                          statusVariableName, parsed.getText(exit->getRetValue()->getSourceRange()),
                          release, statusVariableName));
  return !parsed.getText(exit->getRetValue()->getSourceRange()).empty();
}

/// Returns a fix that releases an unused event directly after a successful producer call; nullopt
/// if the event has other uses or the status is not stored in a variable.
std::optional<Fix> EventLifetime::buildImmediateReleaseFix() const {
  const auto status = findStatusStatement(hostCode_.parsed, body_, *cast<Expr>(producer_.userStmt));
  const Call call = *getAsCall(producer_.userStmt);
  if (uses_.size() != 1 || !status || !isApiCall(call) || !call.expr->getType()->isIntegerType() ||
      body_.getUser(cast<Expr>(body_.getUser(producer_.reference))) != producer_.userStmt)
    return std::nullopt;
  FixBuilder fix(hostCode_.parsed);
  dependOnEventUses(fix);
  insertStatementsAround(fix, hostCode_.parsed, body_, *status->statement, {},
                         {fmt::format("if ({} == CL_SUCCESS)", status->variable),
                          fmt::format("\tclReleaseEvent({});", variable_.getName())});
  return fix.buildSafeFix(fmt::format("release '{}'", variable_.getName()));
}

std::optional<Fix> EventLifetime::buildReleaseFix() {
  const std::vector<const VarDecl *> variables = body_.getVariables();
  const bool isShadowed = llvm::any_of(variables, [&](const VarDecl *other) {
    return other != &variable_ && other->getDeclName() == variable_.getDeclName() &&
           body_.contains(getDeclaringBlock(body_, variable_), getDeclaringBlock(body_, *other));
  });
  const bool isCopied = hasCopies();
  if (!isHandleType(variable_.getType(), "cl_event") ||
      body_.getEnclosingLoop(producer_.userStmt) || isShadowed ||
      body_.function->isTemplateInstantiation() || flow_.isWorkLimitExceeded())
    return std::nullopt;

  const ReleasePoints validPoints = findValidReleasePoints();
  std::vector<const Stmt *> points = findNodes<Stmt>(&body_.root);
  points.push_back(nullptr);
  ReleasePoints selectedPoints;
  FixBuilder fix(hostCode_.parsed);
  for (const Stmt *point : points) {
    // External code may use the address that it received until the function returns.
    const bool mustReleaseAtExit = isCopied || producer_.kind != Kind::Produce;
    if (!validPoints.contains(point) || isa_and_nonnull<ImplicitCastExpr>(point) ||
        (point && !body_.isStatement(getStatement(body_, point))))
      continue;
    if (mustReleaseAtExit && point && !isa<ReturnStmt>(point)) {
      const auto *block = dyn_cast<CompoundStmt>(body_.getParent(getStatement(body_, point)));
      if (isCopied || !block || block->body_back() != getStatement(body_, point) ||
          llvm::none_of(uses_, [&](const EventUse &use) {
            return use.kind == Kind::Wait && body_.contains(block, use.reference) &&
                   !isa_and_nonnull<DoStmt>(body_.getParent(block));
          }))
        continue;
    }
    if (flow_.isWorkLimitExceeded())
      return std::nullopt;
    if (!isLastUse(point, selectedPoints) ||
        llvm::any_of(selectedPoints,
                     [&](const Stmt *earlierPoint) { return !isLastUse(earlierPoint, {point}); }))
      continue;
    if (FixBuilder trialFix = fix; !addRelease(trialFix, point) || !trialFix.buildSafeFix(""))
      continue;
    addRelease(fix, point);
    selectedPoints.insert(point);
  }
  if (selectedPoints.empty() || findLeak(selectedPoints) || flow_.isWorkLimitExceeded())
    return buildImmediateReleaseFix();
  dependOnEventUses(fix);
  const std::string description =
      fmt::format("release '{}' after its last use", variable_.getName());
  return producer_.kind == Kind::Produce ? fix.buildSafeFix(description)
                                         : fix.buildUnsafeFix(description);
}

} // namespace gpulint
