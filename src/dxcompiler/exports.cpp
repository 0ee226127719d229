#include "dxcompiler/arguments.h"
#include "dxcompiler/classes.h"
#include "dxcompiler/failure.h"

namespace hlsl2x::dxcompiler {
namespace {

Ref<IUnknown> makeInstance(const Guid& classId) {
  if (classId == kCompilerClass) return makeCompiler();
  if (classId == kUtilsClass) return makeUtils();
  if (classId == kArgumentsClass) return makeArguments();
  if (classId == kValidatorClass) return makeValidator();
  if (classId == kContainerReflectionClass) return makeContainerReflection();
  if (classId == kContainerBuilderClass) return makeContainerBuilder();
  throw Failure(Outcome::NoSuchClass, "");
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): clients look for these names.
HLSL2X_COM_EXPORT Outcome HLSL2X_COM_CALL DxcCreateInstance(const Guid& classId, const Guid& id, void** object) {
  return giveNew(id, object, [&] { return makeInstance(classId); });
}

/// Objects come from the library's own heap, whatever the allocator.
HLSL2X_COM_EXPORT Outcome HLSL2X_COM_CALL DxcCreateInstance2(IMalloc*, const Guid& classId, const Guid& id,
                                                             void** object) {
  return giveNew(id, object, [&] { return makeInstance(classId); });
}
// NOLINTEND(readability-identifier-naming)

}  // namespace hlsl2x::dxcompiler
