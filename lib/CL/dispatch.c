/* The table through which the ICD loader calls the driver. No slot is NULL. */
#include "api.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

/* The slots of extensions that the platform lacks. */

static cl_int refuse(void) {
  weir_current_call = "an extension's function";
  return WEIR_FAIL(CL_INVALID_OPERATION, "the platform lacks this extension");
}

static void *refuse_object(cl_int *errcode_ret) {
  weir_set_error(errcode_ret, refuse());
  return NULL;
}

static cl_mem refuse_gl_buffer(cl_context context, cl_mem_flags flags, cl_GLuint name,
                               cl_int *errcode_ret) {
  return refuse_object(errcode_ret);
}

static cl_mem refuse_gl_texture(cl_context context, cl_mem_flags flags, cl_GLenum target,
                                cl_GLint level, cl_GLuint name, cl_int *errcode_ret) {
  return refuse_object(errcode_ret);
}

static cl_event refuse_gl_event(cl_context context, cl_GLsync sync, cl_int *errcode_ret) {
  return refuse_object(errcode_ret);
}

static cl_mem refuse_egl_image(cl_context context, CLeglDisplayKHR display, CLeglImageKHR image,
                               cl_mem_flags flags, const cl_egl_image_properties_khr *properties,
                               cl_int *errcode_ret) {
  return refuse_object(errcode_ret);
}

static cl_event refuse_egl_event(cl_context context, CLeglSyncKHR sync, CLeglDisplayKHR display,
                                 cl_int *errcode_ret) {
  return refuse_object(errcode_ret);
}

/* NOLINTEND(misc-unused-parameters) */

#define SERVED_BY(name, function) .declared.name = (function)
#define PRESENT(name) SERVED_BY(name, name)
/* For functions that return a status, and for those of Windows, which no loader here calls. The
 * caller clears the arguments away, so a function without parameters suits them all. */
#define ABSENT(name)                                                                               \
  SERVED_BY(name, (__typeof__(weir_dispatch.declared.name))(void (*)(void))refuse)

const struct weir_dispatch_table weir_dispatch = {
    PRESENT(clBuildProgram),
    PRESENT(clCloneKernel),
    PRESENT(clCompileProgram),
    PRESENT(clCreateBuffer),
    PRESENT(clCreateBufferWithProperties),
    PRESENT(clCreateCommandQueue),
    PRESENT(clCreateCommandQueueWithProperties),
    PRESENT(clCreateContext),
    PRESENT(clCreateContextFromType),
    PRESENT(clCreateImage),
    PRESENT(clCreateImage2D),
    PRESENT(clCreateImage3D),
    PRESENT(clCreateImageWithProperties),
    PRESENT(clCreateKernel),
    PRESENT(clCreateKernelsInProgram),
    PRESENT(clCreatePipe),
    PRESENT(clCreateProgramWithBinary),
    PRESENT(clCreateProgramWithBuiltInKernels),
    PRESENT(clCreateProgramWithIL),
    PRESENT(clCreateProgramWithSource),
    PRESENT(clCreateSampler),
    PRESENT(clCreateSamplerWithProperties),
    PRESENT(clCreateSubBuffer),
    PRESENT(clCreateSubDevices),
    PRESENT(clCreateUserEvent),
    PRESENT(clEnqueueBarrier),
    PRESENT(clEnqueueBarrierWithWaitList),
    PRESENT(clEnqueueCopyBuffer),
    PRESENT(clEnqueueCopyBufferRect),
    PRESENT(clEnqueueCopyBufferToImage),
    PRESENT(clEnqueueCopyImage),
    PRESENT(clEnqueueCopyImageToBuffer),
    PRESENT(clEnqueueFillBuffer),
    PRESENT(clEnqueueFillImage),
    PRESENT(clEnqueueMapBuffer),
    PRESENT(clEnqueueMapImage),
    PRESENT(clEnqueueMarker),
    PRESENT(clEnqueueMarkerWithWaitList),
    PRESENT(clEnqueueMigrateMemObjects),
    PRESENT(clEnqueueNDRangeKernel),
    PRESENT(clEnqueueNativeKernel),
    PRESENT(clEnqueueReadBuffer),
    PRESENT(clEnqueueReadBufferRect),
    PRESENT(clEnqueueReadImage),
    PRESENT(clEnqueueSVMFree),
    PRESENT(clEnqueueSVMMap),
    PRESENT(clEnqueueSVMMemFill),
    PRESENT(clEnqueueSVMMemcpy),
    PRESENT(clEnqueueSVMMigrateMem),
    PRESENT(clEnqueueSVMUnmap),
    PRESENT(clEnqueueTask),
    PRESENT(clEnqueueUnmapMemObject),
    PRESENT(clEnqueueWaitForEvents),
    PRESENT(clEnqueueWriteBuffer),
    PRESENT(clEnqueueWriteBufferRect),
    PRESENT(clEnqueueWriteImage),
    PRESENT(clFinish),
    PRESENT(clFlush),
    PRESENT(clGetCommandQueueInfo),
    PRESENT(clGetContextInfo),
    PRESENT(clGetDeviceAndHostTimer),
    PRESENT(clGetDeviceIDs),
    PRESENT(clGetDeviceInfo),
    PRESENT(clGetEventInfo),
    PRESENT(clGetEventProfilingInfo),
    PRESENT(clGetExtensionFunctionAddress),
    PRESENT(clGetExtensionFunctionAddressForPlatform),
    PRESENT(clGetHostTimer),
    PRESENT(clGetImageInfo),
    PRESENT(clGetKernelArgInfo),
    PRESENT(clGetKernelInfo),
    PRESENT(clGetKernelSubGroupInfo),
    PRESENT(clGetKernelWorkGroupInfo),
    PRESENT(clGetMemObjectInfo),
    PRESENT(clGetPipeInfo),
    PRESENT(clGetPlatformIDs),
    PRESENT(clGetPlatformInfo),
    PRESENT(clGetProgramBuildInfo),
    PRESENT(clGetProgramInfo),
    PRESENT(clGetSamplerInfo),
    PRESENT(clGetSupportedImageFormats),
    PRESENT(clLinkProgram),
    PRESENT(clReleaseCommandQueue),
    PRESENT(clReleaseContext),
    PRESENT(clReleaseDevice),
    PRESENT(clReleaseEvent),
    PRESENT(clReleaseKernel),
    PRESENT(clReleaseMemObject),
    PRESENT(clReleaseProgram),
    PRESENT(clReleaseSampler),
    PRESENT(clRetainCommandQueue),
    PRESENT(clRetainContext),
    PRESENT(clRetainDevice),
    PRESENT(clRetainEvent),
    PRESENT(clRetainKernel),
    PRESENT(clRetainMemObject),
    PRESENT(clRetainProgram),
    PRESENT(clRetainSampler),
    PRESENT(clSVMAlloc),
    PRESENT(clSVMFree),
    PRESENT(clSetCommandQueueProperty),
    PRESENT(clSetContextDestructorCallback),
    PRESENT(clSetDefaultDeviceCommandQueue),
    PRESENT(clSetEventCallback),
    PRESENT(clSetKernelArg),
    PRESENT(clSetKernelArgSVMPointer),
    PRESENT(clSetKernelExecInfo),
    PRESENT(clSetMemObjectDestructorCallback),
    PRESENT(clSetProgramReleaseCallback),
    PRESENT(clSetProgramSpecializationConstant),
    PRESENT(clSetUserEventStatus),
    PRESENT(clUnloadCompiler),
    PRESENT(clUnloadPlatformCompiler),
    PRESENT(clWaitForEvents),
    SERVED_BY(clGetKernelSubGroupInfoKHR, clGetKernelSubGroupInfo),
#ifdef CL_API_SUFFIX__VERSION_3_1
    PRESENT(clGetKernelSuggestedLocalWorkSize),
#else
    .clGetKernelSuggestedLocalWorkSize = clGetKernelSuggestedLocalWorkSize,
#endif

    SERVED_BY(clCreateFromGLBuffer, refuse_gl_buffer),
    SERVED_BY(clCreateFromGLRenderbuffer, refuse_gl_buffer),
    SERVED_BY(clCreateFromGLTexture, refuse_gl_texture),
    SERVED_BY(clCreateFromGLTexture2D, refuse_gl_texture),
    SERVED_BY(clCreateFromGLTexture3D, refuse_gl_texture),
    SERVED_BY(clCreateEventFromGLsyncKHR, refuse_gl_event),
    SERVED_BY(clCreateFromEGLImageKHR, refuse_egl_image),
    SERVED_BY(clCreateEventFromEGLSyncKHR, refuse_egl_event),
    ABSENT(clGetGLObjectInfo),
    ABSENT(clGetGLTextureInfo),
    ABSENT(clEnqueueAcquireGLObjects),
    ABSENT(clEnqueueReleaseGLObjects),
    ABSENT(clGetGLContextInfoKHR),
    ABSENT(clGetDeviceIDsFromD3D10KHR),
    ABSENT(clCreateFromD3D10BufferKHR),
    ABSENT(clCreateFromD3D10Texture2DKHR),
    ABSENT(clCreateFromD3D10Texture3DKHR),
    ABSENT(clEnqueueAcquireD3D10ObjectsKHR),
    ABSENT(clEnqueueReleaseD3D10ObjectsKHR),
    ABSENT(clCreateSubDevicesEXT),
    ABSENT(clRetainDeviceEXT),
    ABSENT(clReleaseDeviceEXT),
    ABSENT(clGetDeviceIDsFromD3D11KHR),
    ABSENT(clCreateFromD3D11BufferKHR),
    ABSENT(clCreateFromD3D11Texture2DKHR),
    ABSENT(clCreateFromD3D11Texture3DKHR),
    ABSENT(clCreateFromDX9MediaSurfaceKHR),
    ABSENT(clEnqueueAcquireD3D11ObjectsKHR),
    ABSENT(clEnqueueReleaseD3D11ObjectsKHR),
    ABSENT(clGetDeviceIDsFromDX9MediaAdapterKHR),
    ABSENT(clEnqueueAcquireDX9MediaSurfacesKHR),
    ABSENT(clEnqueueReleaseDX9MediaSurfacesKHR),
    ABSENT(clEnqueueAcquireEGLObjectsKHR),
    ABSENT(clEnqueueReleaseEGLObjectsKHR),
};
