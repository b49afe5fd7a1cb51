// Handles and structs of the runtime API; see api.inc. Fields are grouped by type, except in the
// small structs that are commonly aggregate-initialized.

typedef __gpulint_stream GPU(Stream_t);
typedef __gpulint_event GPU(Event_t);
typedef __gpulint_texture GPU(TextureObject_t);
typedef __gpulint_surface GPU(SurfaceObject_t);
typedef unsigned long long GPU(GraphConditionalHandle);
GPU_HANDLE(Array_t, cudaArray, hipArray);
typedef const struct GPU(Array) *GPU(Array_const_t);
GPU_HANDLE(MipmappedArray_t, cudaMipmappedArray, hipMipmappedArray);
GPU_HANDLE(Graph_t, CUgraph_st, ihipGraph);
GPU_HANDLE(GraphNode_t, CUgraphNode_st, hipGraphNode);
GPU_HANDLE(GraphExec_t, CUgraphExec_st, hipGraphExec);
GPU_HANDLE(MemPool_t, CUmemPoolHandle_st, ihipMemPoolHandle_t);
GPU_HANDLE(Function_t, CUfunc_st, ihipModuleSymbol_t);
GPU_HANDLE(GraphicsResource_t, cudaGraphicsResource, hipGraphicsResource);
GPU_HANDLE(ExternalMemory_t, CUexternalMemory_st, ihipExternalMemory);
GPU_HANDLE(ExternalSemaphore_t, CUexternalSemaphore_st, ihipExternalSemaphore);
typedef void (*GPU(HostFn_t))(void *);
typedef void (*GPU(StreamCallback_t))(GPU(Stream_t), GPU(Error_t), void *);

// Devices.
typedef struct __GPULINT_PICK(CUuuid_st, hipUUID_t) {
  char bytes[16];
} __GPULINT_PICK(cudaUUID_t, hipUUID);
struct __GPULINT_PICK(cudaDeviceProp, hipDeviceProp_t) {
  char name[256], gcnArchName[256], luid[8];
  __GPULINT_PICK(cudaUUID_t, hipUUID) uuid;
  size_t totalGlobalMem, totalConstMem, sharedMemPerBlock, sharedMemPerBlockOptin, memPitch,
      sharedMemPerMultiprocessor, maxSharedMemoryPerMultiProcessor, reservedSharedMemPerBlock,
      textureAlignment, texturePitchAlignment, surfaceAlignment;
  int major, minor, gcnArch, asicRevision, warpSize, multiProcessorCount, regsPerBlock,
      regsPerMultiprocessor, clockRate, memoryClockRate, clockInstructionRate, memoryBusWidth,
      l2CacheSize, persistingL2CacheMaxSize, accessPolicyMaxWindowSize, asyncEngineCount,
      computeMode, pciBusID, pciDeviceID, pciDomainID, multiGpuBoardGroupID;
  int maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor,
      maxThreadsDim[3], maxGridSize[3], maxTexture1D, maxTexture1DLinear, maxTexture2D[2],
      maxTexture3D[3], maxTexture1DLayered[2], maxTexture2DLayered[3], maxTexture2DLinear[3],
      maxTextureCubemap, maxSurface1D, maxSurface2D[2], maxSurface3D[3];
  int integrated, canMapHostMemory, concurrentKernels, ECCEnabled, tccDriver, unifiedAddressing,
      deviceOverlap, kernelExecTimeoutEnabled, managedMemory, concurrentManagedAccess, isLargeBar,
      pageableMemoryAccess, pageableMemoryAccessUsesHostPageTables, directManagedMemAccessFromHost,
      isMultiGpuBoard, cooperativeLaunch, cooperativeMultiDeviceLaunch, clusterLaunch,
      streamPrioritiesSupported, globalL1CacheSupported, localL1CacheSupported,
      hostNativeAtomicSupported, computePreemptionSupported, memoryPoolsSupported,
      hostRegisterSupported, canUseHostPointerForRegisteredMem, ipcEventSupported;
};

// Kernels and launches.
struct GPU(FuncAttributes) {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA,
      maxDynamicSharedSizeBytes, preferredShmemCarveout;
};
struct GPU(AccessPolicyWindow) {
  void *base_ptr;
  size_t num_bytes;
  float hitRatio;
  GPU(AccessProperty) hitProp, missProp;
};
typedef union GPU(LaunchAttributeValue) {
  GPU(AccessPolicyWindow) accessPolicyWindow;
  struct { unsigned x, y, z; } clusterDim;
  int cooperative, priority, programmaticStreamSerializationAllowed;
} GPU(StreamAttrValue);
typedef struct GPU(LaunchAttribute_st) {
  GPU(LaunchAttributeID) id;
  GPU(LaunchAttributeValue) val;
} GPU(LaunchAttribute);
struct GPU(LaunchConfig_t) {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  GPU(Stream_t) stream;
  GPU(LaunchAttribute) *attrs;
  unsigned numAttrs;
};
struct GPU(LaunchParams) {
  void *func;
  dim3 gridDim, blockDim;
  void **args;
  size_t sharedMem;
  GPU(Stream_t) stream;
};

// Memory.
struct GPU(Extent) { size_t width, height, depth; };
struct GPU(Pos) { size_t x, y, z; };
struct GPU(PitchedPtr) { void *ptr; size_t pitch, xsize, ysize; };
GPU(Extent) __GPULINT_JOIN(make_, GPU(Extent))(size_t, size_t, size_t);
GPU(Pos) __GPULINT_JOIN(make_, GPU(Pos))(size_t, size_t, size_t);
GPU(PitchedPtr) __GPULINT_JOIN(make_, GPU(PitchedPtr))(void *, size_t, size_t, size_t);
struct GPU(Memcpy3DParms) {
  GPU(Array_t) srcArray, dstArray;
  GPU(Pos) srcPos, dstPos;
  GPU(PitchedPtr) srcPtr, dstPtr;
  GPU(Extent) extent;
  GPU(MemcpyKind) kind;
};
struct GPU(Memcpy3DPeerParms) : GPU(Memcpy3DParms) { int srcDevice, dstDevice; };
struct __GPULINT_PICK(cudaPointerAttributes, hipPointerAttribute_t) {
  GPU(MemoryType) type, memoryType;
  int device, isManaged;
  void *devicePointer, *hostPointer;
};
struct GPU(MemLocation) { GPU(MemLocationType) type; int id; };
struct GPU(MemAccessDesc) { GPU(MemLocation) location; GPU(MemAccessFlags) flags; };
struct GPU(MemPoolProps) {
  GPU(MemAllocationType) allocType;
  GPU(MemAllocationHandleType) handleTypes;
  GPU(MemLocation) location;
  void *win32SecurityAttributes;
  size_t maxSize;
};
struct GPU(MemPoolPtrExportData) { unsigned char reserved[64]; };
struct GPU(IpcMemHandle_t) { char reserved[64]; };
struct GPU(IpcEventHandle_t) { char reserved[64]; };

// Textures.
struct GPU(ChannelFormatDesc) { int x, y, z, w; GPU(ChannelFormatKind) f; };
struct GPU(ResourceDesc) {
  GPU(ResourceType) resType;
  union {
    struct { GPU(Array_t) array; } array;
    struct { GPU(MipmappedArray_t) mipmap; } mipmap;
    struct { void *devPtr; GPU(ChannelFormatDesc) desc; size_t sizeInBytes; } linear;
    struct {
      void *devPtr;
      GPU(ChannelFormatDesc) desc;
      size_t width, height, pitchInBytes;
    } pitch2D;
  } res;
};
struct GPU(TextureDesc) {
  GPU(TextureAddressMode) addressMode[3];
  GPU(TextureFilterMode) filterMode, mipmapFilterMode;
  GPU(TextureReadMode) readMode;
  int sRGB, normalizedCoords, disableTrilinearOptimization, seamlessCubemap;
  unsigned maxAnisotropy;
  float borderColor[4], mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
};
struct GPU(ResourceViewDesc) { size_t width, height, depth; };

// Graphs.
struct GPU(KernelNodeParams) {
  void *func;
  dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void **kernelParams, **extra;
};
struct GPU(MemsetParams) { void *dst; size_t pitch, width, height; unsigned value, elementSize; };
struct GPU(HostNodeParams) { GPU(HostFn_t) fn; void *userData; };
struct GPU(MemAllocNodeParams) {
  GPU(MemPoolProps) poolProps;
  const GPU(MemAccessDesc) *accessDescs;
  size_t accessDescCount, bytesize;
  void *dptr;
};
struct GPU(ConditionalNodeParams) {
  GPU(GraphConditionalHandle) handle;
  GPU(GraphConditionalNodeType) type;
  unsigned size;
  GPU(Graph_t) *phGraph_out;
};
struct GPU(KernelNodeParamsV2) : GPU(KernelNodeParams) {};
struct GPU(MemsetParamsV2) : GPU(MemsetParams) {};
struct GPU(HostNodeParamsV2) : GPU(HostNodeParams) {};
struct GPU(MemAllocNodeParamsV2) : GPU(MemAllocNodeParams) {};
struct GPU(GraphNodeParams) {
  GPU(GraphNodeType) type;
  GPU(KernelNodeParamsV2) kernel;
  GPU(MemsetParamsV2) memset;
  GPU(HostNodeParamsV2) host;
  GPU(MemAllocNodeParamsV2) alloc;
  GPU(ConditionalNodeParams) conditional;
};
struct GPU(GraphExecUpdateResultInfo) {
  GPU(GraphExecUpdateResult) result;
  GPU(GraphNode_t) errorNode, errorFromNode;
};

// Graphics interoperability.
union GPU(ExternalHandle_) {
  int fd;
  struct { void *handle; const void *name; } win32;
  const void *nvSciBufObject, *nvSciSyncObj;
};
struct GPU(ExternalMemoryHandleDesc) {
  GPU(ExternalMemoryHandleType) type;
  GPU(ExternalHandle_) handle;
  unsigned long long size;
  unsigned flags;
};
struct GPU(ExternalSemaphoreHandleDesc) {
  GPU(ExternalSemaphoreHandleType) type;
  GPU(ExternalHandle_) handle;
  unsigned flags;
};
struct GPU(ExternalMemoryBufferDesc) { unsigned long long offset, size; unsigned flags; };
struct GPU(ExternalMemoryMipmappedArrayDesc) {
  unsigned long long offset;
  GPU(ChannelFormatDesc) formatDesc;
  GPU(Extent) extent;
  unsigned flags, numLevels;
};
struct GPU(ExternalSemaphoreSignalParams) {
  struct {
    struct { unsigned long long value; } fence;
    struct { void *fence; } nvSciSync;
    struct { unsigned long long key; unsigned timeoutMs; } keyedMutex;
  } params;
  unsigned flags;
};
struct GPU(ExternalSemaphoreWaitParams) : GPU(ExternalSemaphoreSignalParams) {};
