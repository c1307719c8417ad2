/* Weir across machines: each MPI rank sums its share of the squares on its own cores.
 *
 *   mpicc ranks.c -o ranks -lOpenCL
 *   mpirun -n 2 --bind-to core ./ranks
 *
 * Nothing here places threads: Weir keeps to the CPUs that mpirun or Slurm gave the rank. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <dirent.h>
#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  SHARE = 1 << 16,
  GROUP = 256,
  MAX_PLATFORMS = 16
};

static const char *source = "kernel void sum_squares(global ulong *total) {\n"
                            "  ulong number = get_global_id(0);\n"
                            "  ulong sum = work_group_reduce_add(number * number);\n"
                            "  if (get_local_id(0) == 0)\n"
                            "    atom_add(total, sum);\n"
                            "}\n";

static void check(cl_int error, const char *step) {
  if (error == CL_SUCCESS)
    return;
  fprintf(stderr, "%s failed with error %d\n", step, error);
  MPI_Abort(MPI_COMM_WORLD, 1);
}

/* Other platforms may be installed too. */
static cl_device_id find_weir(void) {
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint count = 0;
  cl_device_id device = NULL;
  clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
  for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
    char name[256] = "";
    clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
    if (strcmp(name, "Weir") == 0)
      clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL);
  }
  check(device ? CL_SUCCESS : CL_DEVICE_NOT_FOUND, "finding Weir");
  return device;
}

static cl_ulong sum_share(cl_device_id device, size_t first) {
  cl_int error = CL_SUCCESS;
  cl_ulong total = 0;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  check(error, "creating a context");
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof total, &total, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  check(clBuildProgram(program, 0, NULL, "-cl-std=CL3.0", NULL, NULL), "building");
  cl_kernel kernel = clCreateKernel(program, "sum_squares", NULL);
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&buffer), "setting the argument");
  check(clEnqueueNDRangeKernel(queue, kernel, 1, &first, &(size_t){SHARE}, &(size_t){GROUP}, 0,
                               NULL, NULL),
        "launching");
  check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof total, &total, 0, NULL, NULL),
        "reading");
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseMemObject(buffer);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return total;
}

/* Writes the CPUs that any thread of this process may run on. */
static void list_cpus(char *text, size_t size) {
  cpu_set_t all;
  CPU_ZERO(&all);
  DIR *threads = opendir("/proc/self/task");
  for (const struct dirent *entry; threads && (entry = readdir(threads));) {
    cpu_set_t cpus;
    if (sched_getaffinity((pid_t)strtol(entry->d_name, NULL, 10), sizeof cpus, &cpus) == 0)
      CPU_OR(&all, &all, &cpus);
  }
  if (threads)
    closedir(threads);
  for (size_t cpu = 0, length = 0; cpu < CPU_SETSIZE && length < size; cpu++)
    if (CPU_ISSET(cpu, &all))
      length += (size_t)snprintf(text + length, size - length, " %zu", cpu);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  cl_device_id device = find_weir();
  cl_uint units = 0;
  clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);

  cl_ulong share = sum_share(device, (size_t)rank * SHARE);
  char cpus[4096] = "";
  list_cpus(cpus, sizeof cpus);
  printf("rank %d: %u compute units, on CPUs%s\n", rank, units, cpus);

  cl_ulong total = 0;
  MPI_Reduce(&share, &total, 1, MPI_UINT64_T, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0)
    printf("sum of squares: %lu\n", total);
  return MPI_Finalize();
}
