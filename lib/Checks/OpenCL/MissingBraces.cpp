#include "OpenCL/KernelCheck.h"

#include <clang/AST/TypeLoc.h>

#include <map>
#include <set>

namespace gpulint {
namespace {

using namespace clang;

/// Whether Clang synthesized `list` through brace elision. Such lists have no syntactic form.
bool isElided(const InitListExpr &list) {
  return !list.getSyntacticForm();
}

/// Returns the explicit initialisers of `list`, flattening nested lists with elided braces.
std::vector<const Expr *> collectValues(const InitListExpr &list) {
  std::vector<const Expr *> values;
  for (const Expr *element : list.inits()) {
    const auto *inner = dyn_cast_or_null<InitListExpr>(element);
    if (inner && isElided(*inner))
      llvm::append_range(values, collectValues(*inner));
    else if (element && element->getBeginLoc().isValid())
      values.push_back(element);
  }
  return values;
}

bool hasDesignators(const InitListExpr &list) {
  return !isElided(list) &&
         llvm::any_of(list.getSyntacticForm()->inits(), llvm::IsaPred<DesignatedInitExpr>);
}

/// Whether another configuration may change a row length in `typeInfo`, and so the row that
/// each value initialises. The first bound of the variable itself, `isOutermost`, does not matter.
bool hasConfigurableRows(const ParsedAST &parsed, const TypeSourceInfo *typeInfo,
                         SourceLocation useLocation, bool isOutermost) {
  if (!typeInfo)
    return false;
  for (TypeLoc typeLoc = typeInfo->getTypeLoc(); typeLoc; typeLoc = typeLoc.getNextTypeLoc()) {
    if (typeLoc.getType()->isPointerType())
      return false;
    if (const auto array = typeLoc.getAs<ArrayTypeLoc>()) {
      if (!std::exchange(isOutermost, false) &&
          (hasConfigurableText(parsed, array.getBracketsRange()) ||
           isInSeparateConditional(parsed, array.getLBracketLoc(), useLocation)))
        return true;
    } else if (const auto alias = typeLoc.getAs<TypedefTypeLoc>()) {
      return hasConfigurableRows(parsed, alias.getDecl()->getTypeSourceInfo(), useLocation,
                                 isOutermost);
    }
  }
  const RecordDecl *record = typeInfo->getType()->getBaseElementTypeUnsafe()->getAsRecordDecl();
  return record &&
         (hasConfigurableText(parsed, record->getSourceRange()) ||
          llvm::any_of(record->fields(), [&](const FieldDecl *field) {
            return hasConfigurableRows(parsed, field->getTypeSourceInfo(), useLocation, false);
          }));
}

class MissingBraces : public KernelCheck {
public:
  void run(CheckContext &context) override {
    for (const Body &body : collectBodies(context.parsed))
      for (const VarDecl *variable : body.getVariables())
        checkVariable(context, *variable);
  }

private:
  static void checkVariable(CheckContext &context, const VarDecl &variable) {
    const std::vector<const InitListExpr *> lists = findNodes<InitListExpr>(variable.getInit());
    if (llvm::any_of(lists, [](const InitListExpr *list) { return hasDesignators(*list); }))
      return;
    std::vector<const InitListExpr *> rows;
    for (const InitListExpr *list : lists)
      for (const Expr *element : list->inits())
        if (const auto *row = dyn_cast_or_null<InitListExpr>(element);
            row && list->getType()->isArrayType() && row->getType()->isArrayType() &&
            isElided(*row) && !collectValues(*row).empty())
          rows.push_back(row);
    if (rows.empty())
      return;

    const SourceLocation firstRowLocation = collectValues(*rows.front()).front()->getBeginLoc();
    // If a row starts an enclosing elided list, its braces alone would be parsed as that list's.
    const std::set<const InitListExpr *> rowSet(rows.begin(), rows.end());
    for (const InitListExpr *list : lists)
      if (isElided(*list) && !rowSet.contains(list) &&
          llvm::any_of(findNodes<InitListExpr>(list),
                       [&](const InitListExpr *inner) { return rowSet.contains(inner); }))
        rows.push_back(list);

    const ParsedAST &parsed = context.parsed;
    std::map<FileRange, std::string> braceInsertions; // Nested rows may start at the same offset.
    bool isFixable = true;
    for (const InitListExpr *row : rows) {
      const std::vector<const Expr *> values = collectValues(*row);
      const std::optional<FileRange> range =
          parsed.getFileRange({values.front()->getBeginLoc(), values.back()->getEndLoc()});
      isFixable &= range.has_value();
      if (range) {
        braceInsertions[{range->file, range->begin, range->begin}] += "{";
        braceInsertions[{range->file, range->end, range->end}] += "}";
      }
    }
    FixBuilder fix(parsed);
    for (const auto &[range, text] : braceInsertions)
      fix.replaceText(range, text);
    // A single value initialises the first element, whatever the bounds are.
    const bool hasSingleValue = llvm::all_of(
        lists, [](const InitListExpr *list) { return collectValues(*list).size() <= 1; });
    fix.markUnsafe(hasConfigurableText(parsed, variable.getInit()->getSourceRange()) ||
                   (!hasSingleValue && hasConfigurableRows(parsed, variable.getTypeSourceInfo(),
                                                           variable.getLocation(), true)));
    FindingBuilder &builder =
        context
            .reportFinding(variable.getLocation(),
                           fmt::format("the initialiser of '{}' omits the braces around its rows",
                                       variable.getName()))
            .markAtRiskOn({Toolchain::OpenCL})
            .setFix(isFixable ? fix.buildSafeFix("add the braces") : std::nullopt);
    if (parsed.getLocation(firstRowLocation).line !=
        parsed.getLocation(variable.getLocation()).line)
      builder.addNote(firstRowLocation, "a row starts here");
  }
};

const RegisterCheck<MissingBraces> missingBracesEntry({
    .name = "cl-missing-braces",
    .summary = "The initialiser of a multi-dimensional array omits its inner braces.",
    .rationale =
        "C allows it, but some vendors' OpenCL compilers require a list for each row, even "
        "for `{ 0 }`.",
    .toolchains = "Clang accepts it; some vendors' compilers reject it.",
    .fix = "Safe: add the braces. Unsafe if the row length or the list of values depends on an "
           "`#if` or a `-D` macro.",
    .badExample = R"(__kernel void sum(__global float *v) {
  float acc[2][2] = {0.0f};
  v[0] = acc[1][1];
}
)",
    .goodExample = R"(__kernel void sum(__global float *v) {
  float acc[2][2] = {{0.0f}};
  v[0] = acc[1][1];
}
)",
    .exampleSuffix = ".cl",
});

} // namespace
} // namespace gpulint
