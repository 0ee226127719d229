#include "dxcompiler/listing/print_module.h"

#include <llvm/ADT/STLExtras.h>

#include "dxcompiler/listing/print_function.h"

namespace hlsl2x::dxcompiler {
namespace {

/// The positions of the fields in the records of globals.
enum VariableField : uint8_t { kTraits = 1, kInitialiser, kVariableLinkage, kAlignment, kUnnamedAddress = 8 };
enum FunctionField : uint8_t { kIsDeclaration = 2, kFunctionLinkage, kAttributes };

/// Nothing for external linkage.
const char* linkageName(uint64_t code) {
  switch (code) {
    case 2: return "appending ";
    case 3: return "internal ";
    case 9: return "private ";
    case 19: return "linkonce_odr ";
    default: return "";
  }
}

void printStructs(Printer& out) {
  for (const Type& type : out.module.types) {
    if (type.name.empty()) continue;
    out << type << " = type ";
    if (type.isStruct()) out.fields(type);
    out << (type.isStruct() ? "\n" : "opaque\n");
  }
  out << "\n";
}

void printVariables(Printer& out) {
  const size_t start = out.text.size();
  for (const Value& value : out.module.values) {
    if (value.kind != Value::Kind::Variable) continue;
    const Record& record = *value.record;
    out << value.name << " = " << (record[kInitialiser] == 0 ? "external " : linkageName(record[kVariableLinkage]));
    if (record.orZero(kUnnamedAddress) != 0) out << "unnamed_addr ";
    if (value.type->count != 0) out << "addrspace(" << value.type->count << ") ";
    out << ((record[kTraits] & 1) != 0 ? "constant " : "global ") << value.type->element();
    if (record[kInitialiser] != 0) out << " " << Printer::Plain{record[kInitialiser] - 1};
    out.alignment(record[kAlignment]);
    out << "\n";
  }
  if (out.text.size() != start) out << "\n";
}

/// Bodies come in the order of the functions that have them.
void printFunctions(const Printers& printers) {
  Printer& out = printers.out;
  std::vector<const Block*> bodies;
  for (const Block& block : out.module.root.blocks)
    if (block.id == bitc::FUNCTION_BLOCK_ID) bodies.push_back(&block);
  size_t nextBody = 0;
  for (size_t id = 0; id < out.module.values.size(); ++id) {
    const Value& value = out.module.values[id];
    if (value.kind != Value::Kind::Function) continue;
    const Record& record = *value.record;
    const Type& signature = value.type->element();
    const Block* body = record[kIsDeclaration] != 0 ? nullptr : itemAt(bodies, nextBody++);
    out << (body ? "define " : "declare ") << linkageName(record[kFunctionLinkage]) << signature.element() << " "
        << value.name;
    printFunction(printers, signature, record[kAttributes], body);
  }
}

}  // namespace

std::string printModule(llvm::StringRef bitcode) {
  Module module(bitcode, Bodies::Read);
  Printer out(module, bitcode.size());
  MetadataPrinter metadata(out);
  AttributePrinter attributes(out);
  out << "target datalayout = " << quoted(module.dataLayout) << "\ntarget triple = " << quoted(module.triple) << "\n\n";
  printStructs(out);
  printVariables(out);
  printFunctions({out, metadata, attributes});
  attributes.printSets();
  metadata.printAll();
  return std::move(out.text);
}

}  // namespace hlsl2x::dxcompiler
