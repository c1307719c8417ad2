/* Finds a controller's folder from /proc/self/cgroup and /proc/self/mountinfo, for both versions of
 * control groups, and walks up from there. See cgroups(7) and proc(5). */
#include "scheduler/quota.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Version 2 has one hierarchy, whose list of controllers is empty. */
static const char UNIFIED[] = "";

typedef uint64_t limit_reader(const char *folder);

static FILE *open_in(const char *folder, const char *name) {
  char path[PATH_MAX];
  int length = snprintf(path, sizeof path, "%s/%s", folder, name);
  return length < (int)sizeof path ? fopen(path, "re") : NULL;
}

/* The number in the given column of a one-line file. Absent, "max" and -1 all give 0. */
static uint64_t read_number(const char *folder, const char *name, unsigned column) {
  FILE *file = open_in(folder, name);
  if (!file)
    return 0;
  char line[64];
  const char *word = fgets(line, sizeof line, file);
  fclose(file);
  for (unsigned skipped = 0; word && skipped < column; skipped++)
    word = strchr(word + 1, ' ');
  long long number = word ? strtoll(word, NULL, 10) : 0;
  return number > 0 ? (uint64_t)number : 0;
}

static uint64_t read_cpu_limit(const char *folder) {
  uint64_t quota = read_number(folder, "cpu.max", 0);
  uint64_t period = quota ? read_number(folder, "cpu.max", 1) : 0;
  if (!quota) {
    quota = read_number(folder, "cpu.cfs_quota_us", 0);
    period = quota ? read_number(folder, "cpu.cfs_period_us", 0) : 0;
  }
  return period ? (quota + period - 1) / period : UINT64_MAX;
}

static uint64_t read_memory_limit(const char *folder) {
  uint64_t bytes = read_number(folder, "memory.max", 0);
  if (!bytes)
    bytes = read_number(folder, "memory.limit_in_bytes", 0);
  return bytes ? bytes : UINT64_MAX;
}

static bool lists(char *commas, const char *name) {
  while (commas)
    if (strcmp(strsep(&commas, ","), name) == 0)
      return true;
  return false;
}

/* Lines are ID:CONTROLLERS:GROUP. */
static bool find_group(const char *root, const char *controller, char group[PATH_MAX]) {
  FILE *file = open_in(root, "proc/self/cgroup");
  if (!file)
    return false;
  bool found = false;
  char line[PATH_MAX];
  while (!found && fgets(line, sizeof line, file)) {
    char *rest = line;
    strsep(&rest, ":");
    found = lists(strsep(&rest, ":"), controller) && rest;
    if (found)
      snprintf(group, PATH_MAX, "%s", strsep(&rest, "\n"));
  }
  fclose(file);
  return found;
}

/* A mount shows the group `top` at `point`. */
struct mount {
  const char *top;
  const char *point;
};

/* The kernel writes a space, a tab, a newline or a backslash as \ and three octal digits. */
static const char *unescape(char *path) {
  char *to = path;
  for (const char *from = path; from && *from; to++) {
    bool is_escape = *from == '\\' && strspn(from + 1, "01234567") >= 3;
    *to = (char)(is_escape ? (from[1] - '0') << 6 | (from[2] - '0') << 3 | (from[3] - '0') : *from);
    from += is_escape ? 4 : 1;
  }
  if (to)
    *to = '\0';
  return path;
}

/* Lines are ID PARENT DEVICE TOP POINT OPTIONS... - TYPE SOURCE CONTROLLERS. */
static bool parse_mount(char *line, const char *controller, struct mount *mount) {
  char *tail = strstr(line, " - ");
  if (!tail)
    return false;
  tail += strlen(" - ");
  const char *type = strsep(&tail, " ");
  strsep(&tail, " ");
  bool matches = controller == UNIFIED
                     ? strcmp(type, "cgroup2") == 0
                     : strcmp(type, "cgroup") == 0 && lists(strsep(&tail, "\n"), controller);
  for (int skipped = 0; skipped < 3; skipped++)
    strsep(&line, " ");
  mount->top = unescape(strsep(&line, " "));
  mount->point = unescape(strsep(&line, " "));
  return matches && mount->point;
}

static uint64_t walk_up(const char *root, const struct mount *mount, const char *group,
                        limit_reader *read_limit) {
  size_t hidden = strcmp(mount->top, "/") == 0 ? 0 : strlen(mount->top);
  const char *below = strncmp(group, mount->top, hidden) == 0 ? group + hidden : "";
  char folder[PATH_MAX];
  if (snprintf(folder, sizeof folder, "%s%s%s", root, mount->point, below) >= (int)sizeof folder)
    return UINT64_MAX;
  char *base = folder + strlen(root) + strlen(mount->point);
  uint64_t tightest = UINT64_MAX;
  for (char *end = base + strlen(base); end; end = strrchr(base, '/')) {
    *end = '\0';
    uint64_t limit = read_limit(folder);
    tightest = limit < tightest ? limit : tightest;
  }
  return tightest;
}

static uint64_t find_quota(const char *root, const char *controller, limit_reader *read_limit) {
  char group[PATH_MAX];
  if (!find_group(root, controller, group)) {
    controller = UNIFIED;
    if (!find_group(root, controller, group))
      return UINT64_MAX;
  }
  FILE *file = open_in(root, "proc/self/mountinfo");
  if (!file)
    return UINT64_MAX;
  uint64_t quota = UINT64_MAX;
  char line[PATH_MAX];
  struct mount mount;
  while (quota == UINT64_MAX && fgets(line, sizeof line, file))
    if (parse_mount(line, controller, &mount))
      quota = walk_up(root, &mount, group, read_limit);
  fclose(file);
  return quota;
}

uint64_t weir_cpu_quota(const char *root) {
  return find_quota(root, "cpu", read_cpu_limit);
}

uint64_t weir_memory_quota(const char *root) {
  return find_quota(root, "memory", read_memory_limit);
}
