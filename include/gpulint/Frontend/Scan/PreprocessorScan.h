// The result of preprocessing only the directives of a compiler pass, which is much faster than a
// parse. It determines which passes differ and which preambles are reusable, and provides checks
// with the includes, macros and conditionals.
#pragma once

#include "gpulint/Frontend/CompilerPass.h"
#include "gpulint/Frontend/SourceFiles.h"
#include "gpulint/Project/Unit.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <string>
#include <vector>

namespace gpulint {

struct PreprocessorEventLog;

/// The byte range [begin, end) of a file, identified by its canonical path.
struct FileRange {
  std::string file;
  unsigned begin = 0;
  unsigned end = 0;

  bool contains(llvm::StringRef path, unsigned offset) const {
    return begin <= offset && offset < end && path == file;
  }
  /// Compares offsets first: they usually differ and are cheaper to compare than paths.
  auto operator<=>(const FileRange &other) const {
    return std::tie(begin, end, file) <=> std::tie(other.begin, other.end, other.file);
  }
  bool operator==(const FileRange &) const = default;
};

struct PreprocessorScan {
  /// A compiled, non-empty token range between directives in a project file.
  struct CodeRange {
    FileRange range;
    unsigned eventIndex = 0; ///< Index in the sequence of all scan events.
  };
  /// An #include in a project file, or a -include flag of the unit (`range.file` is then empty).
  struct Include {
    FileRange range; ///< From the '#' to the end of the file name.
    std::string spelling;
    std::string resolvedPath; ///< Canonical; empty if not found.
    unsigned eventIndex = 0;
  };
  /// An evaluated #if, #ifdef, #ifndef or #elif in a project file, excluding include guards.
  struct Condition {
    FileRange range;       ///< The whole directive, without the newline.
    std::string directive; ///< "if", "ifdef", "ifndef", "elif"...
    FileRange expression;  ///< The text after the directive name.
    FileRange branch;      ///< The lines that the condition controls.
    FileRange group;       ///< From the group's #if to its #endif.
    bool isTaken = false;
    bool groupHasElse = false;               ///< The group has an #else.
    std::vector<std::string> names;          ///< Every identifier in the expression.
    std::vector<std::string> undefinedReads; ///< Undefined identifiers that evaluated to 0.
    unsigned eventIndex = 0;
  };
  /// A #define in a project file.
  struct Macro {
    FileRange range; ///< The whole directive.
    std::string name;
    std::string body;
    bool isFunctionLike = false;
    unsigned eventIndex = 0;
  };

  std::vector<std::string> projectFiles;
  std::vector<CodeRange> codeRanges;
  std::vector<Include> includes;
  std::vector<Condition> conditions;
  std::vector<Macro> macros;
  /// Unresolved includes in any file.
  std::vector<Include> missingIncludes;
  /// Maps each spelling included outside the SDK and standard library to its first event index.
  llvm::StringMap<unsigned> firstIncludeIndices;
  /// Identifiers in conditionals outside the SDK and the standard library, even in skipped ones.
  llvm::StringSet<> testedNames;
  llvm::StringSet<>
      passDependentNames; ///< See `DirectiveIndex::passDependentNames`; project files only.
  /// GPU runtime names in project code, such as `cudaMalloc` and `hipFree`, excluding project
  /// macros.
  llvm::StringSet<> runtimeNames;
  bool usesGpuKeywords = false;         ///< Project code contains e.g. `__global__` or `threadIdx`.
  bool hasActiveErrorDirective = false; ///< An #error in a project file is active.
  std::string errorMessage;             ///< Why preprocessing failed; empty on success.
  /// The event log that this scan was built from. Null after a failure and in a result of
  /// `rescanWithCachedMacros`.
  std::shared_ptr<const PreprocessorEventLog> eventLog;

  /// Returns the index of the event that contains `offset` in the project file `file`; 0 if none.
  unsigned getEventIndex(llvm::StringRef file, unsigned offset) const;
  /// Returns the event index of the first include of any of `spellings` outside the SDK and the
  /// standard library; nullopt if there is none.
  std::optional<unsigned> findFirstIncludeIndex(llvm::ArrayRef<llvm::StringRef> spellings) const;
  /// Returns the conditions that control `offset` in `file`, outermost first. For an #else branch,
  /// these are the group's conditions that evaluated to false.
  std::vector<const Condition *> getEnclosingConditions(llvm::StringRef file,
                                                        unsigned offset) const;
};

PreprocessorScan scanPreprocessor(const Unit &unit, const CompilerPass &pass,
                                  const FrontendOptions &options, SourceFiles &files);

/// Scans another pass of the same compiler as `baseScan` without reading toolchain headers, which
/// are assumed to define the same macros as in `baseScan`. This is much faster than a full scan.
/// Returns nullopt if the pass includes different headers, or if a project conditional tests a
/// toolchain macro, defined in `baseScan` or not, for which `mayDiffer` returns true.
std::optional<PreprocessorScan>
rescanWithCachedMacros(const Unit &unit, const CompilerPass &pass, const FrontendOptions &options,
                       SourceFiles &files, const PreprocessorScan &baseScan,
                       llvm::function_ref<bool(llvm::StringRef name, bool isDefined)> mayDiffer);

} // namespace gpulint
