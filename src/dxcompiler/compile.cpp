#include "dxcompiler/compile.h"

#include <cfenv>

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/JSON.h>

#include "dxcompiler/blob.h"
#include "dxcompiler/edit_container.h"
#include "dxcompiler/includes.h"
#include "dxcompiler/read/root_signature.h"
#include "hlsl2x/dxc.h"
#include "hlsl2x/settings.h"
#include "pipeline/depfile.h"
#include "pipeline/remarks.h"
#include "support/platform/scope_exit.h"
#include "target/dxil/container.h"

namespace hlsl2x::dxcompiler {
namespace {

DxcLibraryCall parse(const Words& words) {
  try {
    return parseDxcLibraryArguments(words);
  } catch (const UsageError& error) {
    throw Failure(Outcome::BadArgument, error.what());
  }
}

/// Engines flush denormals and trap on floating-point faults, and a new thread inherits both.
Result compileWithDefaultFloats(IDxcIncludeHandler* includes, const Compiler& compiler, const Request& request) {
  std::fenv_t clients;
  std::fegetenv(&clients);
  const ScopeExit restore([&] { std::fesetenv(&clients); });
  std::fesetenv(FE_DFL_ENV);
  return compileThrough(includes, compiler, request);
}

/// -setrootsignature and -setprivate.
void setParts(const DxcLibraryCall& call, IDxcIncludeHandler* includes, Result& result) {
  if (call.rootSignatureFile.empty() && call.privateDataFile.empty()) return;
  const auto load = [&](const std::string& path) {
    const Ref<IDxcBlob> blob = loadThrough(includes, path);
    if (!blob) throw Failure(Outcome::Failed, "the include handler does not give '" + path + "'");
    return bytesOf(blob.get()).str();
  };
  ContainerEditor editor(result.output);
  const auto replace = [&](llvm::StringRef name, llvm::StringRef bytes) {
    if (editor.has(name)) editor.remove(name);
    editor.add(name, bytes);
  };
  if (!call.rootSignatureFile.empty()) {
    const std::string file = load(call.rootSignatureFile);
    const llvm::StringRef signature = Container(file).part(kRootSignaturePart);
    replace(kRootSignaturePart, signature);
    checkRootSignature(Container(editor.write()));
    result.dxilParts.rootSignature = dxil::writeContainer(dxil::Part{kRootSignaturePart, signature.str()});
    if (call.job.request.options.dxil.stripRootSignature) editor.remove(kRootSignaturePart);
  }
  if (!call.privateDataFile.empty()) replace(kPrivatePart, load(call.privateDataFile));
  result.output = editor.write();
}

Outcome statusOf(const Result& result) {
  switch (result.status) {
    case Status::Success: return Outcome::Ok;
    case Status::ShaderError: return Outcome::Failed;
    case Status::InternalError: return Outcome::InternalError;
  }
  return Outcome::Failed;
}

OutputKind primaryOutputOf(const Job& job) {
  if (job.request.task == Task::DumpTree || !job.depfileTarget.empty()) return OutputKind::Text;
  return job.request.task == Task::Preprocess ? OutputKind::Hlsl : OutputKind::Object;
}

Ref<CallResult> gatherOutputs(const DxcLibraryCall& call, Result result) {
  const Job& job = call.job;
  const auto text = [&](std::string utf8) -> Ref<IDxcBlobEncoding> {
    if (!call.wideText) return utf8Blob(std::move(utf8));
    return wideBlob(llvm::json::isUTF8(utf8) ? utf8 : llvm::json::fixUTF8(utf8));
  };
  if (result && !job.depfileTarget.empty()) {
    result.output =
        pipeline::depfileRules(job.depfileTarget, result.dependencies,
                               job.depfileHasEmptyRules ? pipeline::EmptyRules::Yes : pipeline::EmptyRules::No);
  }
  const OutputKind primary = primaryOutputOf(job);
  Ref<CallResult> outputs = make<CallResult>(statusOf(result), primary);
  outputs->add(primary,
               primary == OutputKind::Object ? ownBlob(std::move(result.output)) : text(std::move(result.output)),
               job.files.code == kPrinted ? "" : job.files.code);
  result.diagnostics.insert(result.diagnostics.begin(), job.warnings.begin(), job.warnings.end());
  outputs->add(OutputKind::Errors, text(formatDiagnostics(result.diagnostics, job.diagnosticFormat)),
               job.files.messages);
  outputs->add(OutputKind::Remarks, text(job.listIncludes ? pipeline::includeReport(result) : ""));
  if (job.reportTimes) outputs->add(OutputKind::TimeReport, text(pipeline::timeReport(result)));

  const auto addPart = [&](OutputKind kind, std::string& bytes, const std::string& name) {
    if (result && !bytes.empty()) outputs->add(kind, ownBlob(std::move(bytes)), name);
  };
  DxilParts& parts = result.dxilParts;
  addPart(OutputKind::Pdb, parts.pdb, parts.pdbName);
  addPart(OutputKind::Hash, parts.hash, job.files.hash);
  addPart(OutputKind::Reflection, parts.reflection, job.files.dxilReflection);
  addPart(OutputKind::RootSignature, parts.rootSignature, job.files.rootSignature);
  return outputs;
}

}  // namespace

Ref<CallResult> compileSource(const Compiler& compiler, std::string source, const Words& words,
                              IDxcIncludeHandler* includes, ReturnsPdb returnsPdb) {
  DxcLibraryCall call = parse(words);
  const JobFiles& files = call.job.files;
  expect((files.listing.empty() || files.listing == kPrinted) &&
             (files.array + files.reflection + files.header + files.reproducer).empty(),
         Outcome::BadArgument, "the library gives no listing, array, header, JSON or reproducer; the program does");
  Request& request = call.job.request;
  request.text = std::move(source);
  request.dxilParts = true;
  std::optional<bool>& embed = request.options.debug.embed;
  embed = embed.value_or(returnsPdb == ReturnsPdb::No);
  Result result = compileWithDefaultFloats(includes, compiler, request);
  if (result && request.task == Task::Compile) setParts(call, includes, result);
  return gatherOutputs(call, std::move(result));
}

}  // namespace hlsl2x::dxcompiler
