/* A fake of libcuda.so.1 that only counts and names devices, set up by the environment:
   FAKE_CUDA_GPUS, as FAKE_GPUS in nvml.c and by default the same; FAKE_CUINIT=802, or "abort" */
#include "gpus.h"

int cuInit(unsigned flags) {
    const char *status = setting("FAKE_CUINIT", "0");
    read_gpus(setting("FAKE_CUDA_GPUS", listed_gpus()));
    if (!strcmp(status, "abort")) abort();
    return atoi(status);
}
int cuDeviceGetCount(int *answer) { *answer = count; return 0; }
int cuDeviceGet(int *device, int index) { *device = index; return 0; }
int cuDeviceGetName(char *text, int size, int device) { return snprintf(text, size, "%s", gpus[device].name) < 0; }
int cuDeviceGetAttribute(int *value, int attribute, int device) {
    *value = attribute == 75 ? gpus[device].major : attribute == 76 ? gpus[device].minor : -1;
    return 0;
}
