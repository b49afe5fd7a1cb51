// Locates the CUDA and HIP headers: an installed SDK, or gpulint's built-in headers.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gpulint {

enum class Vendor : std::uint8_t { Cuda, Hip };

struct SdkOptions {
  bool useBuiltin = false; ///< --sdk builtin
  std::string cudaPath;    ///< --cuda-path
  std::string rocmPath;    ///< --rocm-path
};

struct Sdk {
  Vendor vendor = Vendor::Cuda;
  std::string root; ///< Empty for the built-in headers.
  unsigned major = 0;
  unsigned minor = 0;
  std::string includeDirectory;

  bool isBuiltin() const { return root.empty(); }
  /// Returns, for example, "CUDA 13.0 in /usr/local/cuda" or "built-in HIP headers".
  std::string getDescription() const;
  /// Returns the driver flags that Clang needs to find and parse these headers.
  std::vector<std::string> getFlags() const;
  /// Returns the flags that a plain C or C++ compiler needs to parse these headers; empty for the
  /// built-in headers, which do not support that.
  std::vector<std::string> getHostFlags() const;
  /// Returns true if the canonical `path` is a header of this SDK, of gpulint or of Clang.
  bool containsHeader(llvm::StringRef path) const;

  auto operator<=>(const Sdk &) const = default;
};

Sdk getBuiltinSdk(Vendor vendor);

/// Returns the first SDK found in: `options`, `hint` (the path from a compile command), the
/// standard environment variables, the default install locations. Falls back to the built-in SDK.
Sdk findSdk(Vendor vendor, const SdkOptions &options, llvm::StringRef hint = {});

/// Returns true if `root` contains the runtime header of `vendor`.
bool isSdkRoot(Vendor vendor, llvm::StringRef root);

/// Returns the directory, located relative to the executable, that contains Clang's resource
/// headers ("clang") and gpulint's headers ("headers").
const std::string &getResourceDirectory();
/// Returns a string unique to this build of gpulint, so that builds never share cache entries.
const std::string &getBuildIdentity();

/// Returns the vendor whose SDK or libraries provide the include `spelling`, such as "cuda_fp16.h"
/// or "hip/hip_fp16.h"; nullopt if neither does.
std::optional<Vendor> getHeaderVendor(llvm::StringRef spelling);

/// Returns true if the canonical `path` belongs to the C or C++ library, the compiler or the
/// operating system kernel.
bool isPlatformHeader(llvm::StringRef path);

/// Returns true if the canonical `path` is in a package manager's install directory.
bool isInstalledHeader(llvm::StringRef path);
/// Returns true if the canonical `path` is gpulint's stub for a vendor library header.
bool isFallbackHeader(llvm::StringRef path);

} // namespace gpulint
