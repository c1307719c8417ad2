/* Goes through a profile line by line, since it may be large, and one line may be damaged. */
#include "read.h"

#include "wrapper/wrapper.h"

#include <ctype.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>

static bool read_totals(json_t *event, struct weir_totals *totals) {
  json_t *fields = json_object_get(event, "args");
  for (unsigned i = 0; i < WEIR_COUNTER_COUNT; i++)
    totals->counters[i] =
        (uint64_t)json_integer_value(json_object_get(fields, weir_counter_names[i]));
  return json_unpack(fields, "{s:s, s:s, s:s, s:s}", "name", &totals->name, "program",
                     &totals->program, "local_size", &totals->local_size, "remarks",
                     &totals->remarks) == 0;
}

static void take_line(const char *line, size_t length, json_t *kept, FILE *copy) {
  while (length && isspace((unsigned char)line[length - 1]))
    length--;
  if (*line != ',' || (!copy && !strstr(line, WEIR_TOTALS_EVENT)))
    return;
  json_t *event = json_loadb(line + 1, length - 1, 0, NULL);
  if (event && copy)
    fprintf(copy, "\n%.*s", (int)length, line);
  if (read_totals(event, &(struct weir_totals){0}) && json_array_append(kept, event) != 0)
    errx(WRONG_CALL, "out of memory");
  json_decref(event);
}

static json_t *read_events(const char *path, FILE *copy) {
  FILE *file = fopen(path, "re");
  char start[sizeof WEIR_PROFILE_START] = "";
  size_t got = file ? fread(start, 1, sizeof start - 1, file) : 0;
  if (!file || ferror(file))
    err(WRONG_CALL, "%s", path);
  if (got && strcmp(start, WEIR_PROFILE_START) != 0)
    errx(WRONG_CALL, "%s: this is no profile as Weir writes them", path);
  json_t *kept = json_array();
  char *line = NULL;
  size_t room = 0;
  for (ssize_t length = 0; !feof(file) && (length = getline(&line, &room, file)) > 0;)
    take_line(line, (size_t)length, kept, copy);
  if (ferror(file))
    err(WRONG_CALL, "%s", path);
  free(line);
  fclose(file);
  return kept;
}

struct profile read_profile(const char *path, FILE *copy) {
  if (copy)
    fputs(WEIR_PROFILE_START, copy);
  struct profile profile = {.events = read_events(path, copy)};
  if (copy)
    fputs(WEIR_PROFILE_END, copy);
  profile.count = json_array_size(profile.events);
  profile.totals = calloc(profile.count + 1, sizeof *profile.totals);
  if (!profile.totals)
    errx(WRONG_CALL, "out of memory");
  for (size_t i = 0; i < profile.count; i++)
    read_totals(json_array_get(profile.events, i), &profile.totals[i]);
  return profile;
}

void free_profile(struct profile *profile) {
  free(profile->totals);
  json_decref(profile->events);
}
