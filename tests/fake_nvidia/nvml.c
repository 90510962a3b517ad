/* A fake of libnvidia-ml.so.1, set up by the environment:
   FAKE_GPUS="Tesla T4:7.5;NVIDIA H100:9.0"  FAKE_DRIVER=550.54.15  FAKE_CUDA=12040  FAKE_ERROR=18
   FAKE_LOST=1, the index of a GPU that has fallen off the bus */
#include "gpus.h"

int nvmlInitWithFlags(unsigned flags) {
    read_gpus(listed_gpus());
    return atoi(setting("FAKE_ERROR", "0"));
}
int nvmlInit_v2(void) { return nvmlInitWithFlags(0); }
int nvmlShutdown(void) { return 0; }
const char *nvmlErrorString(int error) { return "a fake error"; }
int nvmlSystemGetDriverVersion(char *text, unsigned size) {
    return snprintf(text, size, "%s", setting("FAKE_DRIVER", "550.54.15")) < 0;
}
int nvmlSystemGetCudaDriverVersion(int *version) { *version = atoi(setting("FAKE_CUDA", "12040")); return 0; }
int nvmlDeviceGetCount_v2(unsigned *answer) { *answer = count; return 0; }
int nvmlDeviceGetHandleByIndex_v2(unsigned index, struct gpu **gpu) {
    *gpu = &gpus[index];
    return (int)index == atoi(setting("FAKE_LOST", "-1")) ? 15 : 0;
}
int nvmlDeviceGetName(struct gpu *gpu, char *text, unsigned size) { return snprintf(text, size, "%s", gpu->name) < 0; }
int nvmlDeviceGetUUID(struct gpu *gpu, char *text, unsigned size) {
    return snprintf(text, size, "GPU-5eed000%d-0000-0000-0000-000000000000", (int)(gpu - gpus)) < 0;
}
int nvmlDeviceGetCudaComputeCapability(struct gpu *gpu, int *major, int *minor) {
    *major = gpu->major, *minor = gpu->minor;
    return 0;
}
