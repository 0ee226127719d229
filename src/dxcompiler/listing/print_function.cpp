#include "dxcompiler/listing/print_function.h"

#include <array>
#include <map>
#include <string>
#include <vector>

#include <llvm/ADT/STLExtras.h>

namespace hlsl2x::dxcompiler {
namespace {

using Plain = Printer::Plain;
using Typed = Printer::Typed;

// Each by its code in bitcode.
constexpr std::array kIntegerOperators = {"add", "sub",  "mul",  "udiv", "sdiv", "urem", "srem",
                                          "shl", "lshr", "ashr", "and",  "or",   "xor"};
constexpr std::array kFloatOperators = {"fadd", "fsub", "fmul", "", "fdiv", "", "frem"};
constexpr std::array kFloatPredicates = {"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                         "uno",   "ueq", "ugt", "uge", "ult", "ule", "une", "true"};
constexpr uint64_t kFirstIntegerPredicate = 32;
constexpr std::array kIntegerPredicates = {"eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"};
constexpr std::array kAtomicOperators = {"xchg", "add", "sub", "and",  "nand", "or",
                                         "xor",  "max", "min", "umax", "umin"};
constexpr std::array kOrderings = {"", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"};
// Each by its bit.
constexpr std::array kFloatFlags = {" fast", " nnan", " ninf", " nsz", " arcp"};
constexpr std::array kWrapFlags = {" nuw", " nsw"};

struct Operand {
  uint64_t id;
  const Type* type;
};

const Type& scalarOf(const Type& type) { return type.isVector() ? type.element() : type; }

class FunctionPrinter {
 public:
  FunctionPrinter(const Printers& printers, const Type& signature, uint64_t attributes)
      : out_(printers.out),
        module_(out_.module),
        metadata_(printers.metadata),
        attributes_(printers.attributes),
        signature_(signature),
        attributeList_(attributes) {}

  void declare() {
    parameters(false);
    out_ << "\n\n";
  }

  void define(const Block& body) {
    const size_t metadataCount = module_.metadata.size(), start = out_.text.size();
    firstValue_ = module_.values.size();
    readNames(body);
    for (const Type* parameter : llvm::drop_begin(signature_.parts)) addLocal(*parameter);
    module_.addContents(body);
    const size_t firstResult = module_.values.size();
    out_.isTrial = true;
    instructions(body, firstResult);
    out_.isTrial = false;
    out_.text.resize(start);
    parameters(true);
    out_ << " {";
    instructions(body, firstResult);
    out_ << "\n}\n\n";
    module_.values.resize(firstValue_);
    module_.metadata.resize(metadataCount);
  }

 private:
  void readNames(const Block& body) {
    for (const Record* symbol : body.recordsOf(bitc::VALUE_SYMTAB_BLOCK_ID))
      (symbol->code == bitc::VST_CODE_BBENTRY ? blockNames_ : valueNames_)[(*symbol)[0]] = identifier(symbol->text(1));
    // A function's own attachments have no instruction's number before their pairs.
    for (const Record* attached : body.recordsOf(bitc::METADATA_ATTACHMENT_ID))
      if (attached->size() % 2 == 1) attachments_[(*attached)[0]] = attached;
  }

  std::string nameIn(const std::map<uint64_t, std::string>& names, uint64_t id) {
    const auto found = names.find(id);
    return found == names.end() ? std::to_string(unnamed_++) : found->second;
  }

  void addLocal(const Type& type) {
    module_.values.push_back({Value::Kind::Local, &type, nullptr, "%" + nameIn(valueNames_, module_.values.size())});
  }

  void parameters(bool areNamed) {
    out_ << "(";
    out_.list(1, signature_.parts.size(), [&](size_t i) {
      out_ << *signature_.parts[i];
      attributes_.ofParameter(attributeList_, i);
      if (areNamed) out_ << " " << Plain{firstValue_ + i - 1};
    });
    out_ << ")";
    attributes_.ofFunction(attributeList_);
  }

  void startBlock(size_t index) {
    if (out_.isTrial) labels_.push_back(nameIn(blockNames_, index));
    if (index != 0) out_ << "\n";
    if (blockNames_.contains(index))
      out_ << "\n" << labels_[index] << ":";
    else if (index != 0)
      out_ << "\n; <label>:" << labels_[index];
  }

  void instructions(const Block& body, size_t firstResult) {
    next_ = firstResult;
    size_t blocks = 0, position = 0;
    const Record* place = nullptr;
    hasEndedBlock_ = true;
    for (const auto& [index, record] : llvm::enumerate(body.records)) {
      if (llvm::is_contained<unsigned>(
              {bitc::FUNC_CODE_DECLAREBLOCKS, bitc::FUNC_CODE_DEBUG_LOC, bitc::FUNC_CODE_DEBUG_LOC_AGAIN}, record.code))
        continue;
      if (std::exchange(hasEndedBlock_, false)) startBlock(blocks++);
      line(record, position);
      // The place in the source follows its instruction.
      const unsigned following = index + 1 < body.records.size() ? body.records[index + 1].code : 0;
      if (following == bitc::FUNC_CODE_DEBUG_LOC) place = &body.records[index + 1];
      if (place && (following == bitc::FUNC_CODE_DEBUG_LOC || following == bitc::FUNC_CODE_DEBUG_LOC_AGAIN)) {
        out_ << ", !dbg ";
        metadata_.location(*place);
      }
      attachments(position++);
    }
  }

  void line(const Record& record, size_t position) {
    out_ << "\n  ";
    if (!out_.isTrial && hasResult_[position]) out_ << Plain{next_} << " = ";
    record_ = &record;
    at_ = 0;
    const Type* result = instruction();
    const bool hasResult = result && result->code != bitc::TYPE_CODE_VOID;
    if (out_.isTrial) hasResult_.push_back(hasResult);
    if (out_.isTrial && hasResult) addLocal(*result);
    next_ += hasResult ? 1 : 0;
  }

  void attachments(size_t position) {
    const auto found = attachments_.find(position);
    for (size_t i = 1; found != attachments_.end() && i < found->second->size(); i += 2) {
      out_ << ", !" << identifier(module_.metadataKinds[(*found->second)[i]]) << " ";
      metadata_.reference((*found->second)[i + 1]);
    }
  }

  // The operands of the present record, in turn. A value is counted back from the next one to be made.
  bool hasMore() const { return at_ < record_->size(); }
  uint64_t take() { return (*record_)[at_++]; }
  const Type& takeType() { return module_.type(take()); }
  uint64_t takeValue() { return static_cast<uint32_t>(next_ - take()); }

  /// The type is given only for a value that comes later.
  Operand takeTyped() {
    const uint64_t id = takeValue();
    return {id, id >= next_ ? &takeType() : itemAt(module_.values, id).type};
  }

  void label(uint64_t block) { out_ << "%" << (out_.isTrial ? "" : itemAt(labels_, block)); }

  void flags(llvm::ArrayRef<const char*> names, uint64_t bits) {
    for (const auto& [bit, name] : llvm::enumerate(names))
      if ((bits >> bit & 1) != 0) out_ << name;
  }

  /// "fast" stands for all the others.
  void floatFlags() {
    const uint64_t bits = hasMore() ? take() : 0;
    flags(kFloatFlags, (bits & 1) != 0 ? 1 : bits);
  }

  /// Prints it, and returns the type of its result, if any.
  const Type* instruction() {
    switch (record_->code) {
      case bitc::FUNC_CODE_INST_BINOP: return binary();
      case bitc::FUNC_CODE_INST_CMP2: return comparison();
      case bitc::FUNC_CODE_INST_CAST: return cast();
      case bitc::FUNC_CODE_INST_VSELECT: return select();
      case bitc::FUNC_CODE_INST_PHI: return phi();
      case bitc::FUNC_CODE_INST_CALL: return call();
      case bitc::FUNC_CODE_INST_GEP: return address();
      case bitc::FUNC_CODE_INST_ALLOCA: return local();
      case bitc::FUNC_CODE_INST_LOAD: return load();
      case bitc::FUNC_CODE_INST_STORE: return store();
      case bitc::FUNC_CODE_INST_ATOMICRMW_OLD: return atomic();
      case bitc::FUNC_CODE_INST_CMPXCHG: return compareAndSwap();
      case bitc::FUNC_CODE_INST_EXTRACTVAL:
      case bitc::FUNC_CODE_INST_INSERTVAL: return member();
      case bitc::FUNC_CODE_INST_EXTRACTELT:
      case bitc::FUNC_CODE_INST_INSERTELT:
      case bitc::FUNC_CODE_INST_SHUFFLEVEC: return components();
      default: terminator(); return nullptr;
    }
  }

  const Type* binary() {
    const Operand left = takeTyped();
    const uint64_t right = takeValue(), code = take();
    if (scalarOf(*left.type).isFloat()) {
      out_ << itemAt(kFloatOperators, code);
      floatFlags();
    } else {
      out_ << itemAt(kIntegerOperators, code);
      const bool wraps =
          llvm::is_contained<uint64_t>({bitc::BINOP_ADD, bitc::BINOP_SUB, bitc::BINOP_MUL, bitc::BINOP_SHL}, code);
      if (hasMore() && wraps) flags(kWrapFlags, take());
      if (hasMore()) flags({" exact"}, take());
    }
    out_ << " " << Typed{left.id} << ", " << Plain{right};
    return left.type;
  }

  const Type* comparison() {
    const Operand left = takeTyped();
    const uint64_t right = takeValue(), code = take();
    const bool isFloat = code < kFirstIntegerPredicate;
    out_ << (isFloat ? "fcmp" : "icmp");
    floatFlags();
    out_ << " "
         << (isFloat ? itemAt(kFloatPredicates, code) : itemAt(kIntegerPredicates, code - kFirstIntegerPredicate))
         << " " << Typed{left.id} << ", " << Plain{right};
    return left.type->isVector() ? &module_.derive(bitc::TYPE_CODE_VECTOR, left.type->count, {&bool_}) : &bool_;
  }

  const Type* cast() {
    const Operand operand = takeTyped();
    const Type& result = takeType();
    out_ << castName(take()) << " " << Typed{operand.id} << " to " << result;
    return &result;
  }

  const Type* select() {
    const Operand chosen = takeTyped();
    const uint64_t other = takeValue();
    out_ << "select " << Typed{takeTyped().id} << ", " << Typed{chosen.id} << ", " << Typed{other};
    return chosen.type;
  }

  const Type* phi() {
    const Type& result = takeType();
    out_ << "phi " << result << " ";
    out_.list(0, (record_->size() - 1) / 2, [&](size_t) {
      out_ << "[ " << Plain{next_ - static_cast<uint64_t>(signedValue(take()))} << ", ";
      label(take());
      out_ << " ]";
    });
    return &result;
  }

  const Type* call() {
    const uint64_t list = take(), convention = take();
    if ((convention >> bitc::CALL_EXPLICIT_TYPE & 1) != 0) takeType();
    const Operand callee = takeTyped();
    const Type& signature = callee.type->element();
    out_ << ((convention & 1) != 0 ? "tail call " : "call ") << signature.element() << " " << Plain{callee.id} << "(";
    out_.list(1, signature.parts.size(), [&](size_t i) {
      out_ << *signature.parts[i];
      attributes_.ofParameter(list, i);
      out_ << " ";
      if (signature.parts[i]->code == bitc::TYPE_CODE_METADATA) return metadata_.reference(takeValue());
      out_ << Plain{takeValue()};
    });
    out_ << ")";
    attributes_.ofFunction(list);
    return &signature.element();
  }

  const Type* address() {
    out_ << (take() != 0 ? "getelementptr inbounds " : "getelementptr ");
    const Type* pointee = &takeType();
    const Operand base = takeTyped();
    out_ << *pointee << ", " << Typed{base.id};
    for (bool isFirst = true; hasMore(); isFirst = false) {
      const uint64_t index = takeTyped().id;
      out_ << ", " << Typed{index};
      if (!isFirst) pointee = itemAt(pointee->parts, pointee->isStruct() ? module_.integer(index).value_or(-1) : 0);
    }
    return &module_.pointerTo(*pointee, base.type->count);
  }

  const Type* local() {
    constexpr uint64_t kAlignmentBits = 0x1F, kExplicitType = 1 << 6;
    const Record& record = *record_;
    const Type& type = (record[3] & kExplicitType) != 0 ? module_.type(record[0]) : module_.type(record[0]).element();
    out_ << "alloca " << type;
    if (module_.integer(record[2]) != 1) out_ << ", " << Typed{record[2]};
    out_.alignment(record[3] & kAlignmentBits);
    return &module_.pointerTo(type, 0);
  }

  const Type* load() {
    const Operand pointer = takeTyped();
    const Type& result = takeType();
    const uint64_t alignment = take();
    out_ << (take() != 0 ? "load volatile " : "load ") << result << ", " << Typed{pointer.id};
    out_.alignment(alignment);
    return &result;
  }

  const Type* store() {
    const uint64_t pointer = takeTyped().id, value = takeTyped().id, alignment = take();
    out_ << (take() != 0 ? "store volatile " : "store ") << Typed{value} << ", " << Typed{pointer};
    out_.alignment(alignment);
    return nullptr;
  }

  const Type* atomic() {
    const Operand pointer = takeTyped();
    const uint64_t value = takeValue(), code = take(), isVolatile = take(), ordering = take();
    out_ << (isVolatile != 0 ? "atomicrmw volatile " : "atomicrmw ") << itemAt(kAtomicOperators, code) << " "
         << Typed{pointer.id} << ", " << Typed{value} << " " << itemAt(kOrderings, ordering);
    return &pointer.type->element();
  }

  const Type* compareAndSwap() {
    const Operand pointer = takeTyped(), expected = takeTyped();
    const uint64_t value = takeValue(), isVolatile = take(), onSuccess = take();
    take();  // Which threads see it.
    out_ << (isVolatile != 0 ? "cmpxchg volatile " : "cmpxchg ") << Typed{pointer.id} << ", " << Typed{expected.id}
         << ", " << Typed{value} << " " << itemAt(kOrderings, onSuccess) << " " << itemAt(kOrderings, take());
    return &module_.derive(bitc::TYPE_CODE_STRUCT_ANON, 0, {expected.type, &bool_});
  }

  const Type* member() {
    const bool inserts = record_->code == bitc::FUNC_CODE_INST_INSERTVAL;
    const Operand whole = takeTyped();
    out_ << (inserts ? "insertvalue " : "extractvalue ") << Typed{whole.id};
    if (inserts) out_ << ", " << Typed{takeTyped().id};
    const Type* part = whole.type;
    while (hasMore()) {
      const uint64_t index = take();
      out_ << ", " << index;
      part = itemAt(part->parts, part->isStruct() ? index : 0);
    }
    return inserts ? whole.type : part;
  }

  const Type* components() {
    const bool extracts = record_->code == bitc::FUNC_CODE_INST_EXTRACTELT,
               inserts = record_->code == bitc::FUNC_CODE_INST_INSERTELT;
    const Operand vector = takeTyped();
    out_ << (extracts ? "extractelement " : inserts ? "insertelement " : "shufflevector ") << Typed{vector.id};
    if (!extracts) out_ << ", " << Typed{takeValue()};
    const Operand which = takeTyped();
    out_ << ", " << Typed{which.id};
    const Type* element = &vector.type->element();
    return extracts  ? element
           : inserts ? vector.type
                     : &module_.derive(bitc::TYPE_CODE_VECTOR, which.type->count, {element});
  }

  void terminator() {
    hasEndedBlock_ = true;
    const Record& record = *record_;
    switch (record.code) {
      case bitc::FUNC_CODE_INST_RET:
        if (hasMore())
          out_ << "ret " << Typed{takeTyped().id};
        else
          out_ << "ret void";
        break;
      case bitc::FUNC_CODE_INST_BR:
        at_ = 2;
        out_ << "br ";
        if (hasMore()) out_ << Typed{takeValue()} << ", ";
        out_.list(0, record.size() == 1 ? 1 : 2, [&](size_t i) { target(record[i]); });
        break;
      case bitc::FUNC_CODE_INST_SWITCH: return dispatch();
      default: expectIntact(record.code == bitc::FUNC_CODE_INST_UNREACHABLE); out_ << "unreachable";
    }
  }

  void target(uint64_t block) {
    out_ << "label ";
    label(block);
  }

  void dispatch() {
    takeType();
    out_ << "switch " << Typed{takeValue()} << ", ";
    target(take());
    out_ << " [";
    while (hasMore()) {
      out_ << "\n    " << Typed{take()} << ", ";
      target(take());
    }
    out_ << "\n  ]";
  }

  Printer& out_;
  Module& module_;
  MetadataPrinter& metadata_;
  AttributePrinter& attributes_;
  const Type& signature_;
  const uint64_t attributeList_;
  const Type& bool_ = module_.derive(bitc::TYPE_CODE_INTEGER, 1, {});
  std::map<uint64_t, std::string> valueNames_, blockNames_;
  std::map<uint64_t, const Record*> attachments_;  ///< By the instruction's position.
  size_t firstValue_ = 0;

  // What the trial finds.
  std::vector<std::string> labels_;
  std::vector<bool> hasResult_;
  unsigned unnamed_ = 0;

  const Record* record_ = nullptr;
  size_t at_ = 0;
  uint64_t next_ = 0;
  bool hasEndedBlock_ = true;
};

}  // namespace

void printFunction(const Printers& printers, const Type& signature, uint64_t attributes, const Block* body) {
  FunctionPrinter printer(printers, signature, attributes);
  body ? printer.define(*body) : printer.declare();
}

}  // namespace hlsl2x::dxcompiler
