// We cannot check another compiler's code, so the validator accepts only what this compiler has signed, unchanged.
#include "dxcompiler/blob.h"
#include "dxcompiler/classes.h"
#include "dxcompiler/edit_container.h"
#include "dxcompiler/read/program.h"
#include "dxcompiler/read/root_signature.h"
#include "dxcompiler/result.h"
#include "dxcompiler/version.h"

namespace hlsl2x::dxcompiler {
namespace {

void check(llvm::StringRef bytes, uint32_t flags) {
  expect((flags & kValidateOnlyModule) == 0, Outcome::Unsupported,
         "hlsl2x cannot validate a module outside a container; use the validator in Microsoft's dxil library");
  const Container container(bytes);
  if ((flags & kValidateOnlyRootSignature) != 0) return checkRootSignature(container);
  expect(container.find(kCodePart) != nullptr, Outcome::NoCode, "the container has no DXIL part");
  const Module module(readProgramPart(container.part(kCodePart)).bitcode, Bodies::Skipped);
  expect(llvm::StringRef(creatorOf(module)).starts_with("hlsl2x"), Outcome::Unsupported,
         "hlsl2x cannot validate another compiler's container; use the validator in Microsoft's dxil library");
  expect(isSigned(container), Outcome::CannotVerify,
         "the container has changed since hlsl2x signed it; use the validator in Microsoft's dxil library");
  if (container.find(kRootSignaturePart)) checkRootSignature(container);
}

class Validator final : public VersionedObject<IDxcValidator2> {
 public:
  Outcome HLSL2X_COM_CALL validate(IDxcBlob* shader, uint32_t flags, IDxcOperationResult** result) override {
    return giveNew(result, [&] {
      const llvm::StringRef bytes = bytesOf(shader);
      expect((flags & ~(kValidateInPlace | kValidateOnlyRootSignature | kValidateOnlyModule)) == 0);
      return resultOf([&] {
        check(bytes, flags);
        return success(OutputKind::Object,
                       (flags & kValidateInPlace) != 0 ? sliceOf(*shader, bytes) : ownBlob(bytes.str()));
      });
    });
  }

  Outcome HLSL2X_COM_CALL validateWithDebug(IDxcBlob* shader, uint32_t flags, const Buffer*,
                                            IDxcOperationResult** result) override {
    return validate(shader, flags, result);
  }
};

}  // namespace

Ref<IDxcValidator> makeValidator() { return make<Validator>(); }

}  // namespace hlsl2x::dxcompiler
