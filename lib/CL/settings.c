/* Reads the settings. A value that makes no sense is named on stderr, and the default holds. */
#include "settings.h"

#include "bounds.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <weir/check.h>
#include <weir/launch.h>

static struct weir_settings settings;

/* An empty variable counts as unset. */
static const char *read_text(const char *name) {
  const char *text = secure_getenv(name);
  return text && *text ? text : NULL;
}

/* The application may change its environment later. */
static const char *keep_text(const char *name) {
  const char *text = read_text(name);
  return text ? strdup(text) : NULL;
}

/* It may also change its folder. */
static const char *keep_path(const char *name) {
  const char *text = read_text(name);
  char *folder = text && *text != '/' ? getcwd(NULL, 0) : NULL;
  char *path = NULL;
  bool is_joined = folder && asprintf(&path, "%s/%s", folder, text) >= 0;
  free(folder);
  return is_joined ? path : keep_text(name);
}

static void reject(const char *name, const char *expected) {
  fprintf(stderr, "weir: ignoring %s=%s: expected %s\n", name, read_text(name), expected);
}

static bool read_switch(const char *name) {
  const char *text = read_text(name);
  return text && strcmp(text, "0") != 0;
}

static unsigned read_count(const char *name, unsigned most) {
  const char *text = read_text(name);
  if (!text)
    return 0;
  char *end = NULL;
  long count = strtol(text, &end, 10);
  if (*end == '\0' && count >= 1 && count <= (long)most)
    return (unsigned)count;
  char expected[64];
  snprintf(expected, sizeof expected, "a number from 1 to %u", most);
  reject(name, expected);
  return 0;
}

static unsigned read_lanes(const char *name) {
  unsigned lanes = read_count(name, 64);
  if ((lanes & (lanes - 1)) == 0)
    return lanes;
  reject(name, "a power of two");
  return 0;
}

/* The index of a word among the choices, or -1. */
static int find_word(const char *word, const char *const *choices) {
  for (int i = 0; choices[i]; i++)
    if (strcmp(word, choices[i]) == 0)
      return i;
  return -1;
}

static void read_plan(const char *name) {
  static const char *const axes[] = {"*", "x", "y", "z", NULL};
  static const char *const counts[] = {"*", "1", "2", "4", "8", "16", "32", "64", NULL};
  const char *text = read_text(name);
  if (!text)
    return;
  char words[3][3] = {""};
  int end = 0;
  sscanf(text, "%2[^,],%2[^,],%2[^,]%n", words[0], words[1], words[2], &end);
  int axis = find_word(words[0], axes);
  int lanes = find_word(words[1], counts);
  int copies = find_word(words[2], counts);
  if (text[end] || axis < 0 || lanes < 0 || copies < 0 || copies > find_word("8", counts)) {
    reject(name, "AXIS,LANES,COPIES, such as x,8,2 or *,*,4");
    return;
  }
  settings.forced_axis = (unsigned)axis;
  settings.lanes = lanes ? 1U << (lanes - 1) : settings.lanes;
  settings.forced_copies = (1U << copies) / 2;
}

static enum weir_method read_method(const char *name) {
  const char *text = read_text(name);
  if (!text || strcmp(text, "simd") == 0)
    return WEIR_METHOD_SIMD;
  if (strcmp(text, "replicate") == 0)
    return WEIR_METHOD_REPLICATE;
  if (strcmp(text, "loops") == 0)
    return WEIR_METHOD_LOOPS;
  reject(name, "simd, replicate or loops");
  return WEIR_METHOD_SIMD;
}

static bool read_is_gpu(const char *name) {
  const char *text = read_text(name);
  bool is_gpu = text && strcmp(text, "gpu") == 0;
  if (text && !is_gpu && strcmp(text, "cpu") != 0)
    reject(name, "cpu or gpu");
  return is_gpu;
}

static uint32_t read_warp(const char *name) {
  const char *text = read_text(name);
  if (!text)
    return 0;
  if (strcmp(text, "32") == 0)
    return 32;
  if (strcmp(text, "64") == 0)
    return 64;
  reject(name, "32 or 64");
  return 0;
}

static void read_device(void) {
  settings.is_gpu = read_is_gpu("WEIR_DEVICE");
  settings.warp = read_warp("WEIR_WARP");
  settings.trusts_warps = settings.warp != 0;
  if (settings.is_gpu) {
    settings.warp = settings.warp ? settings.warp : WEIR_GPU_SUB_GROUP_SIZE;
    settings.sub_group_size = WEIR_GPU_SUB_GROUP_SIZE;
  }
}

static uint32_t read_checks(const char *name) {
  uint32_t checks = read_switch(name) ? weir_parse_checks(read_text(name)) : 0;
  if (read_switch(name) && !checks)
    reject(name, "a list of " WEIR_CHECK_NAMES);
  return checks;
}

static enum weir_order read_order(const char *name, uint64_t *seed) {
  static const char prefix[] = "random:";
  const char *text = read_text(name);
  if (!text || strcmp(text, "natural") == 0)
    return WEIR_ORDER_NATURAL;
  if (strcmp(text, "reverse") == 0)
    return WEIR_ORDER_REVERSE;
  const char *digits = strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : "";
  *seed = strtoull(digits, NULL, 10);
  if (*digits && digits[strspn(digits, "0123456789")] == '\0')
    return WEIR_ORDER_RANDOM;
  reject(name, "natural, reverse or random:SEED");
  return WEIR_ORDER_NATURAL;
}

/* perf sets its variable for the command that it runs. A profile leaves the code that perf will
 * want next in the cache. */
static bool read_shows_symbols(const char *name) {
  return read_text(name) ? read_switch(name) : read_text("PERF_BUILDID_DIR") || settings.profile;
}

static void read_settings(void) {
  settings.debug = read_switch("WEIR_DEBUG");
  settings.method = read_method("WEIR_METHOD");
  settings.lanes = read_lanes("WEIR_LANES");
  read_plan("WEIR_PLAN");
  settings.verify = read_switch("WEIR_VERIFY");
  settings.threads = read_count("WEIR_THREADS", WEIR_MAX_THREADS);
  read_device();
  settings.checks = read_checks("WEIR_CHECK");
  settings.check_log = keep_text("WEIR_CHECK_LOG");
  settings.check_suppress = keep_path("WEIR_CHECK_SUPPRESS");
  settings.is_under_profiler = read_text("WEIR_PROFILE_LOG");
  settings.profile = keep_path(settings.is_under_profiler ? "WEIR_PROFILE_LOG" : "WEIR_PROFILE");
  settings.order = read_order("WEIR_ORDER", &settings.order_seed);
  settings.compiler = (struct weir_compiler_settings){
      .cache_dir = keep_text("WEIR_CACHE_DIR"),
      .cache_home = keep_text("XDG_CACHE_HOME"),
      .home = keep_text("HOME"),
      .cpu = keep_text("WEIR_CPU"),
      .build_options = keep_text("WEIR_BUILD_OPTIONS"),
      .cache_megabytes = read_count("WEIR_CACHE_MB", INT_MAX),
      .build_seconds = read_count("WEIR_BUILD_SECONDS", INT_MAX),
      .shows_symbols = read_shows_symbols("WEIR_SYMBOLS"),
      .explain = read_switch("WEIR_EXPLAIN"),
  };
}

const struct weir_settings *weir_settings(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_settings);
  return &settings;
}

uint32_t weir_sub_group_size(uint32_t required) {
  uint32_t size = required ? required : weir_settings()->sub_group_size;
  return size ? size : WEIR_DEFAULT_SUB_GROUP_SIZE;
}
