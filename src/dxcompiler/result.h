#pragma once

#include <map>
#include <string>

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include "dxcompiler/interfaces.h"
#include "dxcompiler/object.h"

namespace hlsl2x::dxcompiler {

/// It does not change once a client has it.
class CallResult final : public Object<IDxcResult> {
 public:
  CallResult(Outcome status, OutputKind primary) : status_(status), primary_(primary) {}

  /// `name` is the file that the flags gave for it, if any.
  void add(OutputKind kind, Ref<IDxcBlobEncoding> blob, llvm::StringRef name = {});

  Outcome HLSL2X_COM_CALL getStatus(Outcome* status) override;
  Outcome HLSL2X_COM_CALL getResult(IDxcBlob** blob) override;
  Outcome HLSL2X_COM_CALL getErrors(IDxcBlobEncoding** errors) override;
  int32_t HLSL2X_COM_CALL hasOutput(OutputKind kind) override { return outputs_.contains(kind); }
  Outcome HLSL2X_COM_CALL getOutput(OutputKind kind, const Guid& id, void** object, IDxcBlobWide** name) override;
  uint32_t outputCount() override { return static_cast<uint32_t>(outputs_.size()); }
  OutputKind outputAt(uint32_t index) override;
  OutputKind primaryOutput() override { return primary_; }

 private:
  struct Output {
    Ref<IDxcBlobEncoding> blob;
    Ref<IDxcBlobWide> name;
  };

  Ref<IDxcBlobEncoding> blobOf(OutputKind kind) const;

  Outcome status_;
  OutputKind primary_;
  std::map<OutputKind, Output> outputs_;
};

/// What `work` gives, or else a result with the status and message of the Failure that it throws.
Ref<CallResult> resultOf(llvm::function_ref<Ref<CallResult>()> work);

/// A success with one output and no errors.
Ref<CallResult> success(OutputKind kind, Ref<IDxcBlobEncoding> blob);

}  // namespace hlsl2x::dxcompiler
