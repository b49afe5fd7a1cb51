#include "gpulint/Toolchain/Sdk.h"

#include "gpulint/Support/Paths.h"
#include "gpulint/Support/Text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

namespace gpulint {
namespace {

using llvm::StringRef;

/// Include name prefixes of each vendor's SDK and libraries.
constexpr std::array cudaHeaderPrefixes{
    // clang-format off
    "cuda.h", "cuda_awbarrier", "cuda_bf16.", "cuda_d3d", "cuda_device_runtime_api.h",
    "cuda_egl_interop.h", "cuda_fp4.", "cuda_fp6.", "cuda_fp8.", "cuda_fp16.", "cuda_gl_interop.h",
    "cuda_occupancy.h", "cuda_pipeline", "cuda_profiler_api.h", "cuda_runtime.h",
    "cuda_runtime_api.h", "cuda_stdint.h", "cuda_surface_types.h", "cuda_texture_types.h",
    "cuda_vdpau_interop.h", "cuda/", "cudaGL", "cudaEGL", "cudaTypedefs", "cudaProfiler",
    "cuComplex", "cublas.h", "cublas_api.h", "cublas_v2.h", "cublasLt.h", "cublasXt.h",
    "cublasmp.h", "cudnn.h", "cudnn_adv", "cudnn_backend.h", "cudnn_cnn", "cudnn_frontend.h",
    "cudnn_graph.h", "cudnn_ops", "cudnn_version.h", "cufft.h", "cufftMp.h", "cufftXt.h",
    "cufftw.h", "cufile", "cupti", "curand", "cusolverDn.h", "cusolverMg.h", "cusolverRf.h",
    "cusolverSp", "cusolver_common.h", "cusparse.h", "cusparseLt.h", "cusparse_v2.h", "cutensor",
    "cudla", "cub/", "crt/", "nv/", "nccl.h", "nccl_device", "npp", "nvjpeg", "nvml", "nvrtc",
    "nvtx3/", "nvToolsExt", "nvJitLink", "nvvm", "nvsci", "mma.h", "sm_1", "sm_2", "sm_3", "sm_6",
    "builtin_types.h", "channel_descriptor.h", "cooperative_groups", "device_atomic_functions",
    "device_functions.h", "device_launch_parameters.h", "device_types.h", "driver_functions.h",
    "driver_types.h", "host_defines.h", "library_types.h", "math_constants.h", "math_functions.h",
    "surface_functions.h", "surface_indirect_functions.h", "surface_types.h",
    "texture_fetch_functions.h", "texture_indirect_functions.h", "texture_types.h",
    "vector_functions.h", "vector_types.h",
    // clang-format on
};
constexpr std::array hipHeaderPrefixes{
    "hip/",      "hipblas",   "hipcub/",  "hipfft",   "hiprand", "hipsolver",
    "hipsparse", "rocblas",   "rocfft",   "rocprim/", "rocrand", "rocsolver",
    "rocsparse", "roctracer", "rocwmma/", "rccl",     "miopen/", "hsa/"};

/// Returns the integer value of the first `#define <name> <value>` in `header`; 0 if there is none.
unsigned readIntegerMacro(const std::string &header, StringRef name) {
  auto buffer = llvm::MemoryBuffer::getFile(header);
  if (!buffer)
    return 0;
  StringRef rest = (*buffer)->getBuffer().split(fmt::format("#define {} ", name)).second.ltrim();
  unsigned value = 0;
  return rest.consumeInteger(10, value) ? 0 : value;
}

/// Returns the SDK's include directory under `root`; empty if there is no SDK. A conda environment
/// has the CUDA headers only under targets/<platform>.
std::string findIncludeDirectory(Vendor vendor, StringRef root) {
  for (StringRef subdirectory : {"", "/targets/x86_64-linux", "/targets/sbsa-linux"})
    if (std::string directory = fmt::format("{}{}/include", root, subdirectory);
        !root.empty() &&
        llvm::sys::fs::exists(
            directory + (vendor == Vendor::Cuda ? "/crt/host_defines.h" : "/hip/hip_runtime.h")))
      return canonicalizePath(directory);
  return "";
}

Sdk loadInstalledSdk(Vendor vendor, StringRef root) {
  Sdk sdk{vendor, canonicalizePath(root)};
  sdk.includeDirectory = findIncludeDirectory(vendor, root);
  if (vendor == Vendor::Cuda) {
    unsigned version =
        readIntegerMacro(sdk.includeDirectory + "/cuda_runtime_api.h", "CUDART_VERSION");
    sdk.major = version / 1000;
    sdk.minor = version % 1000 / 10;
  } else {
    sdk.major = readIntegerMacro(sdk.includeDirectory + "/hip/hip_version.h", "HIP_VERSION_MAJOR");
    sdk.minor = readIntegerMacro(sdk.includeDirectory + "/hip/hip_version.h", "HIP_VERSION_MINOR");
  }
  return sdk;
}

std::vector<std::string> getIncludeFlags(const Sdk &sdk) {
  std::vector<std::string> flags;
  // Adding /usr/include again would order it before the C++ library, which wraps its headers.
  if (sdk.includeDirectory != "/usr/include")
    flags.push_back("-isystem" + sdk.includeDirectory);
  if (sdk.vendor == Vendor::Cuda)
    flags.push_back("-isystem" + sdk.includeDirectory + "/cccl");
  return flags;
}

std::vector<std::string> getDefaultRoots(Vendor vendor) {
  bool isCuda = vendor == Vendor::Cuda;
  std::vector<std::string> roots;
  for (const char *variable : isCuda ? std::vector{"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT"}
                                     : std::vector{"HIP_PATH", "ROCM_PATH", "ROCM_HOME"})
    if (auto value = llvm::sys::Process::GetEnv(variable))
      roots.push_back(*value);
  if (auto compiler = llvm::sys::findProgramByName(isCuda ? "nvcc" : "hipcc"))
    roots.push_back(canonicalizePath("../..", canonicalizePath(*compiler)));
  llvm::append_range(roots, isCuda ? std::vector{"/usr/local/cuda", "/opt/cuda", "/usr"}
                                   : std::vector{"/opt/rocm", "/usr"});
  return roots;
}

} // namespace

std::string Sdk::getDescription() const {
  StringRef kind = vendor == Vendor::Cuda ? "CUDA" : "HIP";
  return isBuiltin() ? fmt::format("built-in {} headers", kind)
                     : fmt::format("{} {}.{} in {}", kind, major, minor, root);
}

std::vector<std::string> Sdk::getFlags() const {
  std::string headerDirectory = getResourceDirectory() + "/headers";
  bool isCuda = vendor == Vendor::Cuda;
  // Disable the driver's SDK detection, so that it cannot find a different SDK.
  std::vector<std::string> flags{"-nogpuinc", "-nogpulib",
                                 isCuda ? "--cuda-path=/" : "--rocm-path=/",
                                 "-idirafter" + headerDirectory + "/fallback"};
  // The driver adds these wrappers of <new>, <complex> and <algorithm> only if it detects ROCm.
  if (!isCuda)
    flags.push_back("-isystem" + getResourceDirectory() + "/clang/include/cuda_wrappers");
  if (isBuiltin()) {
    flags.push_back("-isystem" + headerDirectory + "/builtin");
    flags.emplace_back("-includegpulint/runtime.h");
    return flags;
  }
  llvm::append_range(flags, getIncludeFlags(*this));
  flags.push_back("-include" + headerDirectory + (isCuda ? "/shims/cuda.h" : "/shims/hip.h"));
  return flags;
}

std::vector<std::string> Sdk::getHostFlags() const {
  if (isBuiltin())
    return {};
  std::vector<std::string> flags = getIncludeFlags(*this);
  if (vendor == Vendor::Hip)
    flags.emplace_back("-D__HIP_PLATFORM_AMD__=1");
  return flags;
}

bool Sdk::containsHeader(StringRef path) const {
  static const std::array resourceDirectories{
      canonicalizePath(getResourceDirectory() + "/headers"),
      canonicalizePath(getResourceDirectory() + "/clang/include")};
  if (llvm::any_of(resourceDirectories,
                   [&](const std::string &directory) { return isWithin(path, directory); }))
    return true;
  if (!isWithin(path, includeDirectory))
    return false;
  // The include directory of a distribution or a conda environment also contains other libraries.
  std::string name = getRelativePath(path, includeDirectory);
  return getHeaderVendor(name) || name.starts_with("cccl/") || name.starts_with("thrust/") ||
         (vendor == Vendor::Cuda && includeDirectory != "/usr/include" &&
          !llvm::sys::path::has_parent_path(name));
}

Sdk getBuiltinSdk(Vendor vendor) {
  return vendor == Vendor::Cuda ? Sdk{vendor, "", 13, 0} : Sdk{vendor, "", 5, 2};
}

Sdk findSdk(Vendor vendor, const SdkOptions &options, StringRef hint) {
  if (options.useBuiltin)
    return getBuiltinSdk(vendor);
  std::vector<std::string> roots{vendor == Vendor::Cuda ? options.cudaPath : options.rocmPath,
                                 hint.str()};
  llvm::append_range(roots, getDefaultRoots(vendor));
  for (const std::string &root : roots)
    if (isSdkRoot(vendor, root))
      return loadInstalledSdk(vendor, root);
  return getBuiltinSdk(vendor);
}

bool isSdkRoot(Vendor vendor, StringRef root) {
  return !findIncludeDirectory(vendor, root).empty();
}

const std::string &getResourceDirectory() {
  static const std::string directory = canonicalizePath(
      "../../lib/gpulint", llvm::sys::fs::getMainExecutable("gpulint", /*MainExecAddr=*/nullptr));
  return directory;
}

const std::string &getBuildIdentity() {
  static const std::string identity = [] {
    const std::string path = llvm::sys::fs::getMainExecutable("gpulint", /*MainExecAddr=*/nullptr);
    llvm::sys::fs::file_status status;
    std::ignore = llvm::sys::fs::status(path, status);
    return fmt::format("{} {} {}", path, status.getSize(),
                       status.getLastModificationTime().time_since_epoch().count());
  }();
  return identity;
}

std::optional<Vendor> getHeaderVendor(StringRef spelling) {
  auto hasPrefix = [&](const char *prefix) { return spelling.starts_with(prefix); };
  if (llvm::any_of(cudaHeaderPrefixes, hasPrefix))
    return Vendor::Cuda;
  if (llvm::any_of(hipHeaderPrefixes, hasPrefix))
    return Vendor::Hip;
  return std::nullopt;
}

bool isPlatformHeader(StringRef path) {
  if (path.contains("/include/c++/") || path.contains("/lib/gcc/"))
    return true;
  if (!path.consume_front("/usr/include/"))
    return false;
  auto [directory, rest] = path.split('/');
  return rest.empty() || directory.contains("linux") ||
         llvm::is_contained({"asm", "asm-generic", "bits", "gnu", "sys"}, directory);
}

bool isFallbackHeader(StringRef path) {
  static const std::string directory =
      canonicalizePath(getResourceDirectory() + "/headers/fallback");
  return isWithin(path, directory);
}

bool isInstalledHeader(StringRef path) {
  return llvm::any_of(
             std::array{"/usr/include/", "/usr/lib/", "/usr/local/include/", "/nix/store/"},
             [&](const char *directory) { return path.starts_with(directory); }) ||
         (path.starts_with("/opt/") && path.contains("/include/")) ||
         path.contains("/site-packages/") || path.contains("/dist-packages/");
}

} // namespace gpulint
