/* The bytes that a checked launch reads and writes, for the checks between commands. */
#ifndef WEIR_FOOTPRINT_H
#define WEIR_FOOTPRINT_H

#include "audit/region.h"
#include "check/inspection.h"

/* Once the table is known. */
void weir_open_footprint(struct weir_inspection *inspection);
/* For each indirect object, as it is found. */
void weir_widen_footprint(struct weir_inspection *inspection, uint64_t start, uint64_t bytes);
/* For an access that lies in its object. Private and local memory are left out. */
void weir_note_touch(struct weir_inspection *inspection, uint32_t object, uint32_t number,
                     struct weir_span span);
/* Hands it to the launch's record. */
void weir_close_footprint(struct weir_inspection *inspection);

#endif
