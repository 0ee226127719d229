#include <optional>

#include "dxcompiler/blob.h"
#include "dxcompiler/classes.h"
#include "dxcompiler/read/container.h"
#include "dxcompiler/reflection/reflect.h"

namespace hlsl2x::dxcompiler {
namespace {

class ContainerReflection final : public Object<IDxcContainerReflection> {
 public:
  Outcome HLSL2X_COM_CALL load(IDxcBlob* container) override {
    container_.reset();
    blob_ = Ref(container);
    if (!container) return Outcome::Ok;
    const Outcome outcome = guarded([&] {
      if (isPdb(bytesOf(container))) blob_ = ownBlob(readPdb(bytesOf(container)).container);
      container_.emplace(bytesOf(blob_.get()));
    });
    return outcome == Outcome::BadContainer ? Outcome::BadArgument : outcome;
  }

  Outcome HLSL2X_COM_CALL getPartCount(uint32_t* count) override {
    return guarded([&] { answer(count) = static_cast<uint32_t>(loaded().parts.size()); });
  }

  Outcome HLSL2X_COM_CALL getPartKind(uint32_t index, uint32_t* kind) override {
    return guarded([&] { answer(kind) = readAt<uint32_t>(partAt(index).name, 0); });
  }

  Outcome HLSL2X_COM_CALL getPartContents(uint32_t index, IDxcBlob** contents) override {
    return giveNew(contents, [&] {
      const llvm::StringRef bytes = partAt(index).bytes;
      return sliceOf(*blob_, bytes);
    });
  }

  Outcome HLSL2X_COM_CALL findPart(uint32_t kind, uint32_t* index) override {
    return guarded([&] {
      answer(index);
      const PartView* part = loaded().find(partName(kind));
      if (part) *index = static_cast<uint32_t>(part - container_->parts.data());
      return part ? Outcome::Ok : Outcome::NotFound;
    });
  }

  Outcome HLSL2X_COM_CALL getPartReflection(uint32_t index, const Guid& id, void** reflection) override {
    return giveNew(id, reflection, [&] {
      const llvm::StringRef name = partAt(index).name;
      expect(name == kCodePart || name == kDebugPart || name == kReflectionPart, Outcome::NotImplemented);
      return reflect(container_->bytes);
    });
  }

 private:
  const Container& loaded() const {
    expect(container_.has_value(), Outcome::NotLoaded);
    return *container_;
  }

  const PartView& partAt(uint32_t index) const {
    expect(index < loaded().parts.size(), Outcome::OutOfBounds);
    return container_->parts[index];
  }

  Ref<IDxcBlob> blob_;
  std::optional<Container> container_;
};

}  // namespace

Ref<IDxcContainerReflection> makeContainerReflection() { return make<ContainerReflection>(); }

}  // namespace hlsl2x::dxcompiler
