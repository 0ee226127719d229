#include "target/dxil/debug_records.h"

#include <concepts>
#include <tuple>

#include <llvm/ADT/DenseSet.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Bitcode/LLVMBitCodes.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "target/dxil/bitcode_tables.h"
#include "target/dxil/debug_types.h"
#include "target/dxil/metadata_builder.h"

namespace hlsl2x::dxil {
namespace {

namespace bitc = llvm::bitc;
using llvm::dyn_cast;
using Field = NodeRecord::Field;

constexpr uint64_t kAutoVariableTag = 0x100, kArgumentVariableTag = 0x101;
constexpr uint64_t kFullDebug = 1, kLineTablesOnly = 2;
constexpr const llvm::Metadata* kNoRecord = nullptr;

Field fieldOf(const llvm::Metadata* item) { return {0, item}; }
Field fieldOf(Field field) { return field; }
template <typename Number>
  requires std::integral<Number> || std::is_enum_v<Number>
Field fieldOf(Number number) {
  return {static_cast<uint64_t>(number)};
}

/// Every record starts by saying whether its node is distinct.
template <typename... Fields>
NodeRecord recordWith(unsigned code, const llvm::MDNode& node, const Fields&... fields) {
  return {code, {fieldOf(node.isDistinct()), fieldOf(fields)...}};
}

NodeRecord expressionRecord(const llvm::DIExpression& expression) {
  const std::optional<llvm::DIExpression::FragmentInfo> piece = expression.getFragmentInfo();
  if (!piece) return recordWith(bitc::METADATA_EXPRESSION, expression);
  return recordWith(bitc::METADATA_EXPRESSION, expression, llvm::dwarf::DW_OP_bit_piece, piece->OffsetInBits,
                    piece->SizeInBits);
}

/// LLVM may restate a deleted value as arithmetic on others, which no debugger of DXIL follows.
bool hasValue(const llvm::DbgVariableRecord& record) {
  const llvm::DIExpression& expression = *record.getExpression();
  return llvm::isa<llvm::ValueAsMetadata>(record.getRawLocation()) && !record.isKillLocation() &&
         (expression.getNumElements() == 0 || expression.getElement(0) == llvm::dwarf::DW_OP_LLVM_fragment);
}

/// The first scalar's offset, and then each dimension's stride and count. Null if the scalars are neighbours.
const llvm::MDNode* layoutOf(const llvm::DbgVariableRecord& declare, llvm::Module& module) {
  const uint64_t start = startOf(*declare.getExpression());
  llvm::SmallVector<Dimension, 3> dimensions = dimensionsAt(declare.getVariable()->getType(), start);
  if (dimensions.empty() || declare.getFragmentSizeInBits() == dimensions.front().stride * dimensions.front().count)
    return nullptr;
  // An array that has been split by component holds only some of the scalars.
  if (const auto* array = llvm::dyn_cast<llvm::AllocaInst>(declare.getAddress());
      array && array->getAllocatedType()->isArrayTy()) {
    uint64_t scalars = 1;
    for (const Dimension& dimension : dimensions) scalars *= dimension.count;
    thinOut(dimensions, scalars / array->getAllocatedType()->getArrayNumElements());
  }
  MetadataBuilder build(module);
  MetadataBuilder::List layout = {build.i32(start)};
  for (const Dimension& dimension : dimensions)
    layout.append({build.i32(dimension.stride), build.i32(dimension.count)});
  return build.node(layout);
}

}  // namespace

DebugRecords::DebugRecords(llvm::Module& module) : module_(module) {
  llvm::DebugInfoFinder finder;
  finder.processModule(module);
  const llvm::SmallVector<llvm::Metadata*, 16> subprograms(finder.subprograms());
  subprograms_ = llvm::MDTuple::get(module.getContext(), subprograms);
  for (llvm::GlobalVariable& global : module.globals()) {
    llvm::SmallVector<llvm::DIGlobalVariableExpression*, 1> described;
    global.getDebugInfo(described);
    for (const llvm::DIGlobalVariableExpression* each : described)
      definitions_[each->getVariable()] = llvm::ConstantAsMetadata::get(&global);
  }
  for (llvm::Function& function : module) {
    if (!function.getSubprogram()) continue;
    definitions_[function.getSubprogram()] = llvm::ConstantAsMetadata::get(&function);
    findCalls(function);
  }
}

DebugRecords::~DebugRecords() {
  if (value_) value_->eraseFromParent();
  if (declare_) declare_->eraseFromParent();
}

llvm::Function* DebugRecords::declaration(bool isDeclare) {
  llvm::Function*& function = isDeclare ? declare_ : value_;
  if (function) return function;
  llvm::LLVMContext& context = module_.getContext();
  llvm::SmallVector<llvm::Type*, 4> parameters(3, llvm::Type::getMetadataTy(context));
  if (!isDeclare) parameters.insert(parameters.begin() + 1, llvm::Type::getInt64Ty(context));
  function = llvm::Function::Create(llvm::FunctionType::get(llvm::Type::getVoidTy(context), parameters, false),
                                    llvm::GlobalValue::ExternalLinkage,
                                    isDeclare ? "llvm.dbg.declare" : "llvm.dbg.value", module_);
  function->setAttributes({});
  function->setDoesNotAccessMemory();
  return function;
}

void DebugRecords::findCalls(const llvm::Function& function) {
  llvm::Type* i64 = llvm::Type::getInt64Ty(module_.getContext());
  // The type of each piece that has had a value. Only these need to be told when they have lost it.
  llvm::DenseMap<std::tuple<const llvm::MDNode*, const llvm::MDNode*, uint64_t>, llvm::Type*> shown;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    for (const llvm::DbgVariableRecord& record : llvm::filterDbgVars(instruction.getDbgRecordRange())) {
      DebugCall call{
          .variable = record.getVariable(), .piece = record.getExpression(), .location = record.getDebugLoc().get()};
      const std::tuple key(call.variable, call.location->getInlinedAt(), startOf(*record.getExpression()));
      if (hasValue(record)) {
        call.value = llvm::cast<llvm::ValueAsMetadata>(record.getRawLocation());
        if (!record.isDbgDeclare()) shown[key] = call.value->getType();
      } else if (llvm::Type* type = record.isDbgDeclare() ? nullptr : shown.lookup(key)) {
        call.value = llvm::ConstantAsMetadata::get(llvm::UndefValue::get(type));
      } else {
        continue;
      }
      call.callee = declaration(record.isDbgDeclare());
      if (record.isDbgDeclare())
        call.layout = layoutOf(record, module_);
      else
        call.offset = llvm::ConstantInt::get(i64, 0);
      calls_[&instruction].push_back(call);
    }
  }
}

llvm::ArrayRef<DebugCall> DebugRecords::callsBefore(const llvm::Instruction& instruction) const {
  const auto found = calls_.find(&instruction);
  if (found == calls_.end()) return {};
  return found->second;
}

NodeRecord DebugRecords::typeRecord(const llvm::DIType& type) const {
  if (const auto* basic = dyn_cast<llvm::DIBasicType>(&type))
    return recordWith(bitc::METADATA_BASIC_TYPE, type, type.getTag(), type.getRawName(), type.getSizeInBits(),
                      type.getSizeInBits(), basic->getEncoding());
  if (const auto* signature = dyn_cast<llvm::DISubroutineType>(&type))
    return recordWith(bitc::METADATA_SUBROUTINE_TYPE, type, type.getFlags(), signature->getRawTypeArray());
  const auto withBase = [&](unsigned code, const llvm::Metadata* base, const auto&... rest) {
    return recordWith(code, type, type.getTag(), type.getRawName(), type.getRawFile(), type.getLine(),
                      type.getRawScope(), base, type.getSizeInBits(), type.getAlignInBits(), type.getOffsetInBits(),
                      type.getFlags(), rest...);
  };
  if (const auto* derived = dyn_cast<llvm::DIDerivedType>(&type))
    return withBase(bitc::METADATA_DERIVED_TYPE, derived->getRawBaseType(), kNoRecord);
  const auto& composite = llvm::cast<llvm::DICompositeType>(type);
  return withBase(bitc::METADATA_COMPOSITE_TYPE, composite.getRawBaseType(), composite.getRawElements(), 0, kNoRecord,
                  composite.getRawTemplateParams(), kNoRecord);
}

NodeRecord DebugRecords::scopeRecord(const llvm::DIScope& scope) const {
  if (const auto* type = dyn_cast<llvm::DIType>(&scope)) return typeRecord(*type);
  if (const auto* file = dyn_cast<llvm::DIFile>(&scope))
    return recordWith(bitc::METADATA_FILE, scope, file->getRawFilename(), file->getRawDirectory());
  if (const auto* block = dyn_cast<llvm::DILexicalBlock>(&scope))
    return recordWith(bitc::METADATA_LEXICAL_BLOCK, scope, block->getRawScope(), block->getRawFile(), block->getLine(),
                      block->getColumn());
  if (const auto* block = dyn_cast<llvm::DILexicalBlockFile>(&scope))
    return recordWith(bitc::METADATA_LEXICAL_BLOCK_FILE, scope, block->getRawScope(), block->getRawFile(), 0);
  if (const auto* function = dyn_cast<llvm::DISubprogram>(&scope))
    return recordWith(bitc::METADATA_SUBPROGRAM, scope, function->getRawScope(), function->getRawName(), kNoRecord,
                      function->getRawFile(), function->getLine(), function->getRawType(), /*isLocal=*/false,
                      /*isDefinition=*/true, function->getScopeLine(), kNoRecord, 0, 0, function->getFlags(),
                      function->getUnit()->isOptimized(), definitions_.lookup(function), kNoRecord, kNoRecord,
                      kNoRecord);
  const auto& unit = llvm::cast<llvm::DICompileUnit>(scope);
  llvm::SmallVector<llvm::Metadata*, 16> globals;
  for (const llvm::DIGlobalVariableExpression* global : unit.getGlobalVariables())
    globals.push_back(global->getVariable());
  const llvm::Metadata* empty = llvm::MDTuple::get(module_.getContext(), {});
  return recordWith(bitc::METADATA_COMPILE_UNIT, scope, llvm::dwarf::DW_LANG_C_plus_plus, unit.getRawFile(),
                    unit.getRawProducer(), unit.isOptimized(), kNoRecord, 0, kNoRecord,
                    unit.getEmissionKind() == llvm::DICompileUnit::FullDebug ? kFullDebug : kLineTablesOnly, empty,
                    kNoRecord, subprograms_, llvm::MDTuple::get(module_.getContext(), globals), kNoRecord, 0);
}

NodeRecord DebugRecords::recordOf(const llvm::MDNode& node) const {
  if (const auto* scope = dyn_cast<llvm::DIScope>(&node)) return scopeRecord(*scope);
  if (const auto* expression = dyn_cast<llvm::DIExpression>(&node)) return expressionRecord(*expression);
  // Its scope is never null, so that id counts from 0.
  if (const auto* location = dyn_cast<llvm::DILocation>(&node))
    return recordWith(bitc::METADATA_LOCATION, node, location->getLine(), location->getColumn(),
                      Field{1, location->getRawScope()}, location->getRawInlinedAt());
  if (const auto* local = dyn_cast<llvm::DILocalVariable>(&node))
    return recordWith(bitc::METADATA_LOCAL_VAR, node, local->isParameter() ? kArgumentVariableTag : kAutoVariableTag,
                      local->getRawScope(), local->getRawName(), local->getRawFile(), local->getLine(),
                      local->getRawType(), local->getArg(), local->getFlags());
  if (const auto* global = dyn_cast<llvm::DIGlobalVariable>(&node))
    return recordWith(bitc::METADATA_GLOBAL_VAR, node, global->getRawScope(), global->getRawName(), kNoRecord,
                      global->getRawFile(), global->getLine(), global->getRawType(), global->isLocalToUnit(),
                      /*isDefinition=*/true, definitions_.lookup(global), kNoRecord);
  if (const auto* range = dyn_cast<llvm::DISubrange>(&node))
    return recordWith(bitc::METADATA_SUBRANGE, node, llvm::cast<llvm::ConstantInt*>(range->getCount())->getSExtValue(),
                      0);
  if (const auto* parameter = dyn_cast<llvm::DITemplateTypeParameter>(&node))
    return recordWith(bitc::METADATA_TEMPLATE_TYPE, node, parameter->getRawName(), parameter->getRawType());
  if (const auto* parameter = dyn_cast<llvm::DITemplateValueParameter>(&node))
    return recordWith(bitc::METADATA_TEMPLATE_VALUE, node, parameter->getTag(), parameter->getRawName(),
                      parameter->getRawType(), parameter->getValue());
  notDxil("a kind of metadata");
}

bool isForDebuggers(const llvm::NamedMDNode& named) {
  const llvm::StringRef name = named.getName();
  return name == "llvm.dbg.cu" || name == "llvm.module.flags" || name.starts_with("dx.source.");
}

}  // namespace hlsl2x::dxil
