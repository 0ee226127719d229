#include <llvm/ADT/StringExtras.h>

#include "ir/walk.h"
#include "lower/finish/assign_names.h"
#include "target/msl/passes.h"
#include "target/msl/reserved_words.h"

namespace hlsl2x::msl {
namespace {

void nameEntryPoint(lower::Context& context, const ir::EntryPoint& entry) {
  const std::string& chosen = context.options.vulkan.entryPointName;
  std::string name = chosen.empty() ? entry.name.substr(entry.name.rfind(':') + 1).str() : chosen;
  // Engines look for `main0`, which is SPIRV-Cross's name.
  if (isReserved(name) || isLibraryName(name)) name += '0';
  for (ir::Function* function : context.module.functions)
    if (function->name == entry.name) function->name = context.module.arena.save(entry.name + "_body");
  entry.function->name = context.module.arena.save(name);
}

/// `cbuffer Camera` gives `constant Camera& camera`.
void nameBlock(Arena& arena, ir::Variable& block) {
  const ir::Type* contents = block.type->element;
  if (!block.type->isObject() || contents == nullptr || !contents->isStruct()) return;
  if (block.binding->role == ir::ResourceRole::Globals) {
    block.name = "globals";
    contents->record->name = "Globals";
  } else if (block.binding->role == ir::ResourceRole::Block) {
    const llvm::StringRef name = block.name;
    const size_t capitals = std::min(name.size(), name.find_if_not(llvm::isUpper));
    const size_t lowered =
        capitals > 1 && capitals < name.size() && llvm::isLower(name[capitals]) ? capitals - 1 : capitals;
    block.name = arena.save(name.take_front(lowered).lower() + name.drop_front(lowered));
    contents->record->name = arena.save(name.take_front().upper() + name.drop_front());
  }
}

/// Adds a variable for each name that the printer needs and the tree has no use for, so that it is made unique too.
void addPrintedNames(Program& program) {
  ir::Module& module = program.context.module;
  const auto add = [&](const llvm::Twine& name) {
    ir::Variable* variable = module.addVariable(module.arena.save(name), ir::uintType(), ir::Storage::Static);
    variable->isConst = true;
    return variable;
  };
  for (size_t i = 0, count = module.globals.size(); i < count; ++i) {
    const ir::Variable* global = module.globals[i];
    if (global->storage == ir::Storage::SpecConstant)
      program.functionConstants[global] = add(global->name + "_override");
  }
  for (ir::Variable* resource : program.bound) {
    const ir::Binding& binding = *resource->binding;
    if (binding.inArgumentBuffer) program.argumentBuffers[binding.slot.set].members.push_back(resource);
  }
  for (auto& [index, buffer] : program.argumentBuffers) {
    const ir::Variable& first = *buffer.members.front();
    if (index == program.overflowBuffer) {
      buffer.name = add("moreResources");
      buffer.typeName = add("MoreResources");
    } else if (!isDescriptorTable(first.type)) {
      buffer.name = add("space" + llvm::Twine(first.binding->space));
      buffer.typeName = add("Space" + llvm::Twine(first.binding->space));
    } else if (buffer.members.size() > 1) {
      const bool isHeap = first.binding->role == ir::ResourceRole::Heap;
      buffer.name = isHeap ? add(isSampler(first.type) ? "samplerHeap" : "resourceHeap") : add(first.name + "_table");
    }
  }
  for (const ir::Variable* resource : program.bound) {
    const auto checked = program.checkedBuffers.find(resource);
    if (checked != program.checkedBuffers.end() && program.holderOf(*resource) == nullptr)
      checked->second.pointer = add(resource->name + "_data");
  }
}

}  // namespace

void nameDeclarations(lower::Context& context, Program& program) {
  ir::Module& module = context.module;
  nameEntryPoint(context, program.entry);
  for (ir::Variable* resource : program.bound) nameBlock(module.arena, *resource);

  // At program scope, a name of the library's would be ambiguous.
  const auto avoidLibrary = [&](llvm::StringRef& name) {
    if (isLibraryName(name)) name = module.arena.save(name + "_");
  };
  for (ir::Function* function : module.functions) avoidLibrary(function->name);
  program.structs = ir::usedStructs(module);
  for (ir::Struct* record : program.structs) avoidLibrary(record->name);
  for (ir::Variable* global : module.globals)
    if (isProgramConstant(*global)) avoidLibrary(global->name);
  addPrintedNames(program);
  lower::assignNames(context, isReserved, /*blockMembersAreGlobal=*/false);
  for (const ir::Variable* resource : program.bound)
    if (const ir::Variable* pointer = program.checkedBuffers.lookup(resource).pointer)
      resource->binding->apiName = pointer->name;
}

}  // namespace hlsl2x::msl
