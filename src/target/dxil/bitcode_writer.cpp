// DXIL is the bitcode of LLVM 3.7, which today's LLVM can read but not write. The codes of its records have not
// changed.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/LLVMBitCodes.h>
#include <llvm/Bitstream/BitstreamWriter.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>

#include "target/dxil/bitcode_tables.h"
#include "target/dxil/debug_records.h"
#include "target/dxil/program.h"

namespace hlsl2x::dxil {
namespace {

namespace bitc = llvm::bitc;
using llvm::Instruction;
using llvm::Value;

constexpr unsigned kAbbreviationBits = 4;
constexpr uint64_t kInternalLinkage = 3;
constexpr uint64_t kFastMathFlags = 0x1F;
constexpr uint64_t kFunctionAttributes = UINT32_MAX;

uint64_t withSign(int64_t value) {
  const auto bits = static_cast<uint64_t>(value);
  return value >= 0 ? bits << 1 : (0 - bits) << 1 | 1;
}

uint64_t alignmentCode(llvm::MaybeAlign alignment) { return llvm::encode(alignment); }

uint64_t castCode(const Instruction& cast) {
  switch (cast.getOpcode()) {
    case Instruction::Trunc: return bitc::CAST_TRUNC;
    case Instruction::ZExt: return bitc::CAST_ZEXT;
    case Instruction::SExt: return bitc::CAST_SEXT;
    case Instruction::FPToUI: return bitc::CAST_FPTOUI;
    case Instruction::FPToSI: return bitc::CAST_FPTOSI;
    case Instruction::UIToFP: return bitc::CAST_UITOFP;
    case Instruction::SIToFP: return bitc::CAST_SITOFP;
    case Instruction::FPTrunc: return bitc::CAST_FPTRUNC;
    case Instruction::FPExt: return bitc::CAST_FPEXT;
    case Instruction::BitCast: return bitc::CAST_BITCAST;
    default: notDxil(cast.getOpcodeName());
  }
}

uint64_t binaryCode(const Instruction& binary) {
  switch (binary.getOpcode()) {
    case Instruction::Add:
    case Instruction::FAdd: return bitc::BINOP_ADD;
    case Instruction::Sub:
    case Instruction::FSub: return bitc::BINOP_SUB;
    case Instruction::Mul:
    case Instruction::FMul: return bitc::BINOP_MUL;
    case Instruction::UDiv: return bitc::BINOP_UDIV;
    case Instruction::SDiv:
    case Instruction::FDiv: return bitc::BINOP_SDIV;
    case Instruction::URem: return bitc::BINOP_UREM;
    case Instruction::SRem:
    case Instruction::FRem: return bitc::BINOP_SREM;
    case Instruction::Shl: return bitc::BINOP_SHL;
    case Instruction::LShr: return bitc::BINOP_LSHR;
    case Instruction::AShr: return bitc::BINOP_ASHR;
    case Instruction::And: return bitc::BINOP_AND;
    case Instruction::Or: return bitc::BINOP_OR;
    default: return bitc::BINOP_XOR;
  }
}

uint64_t atomicCode(llvm::AtomicRMWInst::BinOp op) {
  switch (op) {
    case llvm::AtomicRMWInst::Xchg: return bitc::RMW_XCHG;
    case llvm::AtomicRMWInst::Add: return bitc::RMW_ADD;
    case llvm::AtomicRMWInst::And: return bitc::RMW_AND;
    case llvm::AtomicRMWInst::Or: return bitc::RMW_OR;
    case llvm::AtomicRMWInst::Xor: return bitc::RMW_XOR;
    case llvm::AtomicRMWInst::Max: return bitc::RMW_MAX;
    case llvm::AtomicRMWInst::Min: return bitc::RMW_MIN;
    case llvm::AtomicRMWInst::UMax: return bitc::RMW_UMAX;
    case llvm::AtomicRMWInst::UMin: return bitc::RMW_UMIN;
    default: notDxil("an atomic operation");
  }
}

class BitcodeWriter {
 public:
  BitcodeWriter(const llvm::Module& module, const DebugRecords* debug, llvm::SmallVectorImpl<char>& bytes)
      : module_(module), debug_(debug), tables_(module, debug), stream_(bytes) {}

  void write() {
    for (const unsigned byte : {0x42, 0x43, 0xC0, 0xDE}) stream_.Emit(byte, 8);
    block(bitc::MODULE_BLOCK_ID, [&] {
      // Version 1 counts operands back from their instruction.
      record(bitc::MODULE_CODE_VERSION, {1});
      writeAttributes();
      block(bitc::TYPE_BLOCK_ID_NEW, [&] { writeTypes(); });
      record(bitc::MODULE_CODE_TRIPLE, {}, module_.getTargetTriple().str());
      record(bitc::MODULE_CODE_DATALAYOUT, {}, module_.getDataLayoutStr());
      writeGlobals();
      block(bitc::CONSTANTS_BLOCK_ID, [&] { writeConstants(); });
      block(bitc::METADATA_BLOCK_ID, [&] { writeMetadata(); });
      block(bitc::METADATA_BLOCK_ID, [&] { writeMetadataKinds(); });
      block(bitc::VALUE_SYMTAB_BLOCK_ID, [&] { writeSymbols(); });
      for (const llvm::Function& function : module_)
        if (!function.empty()) block(bitc::FUNCTION_BLOCK_ID, [&] { writeFunction(function); });
    });
  }

 private:
  void block(unsigned id, llvm::function_ref<void()> writeContents) {
    stream_.EnterSubblock(id, kAbbreviationBits);
    writeContents();
    stream_.ExitBlock();
  }

  /// As LLVM's EmitVBR64 with chunks of 6 bits, whose loop over the chunks mispredicts at most numbers.
  LLVM_ATTRIBUTE_ALWAYS_INLINE void number(uint64_t value) {
    constexpr unsigned kMostChunks = 4;
    if (value >> 5 * kMostChunks != 0) return stream_.EmitVBR64(value, 6);
    uint32_t chunks = 0, count = 1;
    for (unsigned i = 0; i < kMostChunks; ++i) {
      const uint32_t goesOn = value >> 5 * (i + 1) != 0 ? 1 : 0;
      chunks |= (goesOn << 5 | (value >> 5 * i & 31)) << 6 * i;
      count += goesOn;
    }
    stream_.Emit(chunks, 6 * count);
  }

  /// The characters are further operands.
  void record(unsigned code, llvm::ArrayRef<uint64_t> operands, llvm::StringRef characters = {}) {
    stream_.EmitCode(bitc::UNABBREV_RECORD);
    number(code);
    number(operands.size() + characters.size());
    for (const uint64_t operand : operands) number(operand);
    for (const unsigned char character : characters.bytes()) number(character);
  }

  void writeAttributeGroup(unsigned id, const llvm::Function& function) {
    Record group = {id, kFunctionAttributes};
    const auto add = [&](bool has, uint64_t attribute) {
      if (has) group.append({0, attribute});
    };
    add(function.cannotDuplicate(), bitc::ATTR_KIND_NO_DUPLICATE);
    add(function.doesNotReturn(), bitc::ATTR_KIND_NO_RETURN);
    add(true, bitc::ATTR_KIND_NO_UNWIND);
    add(function.onlyReadsMemory(),
        function.doesNotAccessMemory() ? bitc::ATTR_KIND_READ_NONE : bitc::ATTR_KIND_READ_ONLY);
    for (const llvm::Attribute& attribute : function.getAttributes().getFnAttrs()) {
      if (!attribute.isStringAttribute()) continue;
      group.push_back(attribute.getValueAsString().empty() ? 3 : 4);
      for (llvm::StringRef word : {attribute.getKindAsString(), attribute.getValueAsString()}) {
        group.append(word.bytes_begin(), word.bytes_end());
        if (!word.empty()) group.push_back(0);
      }
    }
    record(bitc::PARAMATTR_GRP_CODE_ENTRY, group);
  }

  void writeAttributes() {
    block(bitc::PARAMATTR_GROUP_BLOCK_ID, [&] {
      for (const llvm::Function& function : module_)
        if (attributeIds_.try_emplace(function.getAttributes(), attributeIds_.size() + 1).second)
          writeAttributeGroup(attributeIds_.size(), function);
    });
    block(bitc::PARAMATTR_BLOCK_ID, [&] {
      for (uint64_t id = 1; id <= attributeIds_.size(); ++id) record(bitc::PARAMATTR_CODE_ENTRY, {id});
    });
  }

  void writeTypes() {
    record(bitc::TYPE_CODE_NUMENTRY, {tables_.types.size()});
    for (const BitcodeTables::TypeRecord& type : tables_.types) {
      if (!type.name.empty()) record(bitc::TYPE_CODE_STRUCT_NAME, {}, type.name);
      record(type.code, type.operands);
    }
  }

  void writeGlobals() {
    for (const llvm::GlobalVariable* variable : tables_.variables) {
      // Bit 1 says that the type is the value's, not the pointer's.
      const uint64_t traits = variable->getAddressSpace() << 2 | 2 | (variable->isConstant() ? 1 : 0);
      const unsigned contents = variable->hasInitializer() ? tables_.valueId(variable->getInitializer()) + 1 : 0;
      record(bitc::MODULE_CODE_GLOBALVAR,
             {tables_.typeId(variable->getValueType()), traits, contents,
              variable->hasInternalLinkage() ? kInternalLinkage : 0, alignmentCode(variable->getAlign()), 0});
    }
    for (const llvm::Function& function : module_)
      record(bitc::MODULE_CODE_FUNCTION, {tables_.signatureId(function), 0, function.empty(), 0,
                                          attributeIds_.at(function.getAttributes()), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
  }

  void writeConstant(const llvm::Constant* constant) {
    Record parts;
    if (const llvm::Constant* source = castSourceOf(constant))
      return record(bitc::CST_CODE_CE_CAST, {bitc::CAST_BITCAST, tables_.typeIdOf(source), tables_.valueId(source)});
    if (llvm::isa<llvm::UndefValue, llvm::GlobalVariable>(constant)) return record(bitc::CST_CODE_UNDEF, {});
    if (constant->isNullValue()) return record(bitc::CST_CODE_NULL, {});
    if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(constant))
      return record(bitc::CST_CODE_INTEGER, {withSign(integer->getSExtValue())});
    if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(constant))
      return record(bitc::CST_CODE_FLOAT, {real->getValue().bitcastToAPInt().getZExtValue()});
    if (isWrittenAsData(constant)) {
      const auto* data = llvm::cast<llvm::ConstantDataArray>(constant);
      const bool isInteger = data->getElementType()->isIntegerTy();
      for (uint64_t i = 0; i < data->getNumElements(); ++i)
        parts.push_back(isInteger ? data->getElementAsInteger(i)
                                  : data->getElementAsAPFloat(i).bitcastToAPInt().getZExtValue());
      return record(bitc::CST_CODE_DATA, parts);
    }
    if (!llvm::isa<llvm::ConstantAggregate, llvm::ConstantDataSequential>(constant)) notDxil("a constant expression");
    for (unsigned i = 0; const llvm::Constant* part = constant->getAggregateElement(i); ++i)
      parts.push_back(tables_.valueId(part));
    record(bitc::CST_CODE_AGGREGATE, parts);
  }

  void writeConstants() {
    std::optional<unsigned> current;
    for (const llvm::Constant* constant : tables_.constants) {
      const unsigned type = tables_.typeIdOf(constant);
      if (std::exchange(current, type) != type) record(bitc::CST_CODE_SETTYPE, {type});
      writeConstant(constant);
    }
  }

  void writeValueMetadata(const llvm::ValueAsMetadata& item) {
    record(bitc::METADATA_VALUE, {tables_.typeIdOf(item.getValue()), tables_.valueId(item.getValue())});
  }

  void writeDebugNode(const llvm::MDNode& node) {
    const NodeRecord described = debug_->recordOf(node);
    Record operands;
    for (const auto [number, item] : described.fields)
      operands.push_back(item ? tables_.metadataId(item) - number : number);
    record(described.code, operands);
  }

  /// Gives each character of a string 8 bits, where a plain record takes 12.
  unsigned abbreviateStrings() {
    using Operand = llvm::BitCodeAbbrevOp;
    return stream_.EmitAbbrev(std::make_shared<llvm::BitCodeAbbrev>(std::initializer_list<Operand>{
        Operand(bitc::METADATA_STRING_OLD), Operand(Operand::Array), Operand(Operand::Fixed, 8)}));
  }

  /// Four characters at a time, since a string can be a whole source file.
  void writeString(unsigned abbreviation, llvm::StringRef text) {
    stream_.EmitCode(abbreviation);
    number(text.size());
    for (; text.size() >= 4; text = text.drop_front(4)) stream_.Emit(llvm::support::endian::read32le(text.data()), 32);
    for (const unsigned char character : text.bytes()) stream_.Emit(character, 8);
  }

  void writeMetadata() {
    const unsigned abbreviation = abbreviateStrings();
    for (const llvm::Metadata* item : tables_.metadata) {
      if (const auto* string = llvm::dyn_cast<llvm::MDString>(item)) {
        writeString(abbreviation, string->getString());
      } else if (const auto* constant = llvm::dyn_cast<llvm::ConstantAsMetadata>(item)) {
        writeValueMetadata(*constant);
      } else if (const auto* node = llvm::dyn_cast<llvm::MDTuple>(item)) {
        Record operands;
        for (const llvm::Metadata* operand : node->operands()) operands.push_back(tables_.metadataId(operand));
        record(node->isDistinct() ? bitc::METADATA_DISTINCT_NODE : bitc::METADATA_NODE, operands);
      } else {
        writeDebugNode(*llvm::cast<llvm::MDNode>(item));
      }
    }
    for (const llvm::NamedMDNode* named : tables_.namedMetadata) {
      record(bitc::METADATA_NAME, {}, named->getName());
      Record operands;
      for (const llvm::MDNode* operand : named->operands()) operands.push_back(tables_.metadataId(operand) - 1);
      record(bitc::METADATA_NAMED_NODE, operands);
    }
  }

  void writeMetadataKinds() {
    for (const char* name : {"llvm.loop", "dx.controlflow.hints", kPreciseMetadata, kNonUniformMetadata}) {
      kinds_.push_back(module_.getMDKindID(name));
      record(bitc::METADATA_KIND, {kinds_.back()}, name);
    }
    if (debug_) record(bitc::METADATA_KIND, {module_.getMDKindID(kLayoutMetadata)}, kLayoutMetadata);
  }

  void writeSymbols() {
    for (const llvm::GlobalVariable* variable : tables_.variables)
      if (variable->hasName()) record(bitc::VST_CODE_ENTRY, {tables_.valueId(variable)}, variable->getName());
    for (const llvm::Function& function : module_)
      record(bitc::VST_CODE_ENTRY, {tables_.valueId(&function)}, function.getName());
  }

  void writeFunction(const llvm::Function& function) {
    nextValue_ = tables_.enterFunction(function);
    record(bitc::FUNC_CODE_DECLAREBLOCKS, {function.size()});
    if (!tables_.localMetadata.empty())
      block(bitc::METADATA_BLOCK_ID, [&] {
        for (const llvm::ValueAsMetadata* item : tables_.localMetadata) writeValueMetadata(*item);
      });
    lastLocation_ = nullptr;
    std::vector<Record> attachments;
    uint64_t position = 0;
    for (const Instruction& instruction : llvm::instructions(function)) {
      for (const DebugCall& call : debug_ ? debug_->callsBefore(instruction) : llvm::ArrayRef<DebugCall>()) {
        writeDebugCall(call);
        if (call.layout)
          attachments.push_back({position, module_.getMDKindID(kLayoutMetadata), tables_.metadataId(call.layout) - 1});
        ++position;
      }
      operands_.clear();
      const unsigned code = encode(instruction);
      record(code, operands_);
      if (debug_) writeLocation(instruction.getDebugLoc().get());
      nextValue_ += instruction.getType()->isVoidTy() ? 0 : 1;
      Record attached = {position++};
      if (!instruction.hasMetadataOtherThanDebugLoc()) continue;
      for (unsigned kind : kinds_)
        if (const llvm::MDNode* node = instruction.getMetadata(kind))
          attached.append({kind, tables_.metadataId(node) - 1});
      if (attached.size() > 1) attachments.push_back(attached);
    }
    if (attachments.empty()) return;
    block(bitc::METADATA_ATTACHMENT_ID, [&] {
      for (const Record& attached : attachments) record(bitc::METADATA_ATTACHMENT, attached);
    });
  }

  void writeLocation(const llvm::DILocation* location) {
    if (!location) return;
    if (std::exchange(lastLocation_, location) == location) return record(bitc::FUNC_CODE_DEBUG_LOC_AGAIN, {});
    record(bitc::FUNC_CODE_DEBUG_LOC,
           {location->getLine(), location->getColumn(), tables_.metadataId(location->getScope()),
            tables_.metadataId(location->getInlinedAt())});
  }

  void writeDebugCall(const DebugCall& call) {
    // Like any operand, it is counted back from the next value, though its ids are another series.
    const auto addMetadata = [&](const llvm::Metadata* item) {
      operands_.push_back(static_cast<uint32_t>(nextValue_ - (tables_.metadataId(item) - 1)));
    };
    operands_.clear();
    addCallee(*call.callee);
    addMetadata(call.value);
    if (call.offset) addValue(call.offset);
    addMetadata(call.variable);
    addMetadata(call.piece);
    record(bitc::FUNC_CODE_INST_CALL, operands_);
    writeLocation(call.location);
  }

  void addCallee(const llvm::Function& callee) {
    operands_.append({0, uint64_t{1} << bitc::CALL_EXPLICIT_TYPE, tables_.signatureId(callee)});
    addTyped(&callee);
  }

  void addValue(const Value* value) { operands_.push_back(static_cast<uint32_t>(nextValue_ - tables_.valueId(value))); }

  /// A reader knows the type of a value only once it has seen it.
  void addTyped(const Value* value) {
    addValue(value);
    if (tables_.valueId(value) >= nextValue_) operands_.push_back(tables_.typeIdOf(value));
  }

  unsigned encodeTerminator(const Instruction& instruction) {
    if (const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction)) {
      for (const llvm::BasicBlock* successor : llvm::successors(branch))
        operands_.push_back(tables_.valueId(successor));
      if (branch->isConditional()) addValue(branch->getCondition());
      return bitc::FUNC_CODE_INST_BR;
    }
    if (const auto* dispatch = llvm::dyn_cast<llvm::SwitchInst>(&instruction)) {
      operands_.push_back(tables_.typeIdOf(dispatch->getCondition()));
      addValue(dispatch->getCondition());
      operands_.push_back(tables_.valueId(dispatch->getDefaultDest()));
      for (const auto& arm : dispatch->cases())
        operands_.append({tables_.valueId(arm.getCaseValue()), tables_.valueId(arm.getCaseSuccessor())});
      return bitc::FUNC_CODE_INST_SWITCH;
    }
    if (llvm::isa<llvm::UnreachableInst>(instruction)) return bitc::FUNC_CODE_INST_UNREACHABLE;
    if (!llvm::isa<llvm::ReturnInst>(instruction)) notDxil(instruction.getOpcodeName());
    for (const Value* result : instruction.operands()) addTyped(result);
    return bitc::FUNC_CODE_INST_RET;
  }

  unsigned encodeMemory(const Instruction& instruction) {
    constexpr uint64_t kCrossThread = 1;
    addTyped(addressOperand(instruction)->get());
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
      operands_.append({tables_.typeIdOf(load), alignmentCode(load->getAlign()), 0});
      return bitc::FUNC_CODE_INST_LOAD;
    }
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
      addTyped(store->getValueOperand());
      operands_.append({alignmentCode(store->getAlign()), 0});
      return bitc::FUNC_CODE_INST_STORE;
    }
    if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) {
      addValue(update->getValOperand());
      operands_.append({atomicCode(update->getOperation()), 0, bitc::ORDERING_SEQCST, kCrossThread});
      return bitc::FUNC_CODE_INST_ATOMICRMW_OLD;
    }
    addTyped(instruction.getOperand(1));
    addValue(instruction.getOperand(2));
    operands_.append({0, bitc::ORDERING_SEQCST, kCrossThread, bitc::ORDERING_SEQCST, 0});
    return bitc::FUNC_CODE_INST_CMPXCHG;
  }

  unsigned encodeArithmetic(const Instruction& instruction) {
    const auto* comparison = llvm::dyn_cast<llvm::CmpInst>(&instruction);
    addTyped(instruction.getOperand(0));
    addValue(instruction.getOperand(1));
    operands_.push_back(comparison ? uint64_t{comparison->getPredicate()} : binaryCode(instruction));
    if (llvm::isa<llvm::FPMathOperator>(instruction) && instruction.isFast()) operands_.push_back(kFastMathFlags);
    return comparison ? bitc::FUNC_CODE_INST_CMP2 : bitc::FUNC_CODE_INST_BINOP;
  }

  unsigned encodeCall(const llvm::CallInst& call) {
    const llvm::Function* callee = call.getCalledFunction();
    if (isMarker(operationOf(&call))) notDxil("a call of " + callee->getName());
    addCallee(*callee);
    for (const Value* argument : call.args()) addValue(argument);
    return bitc::FUNC_CODE_INST_CALL;
  }

  /// Fills `operands_`, and returns the record's code.
  unsigned encode(const Instruction& instruction) {
    if (instruction.isTerminator()) return encodeTerminator(instruction);
    if (addressOperand(instruction)) return encodeMemory(instruction);
    if (llvm::isa<llvm::BinaryOperator, llvm::CmpInst>(instruction)) return encodeArithmetic(instruction);
    switch (instruction.getOpcode()) {
      case Instruction::Call: return encodeCall(llvm::cast<llvm::CallInst>(instruction));
      case Instruction::Alloca: {
        constexpr uint64_t kExplicitType = 1 << 6;
        const auto& local = llvm::cast<llvm::AllocaInst>(instruction);
        operands_.append({tables_.typeId(local.getAllocatedType()), tables_.typeIdOf(local.getArraySize()),
                          tables_.valueId(local.getArraySize()), alignmentCode(local.getAlign()) | kExplicitType});
        return bitc::FUNC_CODE_INST_ALLOCA;
      }
      case Instruction::GetElementPtr: {
        const auto& element = llvm::cast<llvm::GetElementPtrInst>(instruction);
        operands_.append({element.isInBounds(), tables_.typeId(element.getSourceElementType())});
        for (const Value* operand : element.operands()) addTyped(operand);
        return bitc::FUNC_CODE_INST_GEP;
      }
      case Instruction::ExtractValue:
        addTyped(instruction.getOperand(0));
        llvm::append_range(operands_, llvm::cast<llvm::ExtractValueInst>(instruction).indices());
        return bitc::FUNC_CODE_INST_EXTRACTVAL;
      case Instruction::ExtractElement:
        for (const Value* operand : instruction.operands()) addTyped(operand);
        return bitc::FUNC_CODE_INST_EXTRACTELT;
      case Instruction::InsertElement:
        addTyped(instruction.getOperand(0));
        addValue(instruction.getOperand(1));
        addTyped(instruction.getOperand(2));
        return bitc::FUNC_CODE_INST_INSERTELT;
      case Instruction::Select:
        addTyped(instruction.getOperand(1));
        addValue(instruction.getOperand(2));
        addTyped(instruction.getOperand(0));
        return bitc::FUNC_CODE_INST_VSELECT;
      case Instruction::PHI: {
        const auto& phi = llvm::cast<llvm::PHINode>(instruction);
        operands_.push_back(tables_.typeIdOf(&phi));
        for (const auto [value, from] : llvm::zip(phi.incoming_values(), phi.blocks()))
          operands_.append({withSign(int64_t{nextValue_} - tables_.valueId(value)), tables_.valueId(from)});
        return bitc::FUNC_CODE_INST_PHI;
      }
      default: {
        const uint64_t code = castCode(instruction);
        addTyped(instruction.getOperand(0));
        operands_.append({tables_.typeIdOf(&instruction), code});
        return bitc::FUNC_CODE_INST_CAST;
      }
    }
  }

  const llvm::Module& module_;
  const DebugRecords* debug_;  ///< Null leaves the debug information out.
  BitcodeTables tables_;
  llvm::BitstreamWriter stream_;
  llvm::DenseMap<llvm::AttributeList, unsigned> attributeIds_;
  llvm::SmallVector<unsigned, 4> kinds_;  ///< Of the metadata that instructions may carry.
  Record operands_;
  unsigned nextValue_ = 0;
  const llvm::DILocation* lastLocation_ = nullptr;
};

std::string write(const llvm::Module& module, const DebugRecords* debug) {
  llvm::SmallVector<char, 0> bytes;
  BitcodeWriter(module, debug, bytes).write();
  return {bytes.begin(), bytes.end()};
}

}  // namespace

std::string writeBitcode(const llvm::Module& module) { return write(module, nullptr); }

std::string writeDebugBitcode(llvm::Module& module) {
  const DebugRecords debug(module);
  return write(module, &debug);
}

}  // namespace hlsl2x::dxil
