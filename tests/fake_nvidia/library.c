/* The calls by which NVIDIA's libraries tell their versions. -DIS_<stem> chooses the library. */
#define PROPERTY(name) \
    int name##GetProperty(int part, int *value) { *value = part == 0 ? MAJOR : part == 1 ? MINOR : PATCH; return 0; }
#define SUCCEEDS(name) int name() { return 0; }

#if defined IS_libcudart
int cudaRuntimeGetVersion(int *version) { return 35; /* no driver */ }
#elif defined IS_libcublas
PROPERTY(cublas)
#elif defined IS_libcublasLt
PROPERTY(cublasLt)
#elif defined IS_libcufft
PROPERTY(cufft)
#elif defined IS_libcurand
PROPERTY(curand)
#elif defined IS_libcusolver
PROPERTY(cusolver)
#elif defined IS_libcusparse
PROPERTY(cusparse)
#elif defined IS_libcupti
int cuptiGetVersion(int *version) { *version = MAJOR; return 0; }
#elif defined IS_libcudnn
PROPERTY(cudnn)
long cudnnGetCudartVersion(void) { return BUILT_FOR; }
#elif defined IS_libnvrtc
int nvrtcVersion(int *major, int *minor) { *major = MAJOR; *minor = MINOR; return 0; }
SUCCEEDS(nvrtcCreateProgram)
SUCCEEDS(nvrtcCompileProgram)
int nvrtcGetPTX(void *program, char *ptx) { for (const char *c = ".entry twice"; (*ptx++ = *c++);); return 0; }
#elif defined IS_libnccl
int ncclGetVersion(int *version) { *version = MAJOR * 10000 + MINOR * 100 + PATCH; return 0; }
#elif defined IS_libnvinfer
int getInferLibVersion(void) { return MAJOR * 1000 + MINOR * 100 + PATCH; }
#elif defined IS_libnvinfer_plugin
SUCCEEDS(initLibNvInferPlugins)
#else /* cuDNN's parts, and libraries that tell nothing */
SUCCEEDS(cudnnGraphVersionCheck)
SUCCEEDS(cudnnOpsVersionCheck)
SUCCEEDS(cudnnCnnVersionCheck)
SUCCEEDS(cudnnAdvVersionCheck)
SUCCEEDS(cudnnOpsInferVersionCheck)
SUCCEEDS(cudnnOpsTrainVersionCheck)
SUCCEEDS(cudnnCnnInferVersionCheck)
SUCCEEDS(cudnnCnnTrainVersionCheck)
SUCCEEDS(cudnnAdvInferVersionCheck)
SUCCEEDS(cudnnAdvTrainVersionCheck)
#endif
