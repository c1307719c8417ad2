/* weircc: the standalone compiler and, with --serve, the driver's compile server. */
#include "compile.h"
#include "llvmopencl/aot/aot.h"
#include "llvmopencl/backend/targets.h"
#include "llvmopencl/server/guard.h"
#include "llvmopencl/server/serve.h"
#include "read.h"

#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

static void print_last_words(const char *reason) {
  static const char START[] = "weircc: error: the compiler died: ";
  struct iovec line[] = {
      {(char *)START, sizeof START - 1}, {(char *)reason, strlen(reason)}, {"\n", 1}};
  (void)!writev(STDERR_FILENO, line, 3);
  _exit(WEIRCC_FAILED_COMPILE);
}

static bool wants_colour(void) {
  const char *terminal = getenv("TERM");
  return isatty(STDERR_FILENO) && !getenv("NO_COLOR") &&
         !(terminal && strcmp(terminal, "dumb") == 0);
}

static void choose_target(const struct weircc_call *call, const char *cpu,
                          struct weir_target *target) {
  char *message;
  size_t size;
  FILE *log = weir_checked(open_memstream(&message, &size));
  bool optimising = !(call->options.variant_flags & WEIR_VARIANT_UNOPTIMISED);
  bool is_known = weir_target_create(target, call->target, cpu, optimising, log);
  fclose(log);
  if (!is_known) {
    fprintf(stderr, "weircc: %s", message);
    _exit(WEIRCC_WRONG_CALL);
  }
  free(message);
}

int main(int argc, char **argv) {
  /* The driver names its architecture, which is another if it runs under an emulator. */
  if ((argc == 2 || argc == 3) && strcmp(argv[1], "--serve") == 0)
    return weir_serve(argv[2]);
  weir_guard_process(print_last_words);
  struct weircc_call call;
  weircc_parse(&call, argc, argv);
  struct weircc_compile compile = {.call = &call};
  compile.targets = weir_owned_array(&call.owner, call.cpu_count, sizeof *compile.targets);
  for (size_t i = 0; i < call.cpu_count; i++)
    choose_target(&call, call.cpus[i], &compile.targets[i]);
  weir_aot_sort_targets(compile.targets, call.cpu_count);
  weircc_open_outputs(&call, compile.outputs);
  weir_build_start(&compile.build, stderr);
  compile.build.coloured = wants_colour();

  bool is_ir = call.first_pass || weircc_has_extension(call.inputs[0], ".ll");
  bool is_done = is_ir ? weircc_compile_ir(&compile) : weircc_compile_program(&compile);
  if (is_done && call.rules)
    weircc_write_rules(&call, &compile.build, compile.outputs[WEIRCC_RULES_OUTPUT].stream);
  is_done = fflush(stdout) == 0 && is_done && weircc_write_outputs(compile.outputs);
  /* Taking LLVM's structures apart would only cost time. */
  _exit(is_done ? EXIT_SUCCESS : WEIRCC_FAILED_COMPILE);
}
