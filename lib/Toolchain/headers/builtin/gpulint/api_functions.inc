// Functions of the runtime API; see api.inc. Templates have bodies, since a template that is only
// declared cannot be used with a local type.

/// Also callable in a kernel, through CUDA's device runtime.
#define __GPULINT_NESTED __host__ __GPULINT_DEVICE_IN_CUDA
#define __GPULINT_ANY_ARGUMENTS __GPULINT_HOST(GPU(Error_t)(...))

// Errors and versions.
__GPULINT_NESTED GPU(Error_t) GPU(GetLastError)(), GPU(PeekAtLastError)();
__GPULINT_NESTED const char *GPU(GetErrorString)(GPU(Error_t)), *GPU(GetErrorName)(GPU(Error_t));
__GPULINT_NESTED GPU(Error_t) GPU(RuntimeGetVersion)(int *);
GPU(Error_t) GPU(DriverGetVersion)(int *), GPU(ProfilerStart)(), GPU(ProfilerStop)();

// Devices.
__GPULINT_NESTED GPU(Error_t) GPU(GetDevice)(int *), GPU(GetDeviceCount)(int *),
    GPU(DeviceGetAttribute)(int *, __GPULINT_PICK(cudaDeviceAttr, hipDeviceAttribute_t), int),
    GPU(DeviceGetLimit)(size_t *, __GPULINT_PICK(cudaLimit, hipLimit_t));
GPU(Error_t) GPU(SetDevice)(int), GPU(SetDeviceFlags)(unsigned), GPU(DeviceSynchronize)(),
    GPU(DeviceReset)(),
    GPU(GetDeviceProperties)(__GPULINT_PICK(cudaDeviceProp, hipDeviceProp_t) *, int),
    GPU(DeviceCanAccessPeer)(int *, int, int), GPU(DeviceEnablePeerAccess)(int, unsigned),
    GPU(DeviceDisablePeerAccess)(int);
__GPULINT_ANY_ARGUMENTS
    GPU_EACH(DeviceGet, CacheConfig, SharedMemConfig, P2PAttribute, PCIBusId, ByPCIBusId,
             StreamPriorityRange, DefaultMemPool, MemPool, GraphMemAttribute),
    GPU_EACH(DeviceSet, Limit, CacheConfig, SharedMemConfig, MemPool, GraphMemAttribute),
    GPU_EACH(, ChooseDevice, InitDevice, GetDeviceFlags, DeviceGraphMemTrim, ThreadSynchronize,
             ThreadExit, CtxResetPersistingL2Cache, GetDriverEntryPoint,
             GetDriverEntryPointByVersion, ThreadExchangeStreamCaptureMode);

// Streams and events.
__GPULINT_NESTED GPU(Error_t) GPU(StreamCreateWithFlags)(GPU(Stream_t) *, unsigned),
    GPU(StreamDestroy)(GPU(Stream_t)),
    GPU(StreamWaitEvent)(GPU(Stream_t), GPU(Event_t), unsigned = 0),
    GPU(EventCreateWithFlags)(GPU(Event_t) *, unsigned), GPU(EventDestroy)(GPU(Event_t)),
    GPU(EventRecord)(GPU(Event_t), GPU(Stream_t) = nullptr);
GPU(Error_t) GPU(StreamCreate)(GPU(Stream_t) *), GPU(StreamSynchronize)(GPU(Stream_t)),
    GPU(StreamCreateWithPriority)(GPU(Stream_t) *, unsigned, int), GPU(StreamQuery)(GPU(Stream_t)),
    GPU(StreamAddCallback)(GPU(Stream_t), GPU(StreamCallback_t), void *, unsigned),
    GPU(LaunchHostFunc)(GPU(Stream_t), GPU(HostFn_t), void *),
    GPU(EventCreate)(GPU(Event_t) *), GPU(EventQuery)(GPU(Event_t)),
    GPU(EventSynchronize)(GPU(Event_t)),
    GPU(EventElapsedTime)(float *, GPU(Event_t), GPU(Event_t));
__GPULINT_ANY_ARGUMENTS GPU_EACH(Event, Create, RecordWithFlags),
    GPU_EACH(Stream, GetPriority, GetFlags, GetId, GetDevice, GetAttribute, SetAttribute,
             CopyAttributes, AttachMemAsync, BeginCapture, BeginCaptureToGraph, EndCapture,
             IsCapturing, GetCaptureInfo, GetCaptureInfo_v2, UpdateCaptureDependencies);

// Allocation. Each function also takes the address of a typed pointer.
__GPULINT_NESTED GPU(Error_t) GPU(Malloc)(void **, size_t), GPU(Free)(void *);
GPU(Error_t) GPU(MallocHost)(void **, size_t), GPU(HostAlloc)(void **, size_t, unsigned),
    GPU(MallocManaged)(void **, size_t, unsigned = GPU(MemAttachGlobal)),
    GPU(MallocPitch)(void **, size_t *, size_t, size_t),
    GPU(MallocAsync)(void **, size_t, GPU(Stream_t)), GPU(FreeAsync)(void *, GPU(Stream_t)),
    GPU(FreeHost)(void *), GPU(HostRegister)(void *, size_t, unsigned), GPU(HostUnregister)(void *),
    GPU(HostGetDevicePointer)(void **, void *, unsigned), GPU(MemGetInfo)(size_t *, size_t *);
#define __GPULINT_TYPED(name, ...)                                                                 \
  template <class __T> GPU(Error_t) GPU(name)(__T **, __VA_ARGS__) { return {}; }
__GPULINT_TYPED(Malloc, size_t)
__GPULINT_TYPED(MallocHost, size_t, unsigned = 0)
__GPULINT_TYPED(HostAlloc, size_t, unsigned)
__GPULINT_TYPED(MallocManaged, size_t, unsigned = 0)
__GPULINT_TYPED(MallocPitch, size_t *, size_t, size_t)
__GPULINT_TYPED(MallocAsync, size_t, GPU(Stream_t))
__GPULINT_TYPED(MallocAsync, size_t, GPU(MemPool_t), GPU(Stream_t))
__GPULINT_TYPED(HostGetDevicePointer, void *, unsigned)
__GPULINT_ANY_ARGUMENTS GPU_EACH(Malloc, 3D, Array, 3DArray, MipmappedArray, FromPoolAsync),
    GPU_EACH(, FreeArray, FreeMipmappedArray, HostGetFlags, PointerGetAttributes, MemAdvise,
             MemPrefetchAsync, MemRangeGetAttribute),
    GPU_EACH(MemPool, Create, Destroy, TrimTo, GetAttribute, SetAttribute, GetAccess, SetAccess,
             ExportPointer, ImportPointer, ExportToShareableHandle, ImportFromShareableHandle),
    GPU_EACH(Ipc, GetMemHandle, OpenMemHandle, CloseMemHandle, GetEventHandle, OpenEventHandle);

// Copying and filling.
__GPULINT_NESTED GPU(Error_t) GPU(MemsetAsync)(void *, int, size_t, GPU(Stream_t) = nullptr),
    GPU(MemcpyAsync)(void *, const void *, size_t, GPU(MemcpyKind), GPU(Stream_t) = nullptr),
    GPU(Memcpy2DAsync)(void *, size_t, const void *, size_t, size_t, size_t, GPU(MemcpyKind),
                       GPU(Stream_t) = nullptr);
GPU(Error_t) GPU(Memset)(void *, int, size_t),
    GPU(Memcpy)(void *, const void *, size_t, GPU(MemcpyKind)),
    GPU(Memcpy2D)(void *, size_t, const void *, size_t, size_t, size_t, GPU(MemcpyKind));
__GPULINT_ANY_ARGUMENTS GPU_EACH(Memset, 2D, 2DAsync, 3D, 3DAsync),
    GPU_EACH(Memcpy, Peer, PeerAsync, 3D, 3DAsync, 3DPeer, 3DPeerAsync, ToArray, FromArray,
             2DToArray, 2DFromArray, 2DToArrayAsync, 2DFromArrayAsync, 2DArrayToArray, BatchAsync);

// Device variables, which host code references as symbols and never reads directly.
#define __GPULINT_SYMBOL(name, ...)                                                                \
  template <class __T> GPU(Error_t) GPU(name)(__VA_ARGS__) { return {}; }
#define __GPULINT_SYMBOL_RANGE size_t, size_t = 0, GPU(MemcpyKind) = GPU(MemcpyDefault)
__GPULINT_SYMBOL(MemcpyToSymbol, const __T &, const void *, __GPULINT_SYMBOL_RANGE)
__GPULINT_SYMBOL(MemcpyFromSymbol, void *, const __T &, __GPULINT_SYMBOL_RANGE)
__GPULINT_SYMBOL(MemcpyToSymbolAsync, const __T &, const void *, __GPULINT_SYMBOL_RANGE,
                 GPU(Stream_t) = nullptr)
__GPULINT_SYMBOL(MemcpyFromSymbolAsync, void *, const __T &, __GPULINT_SYMBOL_RANGE,
                 GPU(Stream_t) = nullptr)
__GPULINT_SYMBOL(GetSymbolAddress, void **, const __T &)
__GPULINT_SYMBOL(GetSymbolSize, size_t *, const __T &)

// Kernels, passed by name or as an untyped pointer.
#define __GPULINT_KERNEL(name, ...)                                                                \
  template <class __Kernel = const void> GPU(Error_t) GPU(name)(__VA_ARGS__) { return {}; }
__GPULINT_KERNEL(LaunchKernel, __Kernel *, dim3, dim3, void **, size_t = 0, GPU(Stream_t) = nullptr)
__GPULINT_KERNEL(LaunchCooperativeKernel, __Kernel *, dim3, dim3, void **, size_t = 0,
                 GPU(Stream_t) = nullptr)
__GPULINT_KERNEL(LaunchKernelExC, const GPU(LaunchConfig_t) *, __Kernel *, void **)
__GPULINT_KERNEL(FuncGetAttributes, GPU(FuncAttributes) *, __Kernel *)
__GPULINT_KERNEL(FuncSetAttribute, __Kernel *, GPU(FuncAttribute), int)
__GPULINT_KERNEL(FuncSetCacheConfig, __Kernel *, __GPULINT_PICK(cudaFuncCache, hipFuncCache_t))
__GPULINT_KERNEL(FuncSetSharedMemConfig, __Kernel *, GPU(SharedMemConfig))
__GPULINT_KERNEL(OccupancyMaxActiveBlocksPerMultiprocessor, int *, __Kernel *, int, size_t)
__GPULINT_KERNEL(OccupancyMaxActiveBlocksPerMultiprocessorWithFlags, int *, __Kernel *, int, size_t,
                 unsigned)
__GPULINT_KERNEL(OccupancyMaxPotentialBlockSize, int *, int *, __Kernel *, size_t = 0, int = 0)
__GPULINT_KERNEL(OccupancyMaxPotentialBlockSizeWithFlags, int *, int *, __Kernel *, size_t = 0,
                 int = 0, unsigned = 0)
__GPULINT_KERNEL(OccupancyAvailableDynamicSMemPerBlock, size_t *, __Kernel *, int, int)
__GPULINT_KERNEL(OccupancyMaxActiveClusters, int *, __Kernel *, const GPU(LaunchConfig_t) *)
__GPULINT_KERNEL(OccupancyMaxPotentialClusterSize, int *, __Kernel *, const GPU(LaunchConfig_t) *)
template <class __Size, class __Kernel>
GPU(Error_t) GPU(OccupancyMaxPotentialBlockSizeVariableSMem)(int *, int *, __Kernel, __Size,
                                                             int = 0) { return {}; }
template <class... __Parameters, class... __Arguments>
GPU(Error_t) GPU(LaunchKernelEx)(const GPU(LaunchConfig_t) *, void (*)(__Parameters...),
                                 __Arguments &&...) { return {}; }
__GPULINT_ANY_ARGUMENTS GPU(LaunchCooperativeKernelMultiDevice), GPU(GetFuncBySymbol);

// Textures and surfaces.
template <class __T> GPU(ChannelFormatDesc) GPU(CreateChannelDesc)() { return {}; }
GPU(ChannelFormatDesc) GPU(CreateChannelDesc)(int, int, int, int, GPU(ChannelFormatKind));
__GPULINT_HOST(GPU(ChannelFormatDesc)()) GPU_EACH(CreateChannelDescHalf, , 1, 2, 4);
__GPULINT_ANY_ARGUMENTS GPU_EACH(Create, TextureObject, SurfaceObject),
    GPU_EACH(Destroy, TextureObject, SurfaceObject),
    GPU_EACH(Get, ChannelDesc, MipmappedArrayLevel, TextureObjectResourceDesc,
             TextureObjectTextureDesc, SurfaceObjectResourceDesc), GPU(ArrayGetInfo);

// Graphs.
__GPULINT_ANY_ARGUMENTS
    GPU_EACH(Graph, Create, Destroy, Clone, Instantiate, InstantiateWithFlags, Upload, GetNodes,
             GetRootNodes, GetEdges, NodeGetType, DestroyNode, RemoveDependencies, DebugDotPrint,
             KernelNodeGetParams, KernelNodeSetParams, MemcpyNodeGetParams, MemcpyNodeSetParams,
             NodeGetDependencies, NodeGetDependentNodes, ConditionalHandleCreate),
    GPU_EACH(GraphAdd, Node, KernelNode, MemcpyNode, MemcpyNode1D, MemsetNode, HostNode, EmptyNode,
             ChildGraphNode, EventRecordNode, EventWaitNode, MemAllocNode, MemFreeNode,
             Dependencies),
    GPU_EACH(GraphExec, Destroy, Update, KernelNodeSetParams, MemcpyNodeSetParams,
             MemsetNodeSetParams, HostNodeSetParams);
__GPULINT_NESTED GPU(Error_t) GPU(GraphLaunch)(GPU(GraphExec_t), GPU(Stream_t));

// Graphics interoperability.
__GPULINT_ANY_ARGUMENTS
    GPU_EACH(Graphics, MapResources, UnmapResources, UnregisterResource, ResourceSetMapFlags,
             ResourceGetMappedPointer, SubResourceGetMappedArray, GLRegisterBuffer,
             GLRegisterImage),
    GPU_EACH(, ImportExternalMemory, DestroyExternalMemory, ExternalMemoryGetMappedBuffer,
             ExternalMemoryGetMappedMipmappedArray, ImportExternalSemaphore,
             DestroyExternalSemaphore, SignalExternalSemaphoresAsync, WaitExternalSemaphoresAsync,
             GLGetDevices);
