/* Tells a command's record which memory a transfer or a map concerns. It must have a record. */
#ifndef WEIR_AREAS_H
#define WEIR_AREAS_H

#include "memory/transfer.h"

void weir_record_source(const struct weir_command *command, struct weir_place place,
                        struct weir_box box, bool blocks);
void weir_record_target(const struct weir_command *command, struct weir_place place,
                        struct weir_box box);
/* In both, `memory` is NULL for SVM. */
struct weir_area weir_mapped_area(const struct weir_command *command, cl_mem memory,
                                  const struct weir_map_region *region);
void weir_record_mapped(const struct weir_command *command, cl_mem memory,
                        const struct weir_map_region *region);

#endif
