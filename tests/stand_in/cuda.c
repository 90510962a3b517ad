/* A stand-in for libcuda.so.1 that only counts and names devices, set up by the environment:
   STAND_IN_CUDA_GPUS, as STAND_IN_GPUS in nvml.c and by default the same; STAND_IN_CUINIT=802, or "abort" */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct gpu { char name[96]; int major, minor; } gpus[8];
static int count;

static const char *setting(const char *name, const char *otherwise) { return getenv(name) ? getenv(name) : otherwise; }

int cuInit(unsigned flags) {
    const char *rest = setting("STAND_IN_CUDA_GPUS", setting("STAND_IN_GPUS", ""));
    const char *status = setting("STAND_IN_CUINIT", "0");
    int used;
    for (count = 0; count < 8; count++, rest += used + (rest[used] == ';'))
        if (sscanf(rest, "%95[^:]:%d.%d%n", gpus[count].name, &gpus[count].major, &gpus[count].minor, &used) < 3) break;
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
