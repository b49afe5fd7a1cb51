#include "gpulint/Analysis/Cuda/Layout.h"

#include <clang/AST/RecordLayout.h>

using namespace clang;

namespace gpulint {
namespace {

/// Expression templates nest deeply. Members beyond this limit still count in the total size.
constexpr std::size_t maxMemberCount = 256;

void addMembers(const ParsedAST &parsed, QualType type, const std::string &path,
                std::uint64_t offset, const FieldDecl *field, Layout &layout) {
  const ASTContext &ast = parsed.ast;
  QualType element = ast.getBaseElementType(type);
  const CXXRecordDecl *record = element->getAsCXXRecordDecl();
  if (layout.members.size() >= maxMemberCount)
    return;
  if (!record) {
    auto [file, begin] =
        field ? parsed.getPathAndOffset(field->getLocation()) : std::pair<StringRef, unsigned>();
    std::uint64_t size = field && field->isBitField() ? field->getBitWidthValue()
                         : type->isIncompleteType()   ? 0
                                                      : ast.getTypeSize(type);
    layout.members.push_back(
        {path, offset, size, element->hasFloatingRepresentation(), {file.str(), begin, begin + 1}});
    return;
  }
  record = record->getDefinition();
  if (!record || record->isInvalidDecl())
    return;
  const ASTRecordLayout &recordLayout = ast.getASTRecordLayout(record);
  for (const CXXBaseSpecifier &base : record->bases())
    if (!base.isVirtual())
      addMembers(parsed, base.getType(), path,
                 offset + ast.toBits(recordLayout.getBaseClassOffset(
                              base.getType()->getAsCXXRecordDecl())),
                 nullptr, layout);
  for (const FieldDecl *member : record->fields()) {
    StringRef name = member->getName();
    if (unsigned index = member->getFieldIndex(); record->isLambda() && record->getCapture(index) &&
                                                  record->getCapture(index)->capturesVariable())
      name = record->getCapture(index)->getCapturedVar()->getName();
    addMembers(parsed, member->getType(),
               path + (path.empty() || name.empty() ? "" : ".") + name.str(),
               offset + recordLayout.getFieldOffset(member->getFieldIndex()), member, layout);
  }
}

} // namespace

std::optional<Layout> computeLayout(const ParsedAST &parsed, QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (type->isDependentType() || type->containsErrors() || !type->isObjectType() ||
      type->isIncompleteType() || (record && record->getDefinition()->isInvalidDecl()))
    return std::nullopt;
  Layout layout{
      type.getCanonicalType().getUnqualifiedType().getAsString(parsed.ast.getPrintingPolicy()),
      static_cast<std::uint64_t>(parsed.ast.getTypeSizeInChars(type).getQuantity()),
      !record || record->getDefinition()->canPassInRegisters()};
  addMembers(parsed, type, "", 0, nullptr, layout);
  if (record && record->isLambda())
    layout.captureCount = record->capture_size();
  return layout;
}

std::vector<const PreprocessorScan::Condition *> findLayoutConditions(const ParsedAST &parsed,
                                                                      QualType type) {
  llvm::SetVector<const Decl *> decls;
  auto addTypeDecls = [&](QualType componentType) {
    while (const auto *alias = componentType->getAs<TypedefType>()) {
      decls.insert(alias->getDecl());
      componentType = alias->desugar();
    }
    if (const CXXRecordDecl *record =
            parsed.ast.getBaseElementType(componentType)->getAsCXXRecordDecl();
        record && record->hasDefinition())
      decls.insert(record->getDefinition());
  };
  addTypeDecls(type);
  llvm::SetVector<const PreprocessorScan::Condition *> conditions;
  for (std::size_t i = 0; i < decls.size(); ++i) {
    if (const auto *record = dyn_cast<CXXRecordDecl>(decls[i])) {
      for (const CXXBaseSpecifier &base : record->bases())
        addTypeDecls(base.getType());
      for (const FieldDecl *field : record->fields())
        addTypeDecls(field->getType());
    }
    auto [file, begin] = parsed.getPathAndOffset(decls[i]->getBeginLoc());
    unsigned end = parsed.getPathAndOffset(decls[i]->getEndLoc()).second;
    for (const PreprocessorScan::Condition &condition : parsed.scan.conditions)
      if (condition.group.begin <= end && begin < condition.group.end &&
          condition.group.file == file)
        conditions.insert(&condition);
  }
  return {conditions.begin(), conditions.end()};
}

} // namespace gpulint
