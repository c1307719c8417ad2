/* Walks the stack, and has addr2line read the debug information. As a process of its own it brings
 * no library into the application, and costs nothing until there is something to report. */
#include "findings/callers.h"

#include "cancellation.h"
#include "format/file.h"
#include "locks.h"

#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <search.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  MAX_DRIVER_FRAMES = 16
};

/* The segment of a loaded file that holds `address`. */
struct module {
  uintptr_t address;
  const char *path; /* empty for the program itself, and NULL if there is no such file */
  uintptr_t bias, start, end;
};

/* What is known of a return address. */
struct frame {
  uintptr_t address;
  char *label; /* NULL in the ICD loader and the C library */
  /* Inlining gives an address several lines, the innermost first. */
  struct weir_line lines[2];
};

static struct module driver;
/* A search tree, under WEIR_LOCK_FINDINGS. */
static void *frames;

static int search_module(struct dl_phdr_info *info, size_t size, void *context) {
  (void)size;
  struct module *module = context;
  for (const ElfW(Phdr) *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum;
       part++) {
    uintptr_t start = info->dlpi_addr + part->p_vaddr;
    if (part->p_type == PT_LOAD && module->address - start < part->p_memsz) {
      *module = (struct module){module->address, info->dlpi_name, info->dlpi_addr, start,
                                start + part->p_memsz};
      return 1;
    }
  }
  return 0;
}

static struct module module_at(uintptr_t address) {
  struct module module = {.address = address};
  dl_iterate_phdr(search_module, &module);
  return module;
}

static void find_driver(void) {
  driver = module_at((uintptr_t)find_driver);
}

static bool is_in_driver(const void *address) {
  return (uintptr_t)address >= driver.start && (uintptr_t)address < driver.end;
}

void weir_note_callers(struct weir_callers *callers) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, find_driver);
  void *stack[MAX_DRIVER_FRAMES + WEIR_MAX_CALLERS];
  int depth = backtrace(stack, sizeof stack / sizeof *stack);
  int at = 0;
  /* A sanitizer's own backtrace comes first. */
  while (at < depth && !is_in_driver(stack[at]))
    at++;
  while (at < depth && is_in_driver(stack[at]))
    at++;
  *callers = (struct weir_callers){0};
  for (int i = 0; i < WEIR_MAX_CALLERS && at < depth && !is_in_driver(stack[at]); i++)
    callers->frames[i] = stack[at++];
}

/* Its output, or NULL. */
static FILE *run_addr2line(const char *path, uintptr_t offset) {
  int output = weir_memory_file("weir:lines", (struct weir_bytes){"", 0});
  if (output < 0)
    return NULL;
  char address[24];
  snprintf(address, sizeof address, "%#lx", (unsigned long)offset);
  char *arguments[] = {"addr2line", "--inlines", "--exe", (char *)path, address, NULL};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  pid_t child = 0;
  if (!posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) &&
      !posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0) &&
      !posix_spawnp(&child, arguments[0], &actions, NULL, arguments, (char *[]){NULL}))
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
      ;
  posix_spawn_file_actions_destroy(&actions);
  FILE *file = fdopen(output, "r");
  if (file)
    (void)fseek(file, 0, SEEK_SET);
  else
    close(output);
  return file;
}

static char *read_source_line(const char *path, uint32_t number) {
  FILE *file = fopen(path, "re");
  char *text = NULL;
  size_t room = 0;
  while (file && number && getline(&text, &room, file) > 0)
    number--;
  if (file)
    fclose(file);
  if (!number)
    return text;
  free(text);
  return NULL;
}

/* The C++ bindings and the standard library's templates are not the program's own. */
static bool is_system_header(const char *path) {
  return strstr(path, "/usr/include/") || strstr(path, "/include/c++/") ||
         (strstr(path, "/CL/") && strstr(path, ".hpp"));
}

/* As a compiler would name it, if it was run in this folder. */
static char *shortened(const char *path) {
  char *whole = realpath(path, NULL);
  path = whole ? whole : path;
  char *folder = getcwd(NULL, 0);
  size_t length = folder ? strlen(folder) : 0;
  if (folder && strncmp(path, folder, length) == 0 && path[length] == '/')
    path += length + 1;
  char *name = strdup(path);
  free(folder);
  free(whole);
  return name;
}

static void read_lines(struct frame *frame, FILE *output) {
  char *text = NULL;
  size_t room = 0;
  for (unsigned count = 0; count < 2 && getline(&text, &room, output) > 0;) {
    char *colon = strrchr(text, ':');
    uint32_t number = colon ? (uint32_t)strtoul(colon + 1, NULL, 10) : 0;
    if (!number || is_system_header(text))
      continue;
    *colon = '\0';
    frame->lines[count++] =
        (struct weir_line){shortened(text), number, 0, read_source_line(text, number)};
  }
  free(text);
}

static bool is_plumbing(const char *name) {
  return strncmp(name, "libOpenCL.", strlen("libOpenCL.")) == 0 ||
         strncmp(name, "libc.", strlen("libc.")) == 0;
}

static void describe_frame(struct frame *frame) {
  /* The call ends just before the address that it returns to. */
  struct module module = module_at(frame->address - 1);
  if (!module.path || is_plumbing(basename(module.path)))
    return;
  char *path = realpath(*module.path ? module.path : "/proc/self/exe", NULL);
  uintptr_t offset = module.address - module.bias;
  if (path && asprintf(&frame->label, "%s+%#lx", basename(path), (unsigned long)offset) < 0)
    frame->label = NULL;
  FILE *output = path ? run_addr2line(path, offset) : NULL;
  if (output) {
    read_lines(frame, output);
    fclose(output);
  }
  free(path);
}

static int compare_frames(const void *left, const void *right) {
  const struct frame *one = left;
  const struct frame *other = right;
  return (one->address > other->address) - (one->address < other->address);
}

static const struct frame *frame_at(const void *address) {
  struct frame wanted = {.address = (uintptr_t)address};
  struct frame **known = (struct frame **)tfind(&wanted, &frames, compare_frames);
  if (known)
    return *known;
  struct frame *frame = malloc(sizeof *frame);
  if (frame)
    *frame = wanted;
  if (!frame || !tsearch(frame, &frames, compare_frames)) {
    free(frame);
    return NULL;
  }
  describe_frame(frame);
  return frame;
}

void weir_locate_callers(const struct weir_callers *callers, struct weir_line *line,
                         struct weir_line *call) {
  WEIR_DEFER_CANCELLATION();
  struct weir_line found[2] = {0};
  unsigned count = 0;
  weir_lock(WEIR_LOCK_FINDINGS);
  for (int i = 0; i < WEIR_MAX_CALLERS && callers->frames[i] && count < 2; i++) {
    const struct frame *frame = frame_at(callers->frames[i]);
    if (frame && !found[0].file)
      found[0].file = frame->label;
    for (int j = 0; frame && j < 2 && frame->lines[j].file && count < 2; j++)
      found[count++] = frame->lines[j];
  }
  weir_unlock(WEIR_LOCK_FINDINGS);
  *line = found[0];
  *call = found[1];
}
