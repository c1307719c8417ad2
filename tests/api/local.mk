# Tests of the OpenCL API, through the ICD loader.

API_TESTS = \
  tests/api/allocations \
  tests/api/buffers \
  tests/api/builds \
  tests/api/checked_steps \
  tests/api/command_buffers \
  tests/api/deferred \
  tests/api/device \
  tests/api/events \
  tests/api/guest \
  tests/api/handles \
  tests/api/hosts \
  tests/api/images \
  tests/api/launches \
  tests/api/overlap \
  tests/api/placement \
  tests/api/programs \
  tests/api/scarcity \
  tests/api/scheduling \
  tests/api/settings \
  tests/api/threads \
  tests/api/usm \
  tests/api/warps
check_PROGRAMS += $(API_TESTS)
TESTS += $(API_TESTS) tests/api/library.sh
EXTRA_DIST += tests/api/applications.sh tests/api/library.sh

.PHONY: check-applications
check-applications:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS=tests/api/applications.sh

check_LIBRARIES += tests/api/libcommon.a
tests_api_libcommon_a_CPPFLAGS = $(SUPPORT_CPPFLAGS)
tests_api_libcommon_a_SOURCES = tests/api/common.c tests/api/common.h tests/api/extension.h
API_LIBS = tests/api/libcommon.a $(SUPPORT_LIBS)

tests_api_allocations_CPPFLAGS = $(SUPPORT_CPPFLAGS)
tests_api_allocations_LDADD = $(API_LIBS)
tests_api_buffers_CPPFLAGS = $(SUPPORT_CPPFLAGS)
tests_api_buffers_LDADD = $(API_LIBS)
tests_api_builds_CPPFLAGS = $(SUPPORT_CPPFLAGS)
tests_api_builds_LDADD = $(API_LIBS)
tests_api_checked_steps_CPPFLAGS = $(SUPPORT_CPPFLAGS)
tests_api_checked_steps_LDADD = $(API_LIBS)
tests_api_command_buffers_CPPFLAGS = $(SUPPORT_CPPFLAGS)
tests_api_command_buffers_LDADD = $(API_LIBS)
tests_api_deferred_CPPFLAGS = $(SUPPORT_CPPFLAGS)
tests_api_deferred_LDADD = $(API_LIBS)
tests_api_device_CPPFLAGS = $(SUPPORT_CPPFLAGS)
tests_api_device_LDADD = $(API_LIBS)
tests_api_events_CPPFLAGS = $(SUPPORT_CPPFLAGS)
tests_api_events_LDADD = $(API_LIBS)
tests_api_guest_CPPFLAGS = $(SUPPORT_CPPFLAGS)
tests_api_guest_LDADD = $(API_LIBS)
tests_api_handles_CPPFLAGS = $(SUPPORT_CPPFLAGS)
tests_api_handles_LDADD = $(API_LIBS)
tests_api_hosts_CPPFLAGS = $(SUPPORT_CPPFLAGS)
tests_api_hosts_LDADD = $(API_LIBS)
tests_api_images_CPPFLAGS = $(SUPPORT_CPPFLAGS)
tests_api_images_LDADD = $(API_LIBS) -lm
tests_api_launches_CPPFLAGS = $(SUPPORT_CPPFLAGS)
tests_api_launches_LDADD = $(API_LIBS)
tests_api_overlap_CPPFLAGS = $(SUPPORT_CPPFLAGS)
tests_api_overlap_LDADD = $(API_LIBS)
tests_api_programs_CPPFLAGS = $(SUPPORT_CPPFLAGS)
tests_api_programs_LDADD = $(API_LIBS)
tests_api_scarcity_CPPFLAGS = $(SUPPORT_CPPFLAGS)
tests_api_scarcity_LDADD = $(API_LIBS)
tests_api_scheduling_CPPFLAGS = $(SUPPORT_CPPFLAGS)
tests_api_scheduling_LDADD = $(API_LIBS)
tests_api_settings_CPPFLAGS = $(SUPPORT_CPPFLAGS)
tests_api_settings_LDADD = $(API_LIBS)
tests_api_threads_CPPFLAGS = $(SUPPORT_CPPFLAGS)
tests_api_threads_LDADD = $(API_LIBS)
tests_api_usm_CPPFLAGS = $(SUPPORT_CPPFLAGS)
tests_api_usm_LDADD = $(API_LIBS)
tests_api_warps_CPPFLAGS = $(SUPPORT_CPPFLAGS)
tests_api_warps_LDADD = $(API_LIBS)

tests_api_placement_SOURCES = \
  tests/api/placement.c lib/CL/scheduler/placement.c lib/CL/scheduler/quota.c
tests_api_placement_CPPFLAGS = $(SUPPORT_CPPFLAGS) -I$(srcdir)/lib/CL $(HWLOC_CFLAGS)
tests_api_placement_LDADD = $(API_LIBS) $(HWLOC_LIBS)

# For examples/ranks.c.
TIDY_FLAGS += $$(mpicc --showme:compile | sed 's/-I/-isystem /g')
