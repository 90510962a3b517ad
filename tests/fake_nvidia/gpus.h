/* What the fakes of the driver's libraries share. A list of GPUs is written "Tesla T4:7.5;NVIDIA H100:9.0". */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct gpu { char name[96]; int major, minor; } gpus[8];
static unsigned count;

static const char *setting(const char *name, const char *otherwise) { return getenv(name) ? getenv(name) : otherwise; }

/* In a container the list is a mounted file, as a real GPU's device files are. */
static const char *listed_gpus(void) {
    static char mounted[1024];
    FILE *file = fopen("/fake-gpus", "r");
    if (!file) return setting("FAKE_GPUS", "");
    fgets(mounted, sizeof mounted, file);
    fclose(file);
    return mounted;
}

static void read_gpus(const char *rest) {
    int used;
    for (count = 0; count < 8; count++, rest += used + (rest[used] == ';'))
        if (sscanf(rest, "%95[^:]:%d.%d%n", gpus[count].name, &gpus[count].major, &gpus[count].minor, &used) < 3) break;
}
