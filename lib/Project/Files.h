// File and path helpers that are safe to use on an untrusted source tree.
#pragma once

#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBuffer.h>

#include <memory>
#include <string>

namespace gpulint {

struct ProjectScope;

/// Reads `path`. Fails for devices and pipes, which could block or be unbounded, and for files
/// larger than 1 GiB.
llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> readRegularFile(const llvm::Twine &path);

/// Returns the contents of the text file `path` as UTF-8, without a byte-order mark.
llvm::Expected<std::string> readTextFile(llvm::StringRef path);

std::string joinPath(llvm::StringRef directory, llvm::StringRef name);

/// Returns the number of leading directory components that `a` and `b` have in common.
unsigned getCommonPrefixDepth(llvm::StringRef a, llvm::StringRef b);

/// Returns the deepest directory that contains all input paths of `scope`.
std::string getCommonDirectory(const ProjectScope &scope);

} // namespace gpulint
