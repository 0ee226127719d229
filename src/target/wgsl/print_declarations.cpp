#include <llvm/ADT/StringExtras.h>

#include "ir/queries.h"
#include "ir/walk.h"
#include "support/platform/stack.h"
#include "target/wgsl/printer.h"
#include "target/wgsl/spellings.h"

namespace hlsl2x::wgsl {
namespace {

using namespace ir;

/// `f` for `f32`.
char letterOf(ScalarKind kind) { return bitWidth(kind) == 16 ? 'h' : isFloat(kind) ? 'f' : isSigned(kind) ? 'i' : 'u'; }

bool isWrittenAsZero(const Expr* value) { return value->is(ExprKind::Zero) || literalValue(value) == Scalar{0}; }

}  // namespace

std::string Printer::print() {
  for (const Struct* record : usedStructs(context.module))
    if (!program_.builtInStructs.contains(record)) writeStruct(*record);
  for (const Variable* global : context.module.globals)
    if (global->binding) writeCommented(*global->annotations, [&] { writeResource(*global); });
  out.blankLine();
  for (const Variable* global : context.module.globals)
    if (!global->binding) writeCommented(*global->annotations, [&] { writeGlobal(*global); });
  for (const Function* function : context.module.functions) writeFunction(*function);

  target::TextBuffer declarations = std::exchange(out, {});
  if (!program_.extensions.empty()) {
    out << "enable " << llvm::join(program_.extensions, ", ") << ';';
    out.endLine();
  }
  // As in Direct3D, these may stand in any control flow.
  for (const llvm::StringRef rule :
       {takesDerivatives_ ? "derivative" : "", program_.extensions.contains("subgroups") ? "subgroup" : ""}) {
    if (rule.empty()) continue;
    out << "diagnostic(off, " << rule << "_uniformity);";
    out.endLine();
  }
  out.append(std::move(declarations));
  return takeText();
}

void Printer::writeType(const Type* type) { writeStoredType(type, false); }

/// A member of a type that WGSL lacks, which nothing touches, gets one of the same size and alignment.
void Printer::writeNumericType(const Type* type) {
  const unsigned bits = bitWidth(type->scalar);
  if (bits == 16) program_.extensions.insert("f16");
  if (bits == 64)
    out << "vec" << type->columns * 2 << 'u';
  else if (type->isMatrix())
    out << "mat" << type->rows << 'x' << type->columns << letterOf(type->scalar);
  else if (type->scalar == ScalarKind::Bool)
    out << (type->isScalar() ? "bool" : "vec" + std::to_string(type->columns) + "<bool>");
  else if (type->isVector())
    out << "vec" << type->columns << letterOf(type->scalar);
  else
    out << (bits == 16 ? 'f' : letterOf(type->scalar)) << bits;
}

void Printer::writeStoredType(const Type* type, bool isAtomic, bool isElement) {
  HLSL2X_ENSURE_STACK(writeStoredType(type, isAtomic, isElement));
  if (type->isStruct()) {
    out << type->record->name;
  } else if (!type->isNumeric()) {
    out << "array<";
    writeStoredType(partType(type), isAtomic, true);
    out << (type->length == 0 ? "" : ", " + std::to_string(type->length)) << '>';
  } else if (!isAtomic) {
    writeNumericType(type);
  } else {
    const char* scalar = type->scalar == ScalarKind::Int ? "atomic<i32>" : "atomic<u32>";
    // In an array, a vector of three takes the room of four.
    const unsigned length = isElement && type->columns == 3 ? 4 : type->columns;
    out << (type->isScalar() ? scalar : "array<" + (scalar + (", " + std::to_string(length) + ">")));
  }
}

void Printer::writeTextureType(const Variable& texture) {
  const Object& object = texture.type->object;
  out << "texture_"
      << (object.writable()     ? "storage_"
          : object.depth        ? "depth_"
          : object.multisampled ? "multisampled_"
                                : "");
  out << dimensionOf(object) << (object.arrayed ? "_array" : "");
  if (object.writable()) {
    const ResourceUse use = program_.uses.lookup(&texture);
    const char* access = use.isReadOnly(program_.entry.stage) ? "read" : use.read ? "read_write" : "write";
    out << '<' << use.format << ", " << access << '>';
  } else if (!object.depth) {
    out << '<' << letterOf(texelKind(texture.type)) << "32>";
  }
}

void Printer::writeStruct(const Struct& record) {
  out.blankLine();
  writeComment(*record.annotations);
  out << "struct " << record.name;
  out.openBlock();
  for (const Field& field : record.fields)
    writeCommented(*field.annotations, [&] {
      const bool isAtomic = program_.atomicFields.contains(&field);
      // The array that stands for an atomic vector must lie where the vector would.
      if (const Type* leaf = field.type->withoutArrays(); isAtomic && leaf->isVector())
        out << "@align(" << (leaf->columns == 2 ? 8 : 16) << ") ";
      out << program_.attributes.lookup(&field) << field.name << ": ";
      writeStoredType(field.type, isAtomic);
      out << ',';
    });
  if (record.fields.empty()) {
    out << "unused: u32,";
    out.endLine();
  }
  out.closeBlock();
  out.endLine();
  out.blankLine();
}

void Printer::writeResource(const Variable& resource) {
  const Type* type = resource.type;
  const DescriptorSlot slot = resource.binding->slot;
  const bool isBlock = type->is(ObjectKind::ConstantBuffer) || type->is(ObjectKind::TextureBuffer);
  const bool isBuffer = isBlock || type->is(ObjectKind::StructuredBuffer) || type->is(ObjectKind::ByteAddressBuffer);
  out << "@group(" << slot.set << ") @binding(" << slot.binding << ") var";
  if (isBuffer)
    out << (type->is(ObjectKind::ConstantBuffer) ? "<uniform>"
            : type->object.writable()            ? "<storage, read_write>"
                                                 : "<storage, read>");
  out << ' ' << resource.name << ": ";
  if (isBuffer)
    writeStoredType(isBlock ? type->element : type, program_.atomicVariables.contains(&resource));
  else if (type->is(ObjectKind::Texture))
    writeTextureType(resource);
  else
    out << (type->is(ObjectKind::Sampler) ? "sampler" : "sampler_comparison");
  out << ';';
}

void Printer::writeGlobal(const Variable& global) {
  const bool isOverride = global.storage == Storage::SpecConstant;
  if (isOverride && global.annotations->constantId) out << "@id(" << *global.annotations->constantId << ") ";
  const bool isPrivate = global.storage == Storage::Static && !global.isConst;
  out << (isOverride                          ? "override "
          : isPrivate                         ? "var<private> "
          : global.storage == Storage::Static ? "const "
                                              : "var<workgroup> ");
  out << global.name << ": ";
  writeStoredType(global.type, program_.atomicVariables.contains(&global));
  if (global.initialiser && global.storage != Storage::Groupshared &&
      !(isPrivate && isWrittenAsZero(global.initialiser))) {
    out << " = ";
    writeArgument(*global.initialiser);
  }
  out << ';';
}

void Printer::writeStage() {
  const EntryPoint& entry = program_.entry;
  out << (entry.stage == Stage::Vertex ? "@vertex" : entry.stage == Stage::Pixel ? "@fragment" : "@compute");
  if (const auto [x, y, z] = program_.workgroupSize; entry.stage == Stage::Compute)
    out << " @workgroup_size(" << x << ", " << y << ", " << z << ')';
  if (program_.subgroupSize != 0) out << " @subgroup_size(" << program_.subgroupSize << ')';
  out.endLine();
}

void Printer::writeFunction(const Function& function) {
  const bool isEntry = &function == program_.entry.function;
  out.blankLine();
  writeComment(*function.annotations);
  markLine(function.range);
  if (isEntry) writeStage();
  out << "fn " << function.name;
  const auto writeParameter = [&](size_t index) {
    const Variable& parameter = *function.parameters[index];
    const bool isPointer = parameter.direction != Direction::In;
    out << program_.attributes.lookup(&parameter) << parameter.name << (isPointer ? ": ptr<function, " : ": ");
    writeType(parameter.type);
    if (isPointer) out << '>';
  };
  writeParameters(function.parameters.size(), writeParameter, isEntry && function.parameters.size() > 1);
  if (!function.result->isVoid()) {
    out << " -> ";
    writeType(function.result);
  }
  out.openBlock();
  writeBody(function);
  out.closeBlock();
  out.endLine();
}

void Printer::writeLocal(const Variable& variable) {
  out << (variable.isConst ? "let " : "var ") << variable.name;
  if (variable.initialiser) return;
  out << ": ";
  writeType(variable.type);
}

/// WGSL has no such directive.
void Printer::writeLineDirective(unsigned line, llvm::StringRef file) {
  out.comment("line " + std::to_string(line) + " of " + file.str());
}

}  // namespace hlsl2x::wgsl
