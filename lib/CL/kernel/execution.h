/* A launch on its way: the one place where the driver calls compiled code. */
#ifndef WEIR_EXECUTION_H
#define WEIR_EXECUTION_H

#include "check/watch.h"
#include "kernel/ndrange.h"
#include "printf/printer.h"
#include "queue/command.h"

/* The payload of a kernel's command, whose iterations are its groups. */
struct weir_execution {
  struct weir_launch launch;
  const struct weir_code *code;
  struct weir_routine *routine;
  struct weir_choice *choice;
  uint64_t items;
  struct weir_host host;
  struct weir_printer printer;
  struct weir_watch *watch; /* NULL unless launches are watched */
  _Alignas(WEIR_ARGUMENT_ALIGNMENT) char arguments[];
};

extern const struct weir_action weir_kernel_action;

/* What a launch of this many work-items is likely to take on one thread, or WEIR_UNKNOWN_NS. */
uint64_t weir_expected_ns(const struct weir_routine *routine, uint64_t items);

/* Notes the extent of each argument's memory. NULL if memory ran out. Release it with free. */
struct weir_watch *weir_watch_create(cl_kernel kernel, const struct weir_routine *routine,
                                     const struct weir_launch *launch, bool shares_memory);
void weir_describe_launch(struct weir_command *command, bool blocks);

#endif
