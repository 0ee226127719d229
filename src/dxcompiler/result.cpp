#include "dxcompiler/result.h"

#include <iterator>

#include "dxcompiler/blob.h"
#include "dxcompiler/failure.h"
#include "hlsl2x/diagnostic.h"

namespace hlsl2x::dxcompiler {

void CallResult::add(OutputKind kind, Ref<IDxcBlobEncoding> blob, llvm::StringRef name) {
  outputs_[kind] = {std::move(blob), name.empty() ? Ref<IDxcBlobWide>() : wideBlob(name)};
}

Ref<IDxcBlobEncoding> CallResult::blobOf(OutputKind kind) const {
  const auto found = outputs_.find(kind);
  return found == outputs_.end() ? Ref<IDxcBlobEncoding>() : found->second.blob;
}

Outcome CallResult::getStatus(Outcome* status) { return give(status_, status); }

Outcome CallResult::getResult(IDxcBlob** blob) {
  return giveNew(blob, [&] { return blobOf(primary_); });
}

Outcome CallResult::getErrors(IDxcBlobEncoding** errors) {
  return giveNew(errors, [&] { return blobOf(OutputKind::Errors); });
}

Outcome CallResult::getOutput(OutputKind kind, const Guid& id, void** object, IDxcBlobWide** name) {
  if (name) *name = nullptr;
  const Outcome outcome = giveNew(id, object, [&] {
    expect(outputs_.contains(kind));
    return blobOf(kind);
  });
  if (name && succeeded(outcome)) *name = Ref(outputs_.at(kind).name).detach();
  return outcome;
}

OutputKind CallResult::outputAt(uint32_t index) {
  return index < outputs_.size() ? std::next(outputs_.begin(), index)->first : OutputKind::None;
}

Ref<CallResult> resultOf(llvm::function_ref<Ref<CallResult>()> work) {
  try {
    return work();
  } catch (const Failure& failure) {
    const Diagnostic error{.message = failure.what()};
    Ref<CallResult> result = make<CallResult>(failure.outcome, OutputKind::None);
    result->add(OutputKind::Errors, utf8Blob(formatDiagnostics({&error, 1})));
    return result;
  }
}

Ref<CallResult> success(OutputKind kind, Ref<IDxcBlobEncoding> blob) {
  Ref<CallResult> result = make<CallResult>(Outcome::Ok, kind);
  result->add(kind, std::move(blob));
  result->add(OutputKind::Errors, utf8Blob(""));
  return result;
}

}  // namespace hlsl2x::dxcompiler
