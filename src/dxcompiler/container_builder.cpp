#include <utility>

#include "dxcompiler/blob.h"
#include "dxcompiler/classes.h"
#include "dxcompiler/edit_container.h"
#include "dxcompiler/read/root_signature.h"
#include "dxcompiler/result.h"

namespace hlsl2x::dxcompiler {
namespace {

class ContainerBuilder final : public Object<IDxcContainerBuilder> {
 public:
  Outcome HLSL2X_COM_CALL load(IDxcBlob* container) override {
    return guarded([&] {
      expect(!isLoaded_ && isContainer(bytesOf(container)));
      editor_ = ContainerEditor(bytesOf(container));
      isLoaded_ = true;
    });
  }

  Outcome HLSL2X_COM_CALL addPart(uint32_t kind, IDxcBlob* contents) override {
    return guarded([&] {
      expect(!isContainer(bytesOf(contents)));
      editor_.add(partName(kind), bytesOf(contents));
      gotRootSignature_ |= partName(kind) == kRootSignaturePart;
    });
  }

  Outcome HLSL2X_COM_CALL removePart(uint32_t kind) override {
    return guarded([&] { editor_.remove(partName(kind)); });
  }

  Outcome HLSL2X_COM_CALL serialise(IDxcOperationResult** result) override {
    return giveNew(result, [&] {
      return resultOf([&] {
        std::string container = editor_.write();
        if (gotRootSignature_ && editor_.has(kRootSignaturePart)) checkRootSignature(Container(container));
        return success(OutputKind::Object, ownBlob(std::move(container)));
      });
    });
  }

 private:
  ContainerEditor editor_;
  bool isLoaded_ = false;
  bool gotRootSignature_ = false;
};

}  // namespace

Ref<IDxcContainerBuilder> makeContainerBuilder() { return make<ContainerBuilder>(); }

}  // namespace hlsl2x::dxcompiler
