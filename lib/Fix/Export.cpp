#include "gpulint/Fix/Export.h"

#include "gpulint/Support/Paths.h"
#include "gpulint/Support/Text.h"

#include <clang/Tooling/DiagnosticsYaml.h>
#include <llvm/Support/JSON.h>

namespace gpulint {

std::string exportPatch(const EditedFiles &files, llvm::StringRef root) {
  std::string patch;
  for (const auto &[path, file] : files)
    patch +=
        formatUnifiedDiff(getRelativePath(path, root), file.getOriginalText(), file.getEdits());
  return patch;
}

llvm::Expected<std::string> exportReplacements(const EditedFiles &files,
                                               llvm::ArrayRef<AppliedFix> fixes) {
  using clang::tooling::Diagnostic;
  clang::tooling::TranslationUnitDiagnostics document;
  std::set<const Edit *> exported;
  for (const AppliedFix &fix : fixes) {
    Diagnostic diagnostic(
        fix.check, fix.severity == Severity::Error ? Diagnostic::Error : Diagnostic::Warning, "");
    diagnostic.Message.Message = fix.message;
    diagnostic.Message.FilePath = fix.location.file;
    diagnostic.Message.FileOffset = fix.location.offset;
    for (const AppliedFix::FileOffset &editLocation : fix.editLocations) {
      const Edit *edit = files.at(editLocation.file).findEditAt(editLocation.offset);
      if (!exported.insert(edit).second)
        continue;
      if (!llvm::json::isUTF8(edit->file) || !llvm::json::isUTF8(edit->text))
        return makeError("cannot export the fix for {}: it is not UTF-8; use --diff", edit->file);
      if (llvm::Error error = diagnostic.Message.Fix[edit->file].add(
              {edit->file, edit->offset, edit->length, edit->text}))
        return error;
    }
    document.Diagnostics.push_back(std::move(diagnostic));
  }
  if (!fixes.empty())
    document.MainSourceFile = fixes.front().location.file;

  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::yaml::Output yaml(stream);
  yaml << document;
  return text;
}

} // namespace gpulint
