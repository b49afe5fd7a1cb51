#include "gpulint/Project/Discovery/SourceKind.h"

#include "gpulint/Support/Text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace gpulint {

std::optional<SourceKind> getSourceKind(llvm::StringRef path) {
  llvm::StringRef rawExtension = llvm::sys::path::extension(path);
  std::string extension = rawExtension.lower();
  // In "x.cu.cc" and "x.hip.cpp", the inner extension gives the language.
  std::string innerExtension = llvm::sys::path::extension(llvm::sys::path::stem(path)).lower();
  Language cxxLanguage = innerExtension == ".cu"    ? Language::Cuda
                         : innerExtension == ".hip" ? Language::Hip
                                                    : Language::Cxx;
  if (rawExtension == ".C" || llvm::is_contained({".cpp", ".cc", ".cxx", ".c++", ".cp"}, extension))
    return SourceKind{cxxLanguage, false};
  if (llvm::is_contained(
          {".h", ".hpp", ".hh", ".hxx", ".h++", ".inl", ".ipp", ".tpp", ".tcc", ".inc"}, extension))
    return SourceKind{cxxLanguage, true};
  if (extension == ".c")
    return SourceKind{Language::C, false};
  if (llvm::is_contained({".cu", ".cuh"}, extension))
    return SourceKind{Language::Cuda, extension == ".cuh"};
  if (extension == ".hip")
    return SourceKind{Language::Hip, false};
  if (llvm::is_contained({".cl", ".ocl", ".opencl", ".clh"}, extension))
    return SourceKind{Language::OpenCL, extension == ".clh"};
  return std::nullopt;
}

std::optional<Language> getHeaderRuntime(llvm::StringRef spelling) {
  if (spelling.starts_with("hip/hip_") || spelling == "hip_runtime.h")
    return Language::Hip;
  if (llvm::is_contained({"cuda.h", "cuda_runtime.h", "cuda_runtime_api.h", "cuda_fp16.h",
                          "cuda_bf16.h", "cuda_fp8.h", "cooperative_groups.h", "mma.h",
                          "device_launch_parameters.h", "device_functions.h", "driver_types.h",
                          "vector_types.h", "vector_functions.h", "cuComplex.h",
                          "math_constants.h"},
                         spelling))
    return Language::Cuda;
  return std::nullopt;
}

} // namespace gpulint
