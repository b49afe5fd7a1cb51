// Recognizes the copies of other projects that a source tree contains.
#pragma once

#include "gpulint/Support/Paths.h"
#include "gpulint/Support/Text.h"

namespace gpulint {

/// Whether `path` is in a directory under `root` whose name conventionally denotes a dependency.
inline bool isVendoredHeader(llvm::StringRef path, llvm::StringRef root) {
  return containsAny("/" + getRelativePath(path, root),
                     {"/third_party/", "/third-party/", "/thirdparty/", "/3rdparty/", "/extern/",
                      "/external/", "/vendor/", "/_deps/", "/vcpkg_installed/"});
}

} // namespace gpulint
