#include <llvm/ADT/STLExtras.h>

#include "ir/queries.h"
#include "ir/walk.h"
#include "support/internal_error.h"
#include "target/msl/printer.h"
#include "target/msl/reserved_words.h"

namespace hlsl2x::msl {
namespace {

using ir::ObjectKind;
using ir::ScalarKind;
using ir::Storage;

llvm::StringRef scalarName(ScalarKind kind) {
  switch (kind) {
    case ScalarKind::Bool: return "bool";
    case ScalarKind::Int16: return "short";
    case ScalarKind::UInt16: return "ushort";
    case ScalarKind::Int: return "int";
    case ScalarKind::UInt: return "uint";
    case ScalarKind::Int64: return "long";
    // A double is kept as its bits.
    case ScalarKind::Double:
    case ScalarKind::UInt64: return "ulong";
    case ScalarKind::Half: return "half";
    case ScalarKind::Float: return "float";
    default: internalError("a scalar kind of sema's has reached the Metal printer");
  }
}

llvm::StringRef dimensionName(ir::Dimension dimension) {
  switch (dimension) {
    case ir::Dimension::Buffer: return "_buffer";
    case ir::Dimension::Texture1D: return "1d";
    case ir::Dimension::Texture2D: return "2d";
    case ir::Dimension::Texture3D: return "3d";
    case ir::Dimension::Cube: return "cube";
    case ir::Dimension::Subpass: break;
  }
  internalError("a subpass input has reached the Metal printer");
}

}  // namespace

Printer::Printer(Program& program) : SourcePrinter(program.context), program_(program) {
  ir::forEachVariable(context.module, [&](const ir::Variable& variable) {
    if (isLibraryName(variable.name)) hiddenNames_.insert(variable.name);
    hasCoherentResources_ |= variable.binding != nullptr && variable.annotations->globallyCoherent;
  });
}

std::string Printer::print() {
  ir::Module& module = context.module;
  for (const ir::Struct* record : program_.structs) writeStruct(*record);
  out.blankLine();
  for (const ir::Variable* global : module.globals)
    if (isProgramConstant(*global) && global->initialiser != nullptr) writeConstant(*global);
  if (!program_.passedGlobals.bundle.empty()) writeBundleStruct();
  for (const ir::Function* function : module.functions)
    if (function != program_.entry.function) writeFunction(*function);
  writeEntryPoint();

  // Only now is it known which helpers are used.
  const std::string declarations = std::exchange(out, {}).take();
  writePreamble();
  out.blankLine();
  out << declarations;
  return takeText();
}

/// It comes before the library, so that it holds for the library's inline functions too.
void Printer::writeMathMode() {
  if (program_.isPrecise())
    writeLine("// The source asks for precise arithmetic. Before MSL 3.2, compile this without fast math.");
  out.directive("#if __METAL_VERSION__ >= 320");
  // The default mode assumes that there is no NaN or infinity.
  out.directive(program_.isPrecise()                  ? "#pragma METAL fp math_mode(safe)"
                : context.options.language.finiteMath ? "#pragma METAL fp math_mode(fast)"
                                                      : "#pragma METAL fp math_mode(relaxed)");
  if (program_.isPrecise()) out.directive("#pragma METAL fp contract(off)");
  out.directive("#endif");
}

void Printer::writePreamble() {
  writeLine("// Needs Metal Shading Language " + versionName(program_.version) + " or later" +
            (program_.version >= 32 ? ", on Apple silicon." : "."));
  if (context.module.hasIntrinsic(ir::Intrinsic::Printf)) writeLine("// Compile with -fmetal-enable-logging.");
  writeMathMode();
  out.directive("#include <metal_stdlib>");
  const auto tracesRays = [](const ir::Variable* global) {
    const ir::Type* type = global->type->withoutArrays();
    return type->is(ObjectKind::RayQuery) || type->is(ObjectKind::AccelerationStructure);
  };
  if (llvm::any_of(context.module.globals, tracesRays)) out.directive("#include <metal_raytracing>");
  writeLine("using namespace metal;");
  helpers_.write(out);
}

void Printer::writeType(const ir::Type* type) { writeStoredType(type, false); }

void Printer::writeStoredType(const ir::Type* type, bool packed) {
  if (type->isArray()) {
    out << "array<";
    writeStoredType(type->element, packed);
    out << ", " << type->length << '>';
  } else if (type->isMatrix() && type->scalar == ScalarKind::Double) {
    out << "array<ulong" << unsigned{type->columns} << ", " << unsigned{type->rows} << '>';
  } else if (type->isNumeric()) {
    // Bools in threadgroup memory crash some compilers.
    const bool isWidened = packed && type->scalar == ScalarKind::Bool;
    out << (packed && type->isVector() ? "packed_" : "") << (isWidened ? "uint" : scalarName(type->scalar));
    if (type->isMatrix()) out << unsigned{type->rows} << 'x';
    if (!type->isScalar()) out << unsigned{type->columns};
  } else if (type->isStruct()) {
    out << type->record->name;
  } else if (type->is(ObjectKind::BufferPointer)) {
    out << "ulong";
  } else if (type->is(ObjectKind::RayQuery)) {
    helpers_.add("RayQuery");
    out << "RayQuery";
  } else {
    require(type->isVoid(), "a type has no spelling in Metal");
    out << "void";
  }
}

void Printer::writeTextureType(const ir::Variable& texture) {
  const ir::Type* type = texture.type->withoutArrays();
  const ir::Object& object = type->object;
  out << (object.depth ? "depth" : "texture") << dimensionName(dimensionOf(object))
      << (object.multisampled ? "_ms" : "") << (object.arrayed ? "_array<" : "<") << scalarName(ir::texelKind(type));
  if (object.writable()) {
    // Many pixel formats can be read or written, but not both.
    const TextureUse use = program_.textureUses.lookup(&texture);
    const bool isCoherent = texture.annotations->globallyCoherent;
    out << ", access::" << (isCoherent || (use.read && use.written) ? "read_write" : use.written ? "write" : "read");
    if (isCoherent) out << ", memory_coherence_device";
  }
  out << '>';
}

llvm::StringRef Printer::addressSpaceOf(const ir::Variable& buffer) {
  const ir::Type* type = buffer.type->withoutArrays();
  if (type->is(ObjectKind::ConstantBuffer) || buffer.binding->role == ir::ResourceRole::BufferSizes) return "constant";
  if (!type->object.writable()) return "const device";
  return buffer.annotations->globallyCoherent ? "coherent(device) device" : "device";
}

void Printer::writeBufferContents(const ir::Variable& buffer) {
  const ir::Type* type = buffer.type->withoutArrays();
  const bool isRaw = type->is(ObjectKind::ByteAddressBuffer);
  writeStoredType(isRaw ? ir::uintType() : type->element, buffer.binding->rule == ir::LayoutRule::Scalar);
}

/// Of one element, if the resource is an array. `indirection` is how a constant or texture buffer is reached.
void Printer::writeResourceType(const ir::Variable& resource, char indirection) {
  const ir::Type* type = resource.type->withoutArrays();
  if (type->is(ObjectKind::Texture)) return writeTextureType(resource);
  if (isSampler(type) || type->is(ObjectKind::AccelerationStructure)) {
    out << (isSampler(type) ? "sampler" : "raytracing::instance_acceleration_structure");
    return;
  }

  out << addressSpaceOf(resource) << ' ';
  writeBufferContents(resource);
  out << (isBlock(type) ? indirection : '*');
}

/// As the application binds it.
void Printer::writeBoundType(const ir::Variable& resource) {
  if (isDescriptorTable(resource.type)) {
    helpers_.add("Descriptor");
    out << "const device Descriptor<";
    writeResourceType(resource, '*');
    out << ">*";
  } else if (resource.type->isArray()) {
    out << "array<";
    writeResourceType(resource, '*');
    out << ", " << resource.type->length << '>';
  } else {
    writeResourceType(resource, '&');
  }
}

/// As the shader uses it.
void Printer::writeResourceVariableType(const ir::Variable& resource) {
  if (!program_.checkedBuffers.contains(&resource)) return writeBoundType(resource);
  const bool isArray = resource.type->isArray(), isWritable = resource.type->withoutArrays()->object.writable();
  const bool isCoherent = isWritable && resource.annotations->globallyCoherent;
  helpers_.add("StructuredBuffer");
  if (isArray) {
    writeLibraryName("BufferArray");
    out << '<';
  }
  writeLibraryName(isWritable && !isCoherent ? "RWStructuredBuffer" : "StructuredBuffer");
  out << '<';
  writeBufferContents(resource);
  if (isCoherent) {
    out << ", ";
    writeResourceType(resource, '*');
  }
  out << (isArray ? ">>" : ">");
}

void Printer::writeStruct(const ir::Struct& record) {
  const StageStruct* stage = program_.stageStructOf(&record);
  out.blankLine();
  writeComment(*record.annotations);
  markLine(record.range);
  out << "struct " << record.name;
  out.openBlock();
  for (const auto [index, field] : llvm::enumerate(record.fields)) {
    if (stage != nullptr) {
      writeStageMember(field, stage->members[index]);
      continue;
    }
    writeCommented(*field.annotations, [&, &field = field] {
      writeStoredType(field.type, field.packed);
      out << ' ' << field.name << ';';
    });
  }
  out.closeBlock();
  writeLine(";");
}

void Printer::writeStageMember(const ir::Field& field, const StageStruct::Member& member) {
  if (const ir::Struct* point = field.type->withoutArrays()->record)
    return writeLine("patch_control_point<" + point->name + "> " + field.name + ";");
  if (!member.interpolant.empty()) out << "interpolant<";
  writeType(field.type->withoutArrays());
  if (!member.interpolant.empty()) out << ", interpolation::" << member.interpolant << '>';
  out << ' ' << field.name << " [[" << member.attributes << "]]";
  if (member.isClipDistances) out << " [" << field.type->length << ']';
  writeLine(";");
}

void Printer::writeConstant(const ir::Variable& constant) {
  const ir::Variable* function = program_.functionConstants.lookup(&constant);
  if (function != nullptr) {
    out << "constant ";
    writeType(constant.type);
    writeLine(" " + function->name + " [[function_constant(" + llvm::Twine(*constant.annotations->constantId) + ")]];");
  }
  const bool isOpaque = &constant == program_.opaqueZero;
  if (isOpaque) writeLine("// Keeps Apple's compiler from optimisations that it gets wrong.");
  writeCommented(*constant.annotations, [&] {
    out << (isOpaque ? "volatile constexpr constant " : "constant ");
    writeType(constant.type);
    out << ' ' << constant.name << " = ";
    if (function != nullptr)
      out << "is_function_constant_defined(" << function->name << ") ? " << function->name << " : ";
    initialiser_ = constant.initialiser;
    writeArgument(*constant.initialiser);
    out << ';';
  });
}

void Printer::writeVariableType(const ir::Variable& variable) {
  writeStoredType(variable.type, program_.packedVariables.contains(&variable));
}

void Printer::writeLocal(const ir::Variable& variable) {
  // Ray queries cannot be copied, so they cannot be in an `array`.
  const bool isQueries = variable.type->isArray() && variable.type->element->isHandle();
  if (variable.isConst && variable.initialiser != nullptr && variable.storage == Storage::Local) out << "const ";
  isQueries ? writeType(variable.type->element) : writeVariableType(variable);
  out << ' ' << variable.name;
  initialiser_ = variable.initialiser;
  if (isQueries) out << '[' << variable.type->length << ']';
}

/// A parameter of the source's, or a global that is passed down from the entry point.
void Printer::writeParameter(const ir::Variable& parameter) {
  const ir::Type* type = parameter.type;
  if (parameter.storage == Storage::Resource) {
    const bool isDirectArray = type->isArray() && !isDescriptorTable(type);
    out << (isDirectArray ? "thread const " : "");
    writeResourceVariableType(parameter);
    out << (isDirectArray ? "& " : " ") << parameter.name;
    return;
  }
  if (type->isArray() && type->element->isHandle()) {
    out << "thread ";
    writeType(type->element);
    out << " (&" << parameter.name << ")[" << type->length << ']';
    return;
  }
  llvm::StringRef space;
  if (parameter.storage == Storage::Static || parameter.direction != ir::Direction::In) space = "thread ";
  if (parameter.storage == Storage::Groupshared) space = "threadgroup ";
  if (parameter.storage == Storage::TaskPayload)
    space = program_.entry.stage == Stage::Mesh ? "const object_data " : "object_data ";
  out << space;
  writeVariableType(parameter);
  out << (space.empty() ? " " : "& ") << parameter.name;
}

void Printer::writeBundleStruct() {
  out.blankLine();
  out << "struct ShaderGlobals";
  out.openBlock();
  for (const ir::Variable* global : program_.passedGlobals.bundle) {
    writeParameter(*global);
    writeLine(";");
  }
  out.closeBlock();
  writeLine(";");
}

void Printer::writeFunction(const ir::Function& function) {
  constexpr size_t kMostOnOneLine = 4;
  const std::vector<ir::Variable*>& own = function.parameters;
  const lower::GatheredGlobals::OfFunction& passed = program_.passedGlobals.functions[function.id];
  const size_t count = own.size() + (passed.takesBundle ? 1 : passed.globals.size());
  out.blankLine();
  writeComment(*function.annotations);
  markLine(function.range);
  out << "static ";
  writeType(function.result);
  out << ' ' << function.name;
  const auto writeOne = [&](size_t i) {
    if (i >= own.size() && passed.takesBundle)
      out << "thread ShaderGlobals& shaderGlobals";
    else
      writeParameter(i < own.size() ? *own[i] : *passed.globals[i - own.size()]);
  };
  writeParameters(count, writeOne, count > kMostOnOneLine);
  out.openBlock();
  if (passed.takesBundle) {
    for (const ir::Variable* global : passed.globals) {
      writeParameter(*global);
      writeLine(" = shaderGlobals." + global->name + ";");
    }
  }
  writeBody(function);
  // In C++, reaching the end would let the compiler assume that it never happens.
  if (!function.result->isVoid() && ir::fallsThrough(function.body)) writeLine("return {};");
  out.closeBlock();
  out.endLine();
}

}  // namespace hlsl2x::msl
