#include "gpulint/Analysis/ExecutionSpace.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>

namespace gpulint {
namespace {

constexpr std::size_t maxArgumentListLength = 80;

template <class Attribute> bool hasExplicitAttribute(const clang::FunctionDecl &function) {
  return llvm::any_of(function.specific_attrs<Attribute>(),
                      [](const Attribute *attribute) { return !attribute->isImplicit(); });
}

ExecutionSpace inferLambdaSpace(const clang::FunctionDecl &callOperator) {
  const auto *enclosingFunction =
      llvm::dyn_cast_or_null<clang::FunctionDecl>(callOperator.getParent()->getParent());
  switch (enclosingFunction ? getExecutionSpace(*enclosingFunction) : ExecutionSpace::Host) {
  case ExecutionSpace::Device:
  case ExecutionSpace::Kernel:
    return ExecutionSpace::Device;
  case ExecutionSpace::HostDevice:
    return ExecutionSpace::HostDevice;
  default:
    return ExecutionSpace::Inferred;
  }
}

std::string appendTemplateArguments(const std::string &name,
                                    llvm::ArrayRef<clang::TemplateArgument> arguments,
                                    const clang::ASTContext &ast) {
  clang::PrintingPolicy policy = ast.getPrintingPolicy();
  policy.AnonymousTagLocations = false;
  policy.SuppressUnwrittenScope = true;
  std::string argumentList;
  llvm::raw_string_ostream out(argumentList);
  clang::printTemplateArgumentList(out, arguments, policy);
  return name + (argumentList.size() > maxArgumentListLength ? "<...>" : argumentList);
}

} // namespace

ExecutionSpace getExecutionSpace(const clang::FunctionDecl &function) {
  if (isKernel(function))
    return ExecutionSpace::Kernel;
  bool hasHostAttribute = hasExplicitAttribute<clang::CUDAHostAttr>(function);
  if (hasExplicitAttribute<clang::CUDADeviceAttr>(function))
    return hasHostAttribute ? ExecutionSpace::HostDevice : ExecutionSpace::Device;
  if (hasHostAttribute)
    return ExecutionSpace::Host;
  if (clang::isLambdaCallOperator(&function))
    return inferLambdaSpace(function);
  if (function.isImplicit() || !function.isUserProvided())
    return ExecutionSpace::Inferred;
  if (!function.hasAttr<clang::CUDADeviceAttr>())
    return ExecutionSpace::Host;
  // The attribute is implicit: from constexpr, or `#pragma clang force_cuda_host_device`.
  return function.isConstexpr() ? ExecutionSpace::Constexpr : ExecutionSpace::HostDevice;
}

bool isKernel(const clang::FunctionDecl &function) {
  return function.hasAttr<clang::CUDAGlobalAttr>();
}

bool isDeviceOnly(const clang::FunctionDecl &function) {
  return isKernel(function) || getExecutionSpace(function) == ExecutionSpace::Device;
}

const clang::FunctionDecl &getTemplatePattern(const clang::FunctionDecl &function) {
  const clang::FunctionDecl *pattern = function.getTemplateInstantiationPattern();
  return pattern && pattern != &function ? getTemplatePattern(*pattern) : function;
}

std::string getDisplayName(const clang::NamedDecl &decl) {
  const auto *function = llvm::dyn_cast<clang::FunctionDecl>(&decl);
  const auto *record = llvm::dyn_cast<clang::CXXRecordDecl>(&decl);
  if ((function && clang::isLambdaCallOperator(function)) || (record && record->isLambda()))
    return "lambda";
  std::string name = decl.getDeclName().isEmpty() ? "(unnamed)" : decl.getNameAsString();
  if (llvm::isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(decl))
    name = llvm::StringRef(name).split('<').first.str();
  if (const auto *conversion = llvm::dyn_cast<clang::CXXConversionDecl>(&decl))
    name = "operator " + getTypeSpelling(conversion->getConversionType(), decl.getASTContext());
  if (const auto *specialization = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(&decl))
    name = appendTemplateArguments(name, specialization->getTemplateArgs().asArray(),
                                   decl.getASTContext());
  if (function && function->getTemplateSpecializationArgs() && decl.getDeclName().isIdentifier())
    name = appendTemplateArguments(name, function->getTemplateSpecializationArgs()->asArray(),
                                   decl.getASTContext());
  if (const auto *parentRecord = llvm::dyn_cast<clang::CXXRecordDecl>(decl.getDeclContext()))
    return getDisplayName(*parentRecord) + "::" + name;
  return decl.isInStdNamespace() ? "std::" + name : name;
}

std::string getTypeSpelling(clang::QualType type, const clang::ASTContext &ast) {
  std::string name = type.getAsString(ast.getPrintingPolicy());
  // Clang prints the result types of sizeof and pointer subtraction with a `__` prefix.
  return name == "__size_t" || name == "__ptrdiff_t" ? name.substr(2) : name;
}

bool isStandardLibrary(const clang::Decl &decl) {
  const clang::NamespaceDecl *outermost = nullptr;
  for (const clang::DeclContext *scope = decl.getDeclContext(); scope; scope = scope->getParent())
    if (const auto *namespaceDecl = llvm::dyn_cast<clang::NamespaceDecl>(scope))
      outermost = namespaceDecl;
  return outermost && (outermost->getName() == "std" || outermost->getName() == "__gnu_cxx");
}

} // namespace gpulint
