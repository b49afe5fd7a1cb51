// A check has access to the declarations of only one unit. Before a fix changes a signature, the
// whole project is searched for redeclarations, including inactive #if branches and excluded files.
#pragma once

#include "gpulint/Fix/EditedFile.h"

#include <llvm/ADT/StringMap.h>

#include <functional>

namespace gpulint {

class SignatureValidator {
public:
  /// If `allowUnsafeFixes` is true, a string literal that names the function does not block the
  /// fix.
  SignatureValidator(std::function<std::set<std::string>()> listFiles, std::string root,
                     bool allowUnsafeFixes)
      : listFiles_(std::move(listFiles)), root_(std::move(root)), allowsUnsafe_(allowUnsafeFixes) {}

  /// Returns why `fix`, whose offsets refer to `editedFiles`, must not be applied; empty if it may.
  std::string operator()(const Fix &fix, const EditedFiles &editedFiles);

private:
  std::function<std::set<std::string>()> listFiles_;
  std::string root_;
  bool allowsUnsafe_;
  std::optional<std::map<std::string, std::string>> sourceTexts_; ///< By path; read on first use.
};

} // namespace gpulint
