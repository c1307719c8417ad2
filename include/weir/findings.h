/* The log through which the driver tells weir-check of its findings. It lasts for one run, so it is
 * no stored format. The file that WEIR_CHECK_LOG names starts with the counters, which every
 * process maps, so that they outlive a crash. Records are appended. */
#ifndef WEIR_FINDINGS_LOG_H
#define WEIR_FINDINGS_LOG_H

#include <stdint.h>

struct weir_log_counters {
  _Atomic uint64_t launches;
  /* Those that have neither ended nor been reported as unchecked. */
  _Atomic uint64_t unfinished_launches;
  _Atomic uint64_t failed_calls;
};

/* The fields of a remark. All are empty if there is none. A line or column of 0 is not known. */
enum weir_remark_field {
  WEIR_REMARK_SUBJECT, /* the name of a kernel or of an entry point */
  WEIR_REMARK_FILE,
  WEIR_REMARK_LINE,
  WEIR_REMARK_COLUMN,    /* in bytes, as compilers count */
  WEIR_REMARK_CHARACTER, /* the column in code points */
  WEIR_REMARK_MESSAGE,
  WEIR_REMARK_FIELDS,
};

/* The fields of a record. Each ends with a NUL. A record with no kind only adds to a count. */
enum weir_log_field {
  WEIR_LOG_COUNT, /* to be added to that of earlier records with the same key */
  WEIR_LOG_KEY,
  WEIR_LOG_KIND,
  WEIR_LOG_TITLE,      /* its line in the summary */
  WEIR_LOG_SUPPRESSED, /* empty unless it is */
  WEIR_LOG_FIRST,
  WEIR_LOG_SECOND = WEIR_LOG_FIRST + WEIR_REMARK_FIELDS,
  WEIR_LOG_FIELDS = WEIR_LOG_SECOND + WEIR_REMARK_FIELDS,
};

#endif
