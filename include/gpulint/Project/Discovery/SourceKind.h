// Classifies a file by its name.
#pragma once

#include "gpulint/Project/Unit.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace gpulint {

constexpr bool isGpuLanguage(Language language) {
  return language == Language::Cuda || language == Language::Hip;
}

struct SourceKind {
  Language language = Language::Cxx;
  bool isHeader = false;
};

/// Classifies `path` by its extension, ignoring case; nullopt if the extension is unknown. A header
/// with a language-neutral extension is classified as C++.
std::optional<SourceKind> getSourceKind(llvm::StringRef path);

/// Returns the language whose runtime provides the header `spelling`, such as "cuda_fp16.h" or
/// "hip/hip_runtime.h"; nullopt for any other header.
std::optional<Language> getHeaderRuntime(llvm::StringRef spelling);

} // namespace gpulint
