/* The functions that are looked up by name: those of extensions, and the loader's. */
#include "platform.h"
#include "program/variables.h"

#define FUNCTION(name) {#name, (void *)(name)}
#define PROMOTED(name) {#name "KHR", (void *)(name)}

static const struct {
  const char *name;
  void *address;
} FUNCTIONS[] = {
    /* cl_khr_icd. Debian's loader asks for clGetPlatformInfo in the same way. */
    FUNCTION(clIcdGetPlatformIDsKHR),
    FUNCTION(clGetPlatformInfo),

    /* cl_intel_unified_shared_memory */
    FUNCTION(clDeviceMemAllocINTEL),
    FUNCTION(clEnqueueMemAdviseINTEL),
    FUNCTION(clEnqueueMemFillINTEL),
    FUNCTION(clEnqueueMemcpyINTEL),
    FUNCTION(clEnqueueMemsetINTEL),
    FUNCTION(clEnqueueMigrateMemINTEL),
    FUNCTION(clGetMemAllocInfoINTEL),
    FUNCTION(clHostMemAllocINTEL),
    FUNCTION(clMemBlockingFreeINTEL),
    FUNCTION(clMemFreeINTEL),
    FUNCTION(clSetKernelArgMemPointerINTEL),
    FUNCTION(clSharedMemAllocINTEL),

    /* cl_khr_command_buffer and cl_khr_command_buffer_mutable_dispatch */
    FUNCTION(clCommandBarrierWithWaitListKHR),
    FUNCTION(clCommandCopyBufferKHR),
    FUNCTION(clCommandCopyBufferRectKHR),
    FUNCTION(clCommandCopyBufferToImageKHR),
    FUNCTION(clCommandCopyImageKHR),
    FUNCTION(clCommandCopyImageToBufferKHR),
    FUNCTION(clCommandFillBufferKHR),
    FUNCTION(clCommandFillImageKHR),
    FUNCTION(clCommandNDRangeKernelKHR),
    FUNCTION(clCommandSVMMemFillKHR),
    FUNCTION(clCommandSVMMemcpyKHR),
    FUNCTION(clCreateCommandBufferKHR),
    FUNCTION(clEnqueueCommandBufferKHR),
    FUNCTION(clFinalizeCommandBufferKHR),
    FUNCTION(clGetCommandBufferInfoKHR),
    FUNCTION(clGetMutableCommandInfoKHR),
    FUNCTION(clReleaseCommandBufferKHR),
    FUNCTION(clRetainCommandBufferKHR),
    FUNCTION(clUpdateMutableCommandsKHR),

    /* For SYCL's device globals. */
    FUNCTION(clEnqueueReadGlobalVariableINTEL),
    FUNCTION(clEnqueueWriteGlobalVariableINTEL),

    /* Extensions that have become core. */
    PROMOTED(clCreateCommandQueueWithProperties),
    PROMOTED(clCreateProgramWithIL),
    PROMOTED(clGetKernelSubGroupInfo),
    PROMOTED(clGetKernelSuggestedLocalWorkSize),
};

WEIR_EXPORTED void *clGetExtensionFunctionAddress(const char *func_name) {
  for (size_t index = 0; func_name && index < WEIR_COUNT(FUNCTIONS); index++)
    if (strcmp(func_name, FUNCTIONS[index].name) == 0)
      return FUNCTIONS[index].address;
  return NULL;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *func_name) {
  return platform == &weir_platform ? clGetExtensionFunctionAddress(func_name) : NULL;
}
