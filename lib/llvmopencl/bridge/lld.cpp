// Calls lld as a library.
#include "llvmopencl/bridge/lld.h"

#include <lld/Common/Driver.h>
#include <llvm/ADT/Twine.h>
#include <llvm/Support/ErrorHandling.h>

LLD_HAS_DRIVER(elf)

bool weir_lld_link(const char *const *arguments, size_t count, FILE *log) {
  std::vector<const char *> command = {"ld.lld"};
  command.insert(command.end(), arguments, arguments + count);
  std::string messages;
  llvm::raw_string_ostream messageStream(messages);
  lld::Result result =
      lld::lldMain(command, messageStream, messageStream, {{lld::Gnu, &lld::elf::link}});
  if (!result.canRunAgain)
    llvm::reportFatalInternalError(llvm::Twine("the linker failed: ") + messages);
  fputs(messages.c_str(), log);
  return result.retCode == 0;
}
