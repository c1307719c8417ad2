// Runs Clang's parser and code generator, and none of LLVM's passes.
#include "llvmopencl/bridge/clang.h"

#include <clang/AST/Attr.h>
#include <clang/AST/Decl.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace llvm;

namespace {

class SuppliedFile : public vfs::File {
public:
  SuppliedFile(vfs::Status description, StringRef text)
      : description(std::move(description)), text(text) {}

  ErrorOr<vfs::Status> status() override {
    return description;
  }

  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &name, int64_t, bool,
                                                   bool) override {
    return MemoryBuffer::getMemBuffer(text, name.str());
  }

  std::error_code close() override {
    return {};
  }

private:
  vfs::Status description;
  StringRef text;
};

// Every path that Clang tries goes to the job's `lookup`.
class SuppliedFiles : public vfs::ProxyFileSystem {
public:
  explicit SuppliedFiles(const weir_clang_job &job)
      : ProxyFileSystem(vfs::createPhysicalFileSystem().release()), job(job) {}

  ErrorOr<vfs::Status> status(const Twine &path) override {
    auto file = openFileForRead(path);
    return file ? (*file)->status() : file.getError();
  }

  bool exists(const Twine &path) override {
    return static_cast<bool>(status(path));
  }

  ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &path) override {
    SmallString<128> plain;
    path.toVector(plain);
    sys::path::remove_dots(plain, /*remove_dot_dot=*/true);
    weir_clang_file file = job.lookup(job.files, path.str().c_str(), plain.c_str());
    if (file.error)
      return std::error_code(file.error, std::generic_category());
    using sys::fs::file_type;
    vfs::Status description(path, {file.identity.high, file.identity.low}, {}, 0, 0, file.text.size,
                            file.is_folder ? file_type::directory_file : file_type::regular_file,
                            sys::fs::all_read);
    return std::make_unique<SuppliedFile>(
        description, StringRef(static_cast<const char *>(file.text.data), file.text.size));
  }

private:
  const weir_clang_job &job;
};

// In C99 an `inline` function alone defines no symbol, and Clang emits no body for it unless it
// optimises. Kernels count on one.
class InlineDefiner : public clang::ASTConsumer {
public:
  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl *declaration : group) {
      auto *function = dyn_cast<clang::FunctionDecl>(declaration);
      if (!function || !function->doesThisDeclarationHaveABody() || !function->isInlined() ||
          !function->isExternallyVisible())
        continue;
      function->setInlineSpecified(false);
      function->addAttr(clang::WeakAttr::CreateImplicit(function->getASTContext()));
    }
    return true;
  }
};

class GenerateModule : public clang::ASTFrontendAction {
public:
  explicit GenerateModule(LLVMContext &context) : context(context) {}

  std::unique_ptr<Module> module;

private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        StringRef name) override {
    auto created = clang::CreateLLVMCodeGen(compiler, name, context);
    generator = created.get();
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(std::make_unique<InlineDefiner>());
    consumers.push_back(std::move(created));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  void EndSourceFileAction() override {
    module = generator->ReleaseModule();
  }

  LLVMContext &context;
  clang::CodeGenerator *generator = nullptr;
};

std::unique_ptr<Module> compile(LLVMContext &context, const weir_clang_job &job, raw_ostream &log) {
  auto invocation = std::make_shared<clang::CompilerInvocation>();
  clang::DiagnosticOptions plain;
  clang::TextDiagnosticPrinter printer(log, plain);
  clang::DiagnosticsEngine engine(clang::DiagnosticIDs::create(), plain, &printer, false);
  if (!clang::CompilerInvocation::CreateFromArgs(*invocation, {job.arguments, job.argument_count},
                                                 engine))
    return nullptr;

  clang::CompilerInstance compiler(invocation);
  log.enable_colors(compiler.getDiagnosticOpts().ShowColors);
  compiler.setVerboseOutputStream(log);
  compiler.setVirtualFileSystem(makeIntrusiveRefCnt<SuppliedFiles>(job));
  compiler.createDiagnostics(new clang::TextDiagnosticPrinter(log, compiler.getDiagnosticOpts()));
  GenerateModule action(context);
  return compiler.ExecuteAction(action) ? std::move(action.module) : nullptr;
}

} // namespace

LLVMModuleRef weir_clang_compile(LLVMContextRef context, const weir_clang_job *job) {
  std::string messages;
  raw_string_ostream log(messages);
  std::unique_ptr<Module> module = compile(*unwrap(context), *job, log);
  fwrite(messages.data(), 1, messages.size(), job->log);
  return wrap(module.release());
}
