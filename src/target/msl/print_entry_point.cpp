#include <llvm/ADT/STLExtras.h>

#include "target/msl/printer.h"

namespace hlsl2x::msl {
namespace {

using ir::Storage;

llvm::StringRef qualifierOf(Stage stage) {
  switch (stage) {
    case Stage::Vertex:
    case Stage::Domain: return "vertex";
    case Stage::Pixel: return "fragment";
    case Stage::Mesh: return "[[mesh]]";
    case Stage::Amplification: return "[[object]]";
    default: return "kernel";
  }
}

uint32_t threadCount(const ir::EntryPoint& entry) {
  return entry.threadGroupSize[0] * entry.threadGroupSize[1] * entry.threadGroupSize[2];
}

}  // namespace

void Printer::writeLine(const llvm::Twine& text) {
  llvm::SmallString<128> buffer;
  out << text.toStringRef(buffer);
  out.endLine();
}

void Printer::writeEntryPoint() {
  const ir::EntryPoint& entry = program_.entry;
  for (const auto& [index, buffer] : program_.argumentBuffers)
    if (buffer.typeName != nullptr) writeArgumentBufferStruct(buffer);
  if (entry.stage == Stage::Mesh) writeMeshType();

  out.blankLine();
  writeComment(*entry.function->annotations);
  if (entry.stage == Stage::Hull) {
    writeLine("// In the render pipeline's descriptor, set:");
    for (const auto& [property, value] : tessellatorSettings(entry)) writeLine("//     " + property + " = " + value);
  }
  if (entry.stage == Stage::Domain) {
    out << "[[patch(" << (entry.inputPrimitive == ir::Primitive::Quad ? "quad" : "triangle");
    if (entry.inputControlPoints != 0) out << ", " << entry.inputControlPoints;
    writeLine(")]]");
  }
  if (program_.hasThreadgroups()) {
    const auto [x, y, z] = entry.threadGroupSize;
    writeLine("// Dispatch with threadgroups of " + llvm::Twine(x) + " x " + llvm::Twine(y) + " x " + llvm::Twine(z) +
              ".");
    writeLine("[[max_total_threads_per_threadgroup(" + llvm::Twine(threadCount(entry)) + ")]]");
  }
  if (entry.earlyDepthStencil) writeLine("[[early_fragment_tests]]");
  markLine(entry.function->range);
  writeEntrySignature();
  out.openBlock();
  writeEntryLocals();
  if (!program_.passedGlobals.bundle.empty()) writeBundle();
  if (entry.stage == Stage::Mesh) {
    writeLine(program_.meshCounts->name + " = uint2(0u);");
    writeLine("threadgroup_barrier(mem_flags::mem_threadgroup);");
  }
  writeBody(*entry.function);
  if (entry.stage == Stage::Mesh) {
    writeMeshEpilogue();
  } else if (entry.stage == Stage::Amplification) {
    writeLine("meshGrid.set_threadgroups_per_grid(" + program_.meshCounts->name + ");");
  } else if (const ir::Variable* output = program_.output.variable) {
    writeClipDistanceCopies(output->name);
    writeLine("return " + output->name + ";");
  }
  out.closeBlock();
  out.endLine();
}

void Printer::writeResourceAttributes(const ir::Variable& resource, llvm::StringRef table, uint32_t index) {
  const bool isOrdered = resource.type->withoutArrays()->object.access == ir::Access::RasterizerOrdered;
  const llvm::StringRef apiName = resource.binding->apiName;
  out << ' ' << (apiName.empty() ? resource.name : apiName) << " [[" << table << '(' << index << ')'
      << (isOrdered && program_.entry.stage == Stage::Pixel ? ", raster_order_group(0)]]" : "]]");
}

void Printer::writeArgumentBufferStruct(const ArgumentBuffer& buffer) {
  out.blankLine();
  out << "struct " << buffer.typeName->name;
  out.openBlock();
  for (const ir::Variable* member : buffer.members) {
    if (isBlock(member->type))
      writeResourceType(*member, '*');
    else
      writeBoundType(*member);
    writeResourceAttributes(*member, "id", member->binding->slot.binding);
    writeLine(";");
  }
  out.closeBlock();
  writeLine(";");
}

void Printer::writeEntrySignature() {
  const ir::EntryPoint& entry = program_.entry;
  std::vector<std::function<void()>> parameters;
  const auto addText = [&](const llvm::Twine& text) {
    parameters.emplace_back([this, text = text.str()] { out << text; });
  };
  const auto addVariable = [&](const ir::Variable* variable, llvm::StringRef attribute) {
    parameters.emplace_back([=, this] {
      writeParameter(*variable);
      out << " [[" << attribute << "]]";
    });
  };
  const auto addResource = [&](const ir::Variable* resource, llvm::StringRef table, uint32_t index) {
    parameters.emplace_back([=, this] {
      writeBoundType(*resource);
      writeResourceAttributes(*resource, table, index);
    });
  };

  if (const ir::Variable* input = program_.input.variable)
    addText(input->type->record->name + " " + input->name + " [[stage_in]]");
  if (entry.stage == Stage::Mesh) addText("MeshOutput meshOutput");
  if (entry.stage == Stage::Amplification) addText("mesh_grid_properties meshGrid");
  for (const ir::Variable* global : context.module.globals)
    if (global->storage == Storage::TaskPayload) addVariable(global, "payload");
  for (const auto& [builtin, attribute] : program_.builtins) addVariable(builtin, attribute);
  for (const ir::Variable* resource : program_.bound) {
    const llvm::StringRef table = kTableNames[tableOf(resource->type)];
    if (!resource->binding->inArgumentBuffer) addResource(resource, table, resource->binding->slot.binding);
  }
  for (const auto& [index, buffer] : program_.argumentBuffers) {
    if (buffer.name == nullptr) {
      addResource(buffer.members.front(), "buffer", index);
      continue;
    }
    const std::string type = buffer.typeName ? "constant " + buffer.typeName->name.str() + "& " : "const device void* ";
    addText(type + buffer.name->name + " [[buffer(" + llvm::Twine(index) + ")]]");
  }

  const ir::Struct* result = entry.stage == Stage::Mesh ? nullptr : program_.output.record;
  out << qualifierOf(entry.stage) << ' ' << (result != nullptr ? result->name : "void") << ' ' << entry.function->name;
  writeParameters(parameters.size(), [&](size_t i) { parameters[i](); }, parameters.size() > 1);
}

/// For a resource that the shader does not use just as it is bound.
void Printer::writeResourceLocal(const ir::Variable& resource) {
  const ArgumentBuffer* holder = program_.holderOf(resource);
  const ir::Variable* sizes = program_.checkedBuffers.lookup(&resource).sizes;
  if (holder == nullptr && sizes == nullptr) return;
  const bool isView = holder != nullptr && holder->typeName == nullptr;
  if (isView && sizes == nullptr)
    out << "auto";
  else
    writeResourceVariableType(resource);
  out << ' ' << resource.name << (sizes != nullptr ? " = {" : " = ");
  if (isView) {
    out << "static_cast<";
    writeBoundType(resource);
    out << ">(" << holder->name->name << ')';
    if (const uint32_t first = resource.binding->slot.binding) out << " + " << first;
  } else if (holder != nullptr) {
    out << (isBlock(resource.type) ? "*" : "") << holder->name->name << '.' << resource.name;
  } else {
    out << resource.binding->apiName;
  }
  if (sizes != nullptr)
    out << (resource.type->isArray() ? ", &" : ", ") << sizes->name << '[' << *resource.binding->sizeIndex << "]}";
  writeLine(";");
}

void Printer::writeEntryLocals() {
  // A checked buffer is made from its size.
  for (const bool isSizes : {true, false})
    for (const ir::Variable* resource : program_.bound)
      if ((resource->binding->role == ir::ResourceRole::BufferSizes) == isSizes) writeResourceLocal(*resource);
  for (const ir::Variable* global : context.module.globals) {
    const bool isStatic = global->storage == Storage::Static && !global->isConst && global != program_.input.variable;
    if (!isStatic && global->storage != Storage::Groupshared) continue;
    writeCommented(*global->annotations, [&] {
      out << (isStatic ? "" : "threadgroup ");
      writeLocal(*global);
      if (isStatic && !global->type->withoutArrays()->isHandle()) out << (global->initialiser ? " = " : " = {}");
      if (isStatic && global->initialiser != nullptr) writeArgument(*global->initialiser);
      out << ';';
    });
  }
}

void Printer::writeBundle() {
  constexpr size_t kNamesOnLine = 6;
  out << "ShaderGlobals shaderGlobals = {";
  for (const auto [index, global] : llvm::enumerate(program_.passedGlobals.bundle)) {
    if (index != 0) out << ", ";
    if (index % kNamesOnLine == 0) out.continueLine();
    out << global->name;
  }
  writeLine("};");
}

void Printer::writeClipDistanceCopies(const llvm::Twine& vertex) {
  llvm::StringRef distances;
  for (const auto [field, member] : llvm::zip(program_.output.record->fields, program_.output.members)) {
    if (member.isClipDistances) distances = field.name;
    if (const std::optional<unsigned> index = member.copiedClipDistance)
      writeLine(vertex + "." + field.name + " = " + vertex + "." + distances + "[" + llvm::Twine(*index) + "];");
  }
}

void Printer::writeMeshType() {
  const ir::EntryPoint& entry = program_.entry;
  const ir::Struct* primitive = program_.primitive.record;
  out.blankLine();
  out << "using MeshOutput = mesh<" << program_.output.record->name << ", " << (primitive ? primitive->name : "void")
      << ", " << std::max(1U, entry.maxVertices) << ", " << std::max(1U, entry.maxPrimitives) << ", topology::";
  writeLine(entry.outputPrimitive == ir::Primitive::Line    ? "line>;"
            : entry.outputPrimitive == ir::Primitive::Point ? "point>;"
                                                            : "triangle>;");
}

/// HLSL writes a vertex member by member and Metal all at once, so the outputs are copied from threadgroup memory.
void Printer::writeMeshEpilogue() {
  const llvm::StringRef counts = program_.meshCounts->name;
  const llvm::StringRef thread = program_.builtin("thread_index_in_threadgroup", "", ir::uintType())->name;
  const llvm::StringRef i = "meshElement";
  const auto openLoop = [&](char count) {
    out << "for (uint " << i << " = " << thread << "; " << i << " < " << counts << '.' << count << "; " << i
        << " += " << threadCount(program_.entry) << "u)";
    out.openBlock();
  };
  const auto closeLoop = [&] {
    out.closeBlock();
    out.endLine();
  };

  out.blankLine();
  writeLine("threadgroup_barrier(mem_flags::mem_threadgroup);");
  writeLine("if (" + thread + " == 0u) meshOutput.set_primitive_count(" + counts + ".y);");
  openLoop('x');
  const std::string vertex = (program_.output.variable->name + "[" + i + "]").str();
  writeClipDistanceCopies(vertex);
  writeLine("meshOutput.set_vertex(" + i + ", " + vertex + ");");
  closeLoop();

  openLoop('y');
  if (const ir::Variable* primitives = program_.primitive.variable)
    writeLine("meshOutput.set_primitive(" + i + ", " + primitives->name + "[" + i + "]);");
  const unsigned corners = program_.meshIndices ? program_.meshIndices->type->element->columns : 0;
  for (unsigned corner = 0; corner < corners; ++corner) {
    out << "meshOutput.set_index(" << i << " * " << corners << "u + " << corner << "u, uchar("
        << program_.meshIndices->name << '[' << i << ']';
    if (corners > 1) out << '.' << "xyz"[corner];
    writeLine("));");
  }
  closeLoop();
}

}  // namespace hlsl2x::msl
