#include "dxcompiler/reflection/reflect.h"

#include <string>

namespace hlsl2x::dxcompiler {
namespace {

Ref<IUnknown> reflectProgram(llvm::StringRef part, llvm::StringRef runtimeData) {
  const ProgramPart program = readProgramPart(part);
  if (program.stage() == Stage::Library) return reflectLibrary(program, runtimeData);
  return reflectShader(program);
}

Ref<IUnknown> reflectContainer(const Container& container) {
  const PartView* runtimeData = container.find(kRuntimeDataPart);
  // The code has no names or annotations of its own unless it is old.
  for (const llvm::StringRef name : {kReflectionPart, kDebugPart, kCodePart})
    if (const PartView* part = container.find(name))
      return reflectProgram(part->bytes, runtimeData ? runtimeData->bytes : "");
  throw Failure(Outcome::MissingPart, "the container has no module");
}

Ref<IUnknown> reflectAnyForm(llvm::StringRef blob) {
  if (isPdb(blob)) {
    const std::string container = readPdb(blob).container;
    return reflectContainer(Container(container));
  }
  if (isContainer(blob)) return reflectContainer(Container(blob));
  if (!blob.starts_with(kReflectionPart)) return reflectProgram(blob, "");
  const PartView program = readPart(blob, 0);
  const llvm::StringRef rest = blob.substr(program.bytes.end() - blob.begin());
  return reflectProgram(program.bytes, rest.starts_with(kRuntimeDataPart) ? readPart(rest, 0).bytes : "");
}

}  // namespace

Ref<IUnknown> reflect(llvm::StringRef blob) {
  try {
    return reflectAnyForm(blob);
  } catch (Failure& failure) {
    // DXC's code for a blob that it cannot reflect.
    if (failure.outcome == Outcome::BadContainer) failure.outcome = Outcome::BadArgument;
    throw;
  }
}

}  // namespace hlsl2x::dxcompiler
