// Calls lld as a library.
#include "llvmopencl/bridge/lld.h"

#include <lld/Common/Driver.h>
#include <llvm/ADT/Twine.h>
#include <llvm/Support/ErrorHandling.h>

#include <thread>

LLD_HAS_DRIVER(elf)

bool weir_lld_link(const char *const *arguments, size_t count, FILE *log) {
  std::vector<const char *> command = {"ld.lld"};
  command.insert(command.end(), arguments, arguments + count);
  std::string messages;
  llvm::raw_string_ostream messageStream(messages);
  lld::Result result{};
  // lld frees its input sections only when the thread that read them ends.
  std::thread([&] {
    result = lld::lldMain(command, messageStream, messageStream, {{lld::Gnu, &lld::elf::link}});
  }).join();
  if (!result.canRunAgain)
    llvm::reportFatalInternalError(llvm::Twine("the linker failed: ") + messages);
  fputs(messages.c_str(), log);
  return result.retCode == 0;
}
