# The driver, and the files that point the ICD loader at it.

lib_LTLIBRARIES += libweir.la
libweir_la_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/lib/CL $(HWLOC_CFLAGS) $(OPENCL_CFLAGS)
libweir_la_LDFLAGS = -module -avoid-version -Wl,-z,defs -Wl,-z,nodelete -Wl,-Bsymbolic
libweir_la_LIBADD = $(HWLOC_LIBS) -lm
libweir_la_SOURCES = \
  lib/CL/absent.c \
  lib/CL/api.c lib/CL/api.h \
  lib/CL/bounds.h \
  lib/CL/cancellation.h \
  lib/CL/context.c lib/CL/context.h \
  lib/CL/cpu.c lib/CL/cpu.h \
  lib/CL/device.c lib/CL/device.h \
  lib/CL/device_info.c \
  lib/CL/dispatch.c \
  lib/CL/extensions.c \
  lib/CL/fork.c \
  lib/CL/info.c lib/CL/info.h \
  lib/CL/khronos.h \
  lib/CL/locks.c lib/CL/locks.h \
  lib/CL/object.c lib/CL/object.h \
  lib/CL/platform.c lib/CL/platform.h \
  lib/CL/settings.c lib/CL/settings.h \
  lib/CL/spirv_info.c lib/CL/spirv_info.h \
  lib/CL/sub_device.c \
  lib/CL/uuid.c lib/CL/uuid.h \
  lib/CL/waiting.h \
  lib/CL/kernel/arguments.c \
  lib/CL/kernel/early.c lib/CL/kernel/early.h \
  lib/CL/kernel/execution.c lib/CL/kernel/execution.h \
  lib/CL/kernel/extents.c \
  lib/CL/kernel/kernel.c lib/CL/kernel/kernel.h \
  lib/CL/kernel/kernel_info.c \
  lib/CL/kernel/launch.c \
  lib/CL/kernel/native.c \
  lib/CL/kernel/ndrange.c lib/CL/kernel/ndrange.h \
  lib/CL/kernel/overlap.c \
  lib/CL/memory/areas.c lib/CL/memory/areas.h \
  lib/CL/memory/blocks.c lib/CL/memory/blocks.h \
  lib/CL/memory/buffer.c \
  lib/CL/memory/buffer_commands.c \
  lib/CL/memory/defined.c lib/CL/memory/defined.h \
  lib/CL/memory/image.c lib/CL/memory/image.h \
  lib/CL/memory/image_commands.c \
  lib/CL/memory/map.c \
  lib/CL/memory/memory.c lib/CL/memory/memory.h \
  lib/CL/memory/pixel.c lib/CL/memory/pixel.h \
  lib/CL/memory/sampler.c lib/CL/memory/sampler.h \
  lib/CL/memory/storage.c lib/CL/memory/storage.h \
  lib/CL/memory/svm.c \
  lib/CL/memory/transfer.c lib/CL/memory/transfer.h \
  lib/CL/memory/uses.c lib/CL/memory/uses.h \
  lib/CL/memory/usm.c \
  lib/CL/printf/printer.c lib/CL/printf/printer.h \
  lib/CL/program/build.c \
  lib/CL/program/executable.c lib/CL/program/executable.h \
  lib/CL/program/intermediate.c \
  lib/CL/program/program.c lib/CL/program/program.h \
  lib/CL/program/program_info.c \
  lib/CL/program/variables.c lib/CL/program/variables.h \
  lib/CL/program/variants.c \
  lib/CL/queue/command.c lib/CL/queue/command.h \
  lib/CL/queue/deferred.c lib/CL/queue/deferred.h \
  lib/CL/queue/enqueue.c \
  lib/CL/queue/event.c lib/CL/queue/event.h \
  lib/CL/queue/queue.c lib/CL/queue/queue.h \
  lib/CL/queue/serial.c lib/CL/queue/serial.h \
  lib/CL/scheduler/jobs.c lib/CL/scheduler/jobs.h \
  lib/CL/scheduler/placement.c \
  lib/CL/scheduler/pool.c lib/CL/scheduler/pool.h \
  lib/CL/scheduler/quota.c lib/CL/scheduler/quota.h \
  lib/CL/scheduler/room.h \
  lib/CL/scheduler/thread.c lib/CL/scheduler/thread.h \
  lib/CL/scheduler/topology.c lib/CL/scheduler/topology.h \
  lib/CL/scheduler/worker.c lib/CL/scheduler/worker.h
EXTRA_DIST += lib/CL/layers

noinst_DATA += weir.icd
CLEANFILES += weir.icd
weir.icd: Makefile
	$(AM_V_GEN)echo '$(abs_builddir)/.libs/libweir.so' > $@
