// Enumerations and flags of the runtime API; see api.inc. Values are distinct, but do not match the
// SDKs' values.

typedef enum __GPULINT_PICK(cudaError, hipError_t) {
  GPU(Success),
  GPU_EACH(ErrorInvalid, Value, Configuration, PitchValue, Symbol, HostPointer, DevicePointer,
           Texture, ChannelDescriptor, MemcpyDirection, DeviceFunction, Device, KernelImage, Ptx,
           Source, ResourceHandle, Handle, AddressSpace, Pc, Context, Image, GraphicsContext),
  GPU_EACH(Error, MemoryAllocation, OutOfMemory, InitializationError, NotInitialized, Deinitialized,
           CudartUnloading, InsufficientDriver, MissingConfiguration, NoDevice, DevicesUnavailable,
           NoKernelImageForDevice, NoBinaryForGpu, UnsupportedLimit, UnsupportedPtxVersion,
           FileNotFound, OperatingSystem, IllegalState, SymbolNotFound, NotFound, NotReady),
  GPU_EACH(Error, IllegalAddress, IllegalInstruction, MisalignedAddress, HardwareStackError, Assert,
           SetOnActiveProcess, ContextIsDestroyed, HostMemoryAlreadyRegistered,
           HostMemoryNotRegistered, CooperativeLaunchTooLarge, NotPermitted, NotSupported,
           GraphExecUpdateFailure, ExternalDevice, ECCUncorrectable, Timeout, Unknown),
  GPU_EACH(ErrorLaunch, Failure, OutOfResources, Timeout),
  GPU_EACH(ErrorPeerAccess, Unsupported, AlreadyEnabled, NotEnabled),
  GPU_EACH(ErrorStreamCapture, Unsupported, Invalidated, Merge, Unmatched, Unjoined, Isolation,
           Implicit, WrongThread),
} GPU(Error_t);

// Flags, which the SDKs define as macros.
enum : unsigned {
  GPU(StreamNonBlocking),
  GPU_EACH(Event, Default, BlockingSync, DisableTiming, Interprocess, RecordDefault, RecordExternal,
           WaitDefault, WaitExternal),
  GPU_EACH(HostAlloc, Default, Portable, Mapped, WriteCombined),
  GPU_EACH(HostRegister, Default, Portable, Mapped, IoMemory, ReadOnly),
  GPU_EACH(Device, ScheduleAuto, ScheduleSpin, ScheduleYield, ScheduleBlockingSync, ScheduleMask,
           BlockingSync, MapHost, LmemResizeToMax),
  GPU_EACH(Array, Default, Layered, SurfaceLoadStore, Cubemap, TextureGather, ColorAttachment),
  GPU_EACH(MemAttach, Global, Host, Single),
  GPU_EACH(Occupancy, Default, DisableCachingOverride),
  GPU_EACH(TextureType, 1D, 2D, 3D, Cubemap, 1DLayered, 2DLayered, CubemapLayered),
  GPU_EACH(, IpcMemLazyEnablePeerAccess, PeerAccessDefault, ExternalMemoryDedicated),
};
enum : int { GPU(CpuDeviceId) = -1, GPU(InvalidDeviceId) = -2 };

// Devices.
enum __GPULINT_PICK(cudaDeviceAttr, hipDeviceAttribute_t) {
#define __GPULINT_ATTRIBUTES(stem, ...)                                                            \
  __GPULINT_EACH(__GPULINT_JOIN(__GPULINT_PICK(cudaDevAttr, hipDeviceAttribute), stem), __VA_ARGS__)
  __GPULINT_ATTRIBUTES(Max, ThreadsPerBlock, ThreadsPerMultiProcessor, BlockDimX, BlockDimY,
                       BlockDimZ, GridDimX, GridDimY, GridDimZ, SharedMemoryPerBlock,
                       SharedMemoryPerBlockOptin, SharedMemoryPerMultiprocessor, RegistersPerBlock,
                       RegistersPerMultiprocessor, BlocksPerMultiprocessor, Pitch, Texture1DWidth,
                       Texture2DWidth, Texture2DHeight, PersistingL2CacheSize),
  __GPULINT_ATTRIBUTES(, WarpSize, ClockRate, MemoryClockRate, GlobalMemoryBusWidth, MemoryBusWidth,
                       L2CacheSize, TotalConstantMemory, TextureAlignment, MultiProcessorCount,
                       MultiprocessorCount, ComputeCapabilityMajor, ComputeCapabilityMinor,
                       ComputeMode, Integrated, GpuOverlap, KernelExecTimeout, CanMapHostMemory,
                       ConcurrentKernels, EccEnabled, PciBusId, PciDeviceId, PciDomainId),
  __GPULINT_ATTRIBUTES(, AsyncEngineCount, UnifiedAddressing, StreamPrioritiesSupported,
                       ManagedMemory, ConcurrentManagedAccess, PageableMemoryAccess, TccDriver,
                       PageableMemoryAccessUsesHostPageTables, HostNativeAtomicSupported,
                       CooperativeLaunch, CooperativeMultiDeviceLaunch, ClusterLaunch,
                       MemoryPoolsSupported, MemoryPoolSupportedHandleTypes, IsMultiGpuBoard,
                       ReservedSharedMemoryPerBlock, SingleToDoublePrecisionPerfRatio,
                       VirtualMemoryManagementSupported, ImageSupport),
};
enum GPU(DeviceP2PAttr) {
  GPU_EACH(DevP2PAttr, PerformanceRank, AccessSupported, NativeAtomicSupported)
};
enum GPU(ComputeMode) { GPU_EACH(ComputeMode, Default, Exclusive, Prohibited, ExclusiveProcess) };
enum __GPULINT_PICK(cudaLimit, hipLimit_t) {
  GPU_EACH(Limit, StackSize, PrintfFifoSize, MallocHeapSize, DevRuntimeSyncDepth,
           DevRuntimePendingLaunchCount, MaxL2FetchGranularity, PersistingL2CacheSize)
};

// Kernels and launches.
enum __GPULINT_PICK(cudaFuncCache, hipFuncCache_t) {
  GPU_EACH(FuncCachePrefer, None, Shared, L1, Equal)
};
enum GPU(FuncAttribute) {
  GPU_EACH(FuncAttribute, MaxDynamicSharedMemorySize, PreferredSharedMemoryCarveout,
           NonPortableClusterSizeAllowed)
};
enum GPU(SharedCarveout) { GPU_EACH(SharedmemCarveout, Default, MaxShared, MaxL1) };
enum GPU(SharedMemConfig) { GPU_EACH(SharedMemBankSize, Default, FourByte, EightByte) };
typedef enum GPU(LaunchAttributeID) {
  GPU_EACH(LaunchAttribute, Ignore, AccessPolicyWindow, Cooperative, ClusterDimension, Priority,
           ProgrammaticStreamSerialization, ClusterSchedulingPolicyPreference),
  GPU(StreamAttributeAccessPolicyWindow) = GPU(LaunchAttributeAccessPolicyWindow),
} GPU(StreamAttrID);
enum GPU(AccessProperty) { GPU_EACH(AccessProperty, Normal, Streaming, Persisting) };

// Memory.
enum GPU(MemcpyKind) {
  GPU_EACH(Memcpy, HostToHost, HostToDevice, DeviceToHost, DeviceToDevice, Default)
};
enum GPU(MemoryType) { GPU_EACH(MemoryType, Unregistered, Host, Device, Managed, Array, Unified) };
enum GPU(MemoryAdvise) {
  GPU_EACH(MemAdviseSet, ReadMostly, PreferredLocation, AccessedBy, CoarseGrain),
  GPU_EACH(MemAdviseUnset, ReadMostly, PreferredLocation, AccessedBy, CoarseGrain),
};
enum GPU(MemLocationType) { GPU_EACH(MemLocationType, Invalid, Device, Host, HostNuma) };
enum GPU(MemAccessFlags) { GPU_EACH(MemAccessFlagsProt, None, Read, ReadWrite) };
enum GPU(MemAllocationType) { GPU_EACH(MemAllocationType, Invalid, Pinned) };
enum GPU(MemAllocationHandleType) {
  GPU_EACH(MemHandleType, None, PosixFileDescriptor, Win32, Win32Kmt)
};
enum GPU(MemPoolAttr) {
  GPU_EACH(MemPoolAttr, ReleaseThreshold, ReservedMemCurrent, ReservedMemHigh, UsedMemCurrent,
           UsedMemHigh),
  GPU_EACH(MemPoolReuse, FollowEventDependencies, AllowOpportunistic, AllowInternalDependencies),
};

// Textures and surfaces.
enum GPU(ChannelFormatKind) { GPU_EACH(ChannelFormatKind, Signed, Unsigned, Float, None) };
enum GPU(ResourceType) { GPU_EACH(ResourceType, Array, MipmappedArray, Linear, Pitch2D) };
enum GPU(TextureAddressMode) { GPU_EACH(AddressMode, Wrap, Clamp, Mirror, Border) };
enum GPU(TextureFilterMode) { GPU_EACH(FilterMode, Point, Linear) };
enum GPU(TextureReadMode) { GPU_EACH(ReadMode, ElementType, NormalizedFloat) };
enum GPU(SurfaceBoundaryMode) { GPU_EACH(BoundaryMode, Zero, Clamp, Trap) };

// Graphs.
enum GPU(StreamCaptureMode) { GPU_EACH(StreamCaptureMode, Global, ThreadLocal, Relaxed) };
enum GPU(StreamCaptureStatus) { GPU_EACH(StreamCaptureStatus, None, Active, Invalidated) };
enum GPU(StreamUpdateCaptureDependenciesFlags) {
  GPU_EACH(Stream, AddCaptureDependencies, SetCaptureDependencies)
};
enum GPU(GraphNodeType) {
  GPU_EACH(GraphNodeType, Kernel, Memcpy, Memset, Host, Graph, Empty, WaitEvent, EventRecord,
           MemAlloc, MemFree, Conditional)
};
enum GPU(GraphExecUpdateResult) {
  GPU_EACH(GraphExecUpdate, Success, Error, ErrorTopologyChanged, ErrorNodeTypeChanged,
           ErrorFunctionChanged, ErrorParametersChanged, ErrorNotSupported)
};
enum GPU(GraphInstantiateFlags) {
  GPU_EACH(GraphInstantiateFlag, AutoFreeOnLaunch, Upload, DeviceLaunch, UseNodePriority)
};
enum GPU(GraphMemAttributeType) {
  GPU_EACH(GraphMemAttr, UsedMemCurrent, UsedMemHigh, ReservedMemCurrent, ReservedMemHigh)
};
enum GPU(GraphConditionalNodeType) { GPU_EACH(GraphCondType, If, While, Switch) };
enum GPU(GraphConditionalHandleFlags) { GPU(GraphCondAssignDefault) = 1 };

// Graphics interoperability.
enum GPU(GraphicsMapFlags) { GPU_EACH(GraphicsMapFlags, None, ReadOnly, WriteDiscard) };
enum GPU(GLDeviceList) { GPU_EACH(GLDeviceList, All, CurrentFrame, NextFrame) };
enum GPU(GraphicsRegisterFlags) {
  GPU_EACH(GraphicsRegisterFlags, None, ReadOnly, WriteDiscard, SurfaceLoadStore, TextureGather)
};
typedef enum __GPULINT_PICK(cudaExternalMemoryHandleType, hipExternalMemoryHandleType_enum) {
  GPU_EACH(ExternalMemoryHandleType, OpaqueFd, OpaqueWin32, OpaqueWin32Kmt, D3D12Heap,
           D3D12Resource, D3D11Resource, D3D11ResourceKmt, NvSciBuf)
} GPU(ExternalMemoryHandleType);
typedef enum __GPULINT_PICK(cudaExternalSemaphoreHandleType, hipExternalSemaphoreHandleType_enum) {
  GPU_EACH(ExternalSemaphoreHandleType, OpaqueFd, OpaqueWin32, OpaqueWin32Kmt, D3D12Fence,
           NvSciSync, KeyedMutex, KeyedMutexKmt, TimelineSemaphoreFd, TimelineSemaphoreWin32)
} GPU(ExternalSemaphoreHandleType);

// Element types, for the libraries.
typedef enum __GPULINT_PICK(cudaDataType_t, hipDataType) {
  __GPULINT_EACH(__GPULINT_PICK(CUDA_R_, HIP_R_), 32F, 64F, 16F, 16BF, 8I, 8U, 16I, 16U, 32I, 32U,
                 64I, 64U, 8F_E4M3, 8F_E5M2),
  __GPULINT_EACH(__GPULINT_PICK(CUDA_C_, HIP_C_), 32F, 64F, 16F, 16BF, 8I, 8U, 32I, 32U),
} GPU(DataType);

// A literal in both SDKs, which code passes as the null stream.
#define cudaStreamDefault 0
#define hipStreamDefault 0
