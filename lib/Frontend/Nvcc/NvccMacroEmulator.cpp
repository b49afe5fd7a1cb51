#include "Nvcc/NvccMacroEmulator.h"

#include <clang/Basic/Version.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/HeaderSearchOptions.h>

namespace gpulint {
namespace {

using llvm::StringRef;

/// The value of `__GNUC__` that Clang predefines.
constexpr StringRef clangGnuVersion = "4";

constexpr std::pair<StringRef, StringRef> clangMacros[] = {
    {"__clang__", "1"}, {"__llvm__", "1"}, {"__clang_major__", CLANG_VERSION_MAJOR_STRING}};

/// Returns the major version of the GCC whose library is on the include path, from a directory such
/// as "/usr/lib/gcc/x86_64-linux-gnu/12/../../../../include/c++/12".
std::string findGccMajorVersion(const clang::Preprocessor &preprocessor) {
  for (const auto &entry : preprocessor.getHeaderSearchInfo().getHeaderSearchOpts().UserEntries)
    if (StringRef version = StringRef(entry.Path)
                                .rsplit("/gcc/")
                                .second.split('/')
                                .second.take_while(llvm::isDigit);
        !version.empty() && entry.Path.contains("/include/c++"))
      return version.str();
  return clangGnuVersion.str();
}

class NvccMacroEmulator : public clang::PPCallbacks {
public:
  NvccMacroEmulator(clang::Preprocessor &preprocessor, const Sdk &sdk, const ProjectScope &scope,
                    SourceFiles &files)
      : preprocessor_(preprocessor), sdk_(sdk), scope_(scope), files_(files),
        gccVersion_(findGccMajorVersion(preprocessor)) {}

  void LexedFileChanged(clang::FileID id, LexedFileChangeReason, clang::SrcMgr::CharacteristicKind,
                        clang::FileID, clang::SourceLocation) override {
    const clang::SourceManager &sources = preprocessor_.getSourceManager();
    auto file = sources.getFileEntryRefForID(id);
    if (!file)
      return;
    StringRef path = files_.getCanonicalPath(file->getName());
    bool useNvccMacros = !sdk_.containsHeader(path) && !isPlatformHeader(path);
    const clang::SourceLocation location = sources.getLocForStartOfFile(id);
    setMacro("__NVCC__", useNvccMacros ? "1" : "", location);
    setMacro("__CUDA__", useNvccMacros ? "" : "1", location);
    if (sdk_.major * 100 + sdk_.minor >= 1208)
      setMacro("__CUDACC_DEVICE_ATOMIC_BUILTINS__", useNvccMacros ? "1" : "", location);
    const bool emulatesGcc = useNvccMacros && !preprocessor_.isMacroDefined(clangHostMacro);
    if (preprocessor_.isMacroDefined("__GNUC__")) // Clang's CUDA wrapper undefines it temporarily.
      setMacro("__GNUC__", emulatesGcc ? StringRef(gccVersion_) : clangGnuVersion, location);
    const bool hidesClang = emulatesGcc && scope_.contains(path);
    for (auto [name, value] : clangMacros)
      setMacro(name, hidesClang ? "" : value, location);
  }

private:
  /// Defines `name` as the number `value`, or undefines it if `value` is empty.
  void setMacro(StringRef name, StringRef value, clang::SourceLocation location) {
    clang::IdentifierInfo *identifier = preprocessor_.getIdentifierInfo(name);
    const clang::MacroInfo *current = preprocessor_.getMacroInfo(identifier);
    if (current ? current->getNumTokens() == 1 &&
                      preprocessor_.getSpelling(current->getReplacementToken(0)) == value
                : value.empty())
      return;
    if (value.empty()) {
      preprocessor_.appendMacroDirective(identifier, new (preprocessor_.getPreprocessorAllocator())
                                                         clang::UndefMacroDirective(location));
      return;
    }
    clang::Token valueToken;
    valueToken.startToken();
    valueToken.setKind(clang::tok::numeric_constant);
    preprocessor_.CreateString(value, valueToken);
    clang::MacroInfo *macro = preprocessor_.AllocateMacroInfo(valueToken.getLocation());
    macro->setTokens(valueToken, preprocessor_.getPreprocessorAllocator());
    macro->setDefinitionEndLoc(valueToken.getLocation());
    preprocessor_.appendDefMacroDirective(identifier, macro, location);
  }

  clang::Preprocessor &preprocessor_;
  const Sdk &sdk_;
  const ProjectScope &scope_;
  SourceFiles &files_;
  std::string gccVersion_;
};

} // namespace

std::unique_ptr<clang::PPCallbacks> makeNvccMacroEmulator(clang::Preprocessor &preprocessor,
                                                          const Sdk &sdk, const ProjectScope &scope,
                                                          SourceFiles &files) {
  return std::make_unique<NvccMacroEmulator>(preprocessor, sdk, scope, files);
}

} // namespace gpulint
