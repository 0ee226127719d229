#include "target/spirv/debug_info.h"

#include <algorithm>

#include <llvm/ADT/StringExtras.h>
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

namespace hlsl2x::spirv {
namespace {

using Kind = debug::Type::Kind;

// The two sets number the instructions and flags that they share alike.
#define HLSL2X_DEBUG(name) \
  uint32_t { NonSemanticShaderDebugInfo100##name }

constexpr uint32_t kFormatVersion = 1, kDwarfVersion = 4;

/// As much of the text as one instruction holds, up to the end of a character.
llvm::StringRef takePiece(llvm::StringRef& text) {
  size_t length = std::min(text.size(), kLongestText);
  while (length < text.size() && (text[length] & 0xC0) == 0x80) --length;
  return std::exchange(text, text.drop_front(length)).take_front(length);
}

uint32_t encodingOf(ir::ScalarKind kind) {
  return kind == ir::ScalarKind::Bool ? HLSL2X_DEBUG(Boolean)
         : ir::isFloat(kind)          ? HLSL2X_DEBUG(Float)
         : ir::isSigned(kind)         ? HLSL2X_DEBUG(Signed)
                                      : HLSL2X_DEBUG(Unsigned);
}

std::string commandLineOf(const lower::Context& context) {
  std::vector<std::string> words = debug::compileArguments(context, context.options.shaderModel);
  for (std::string& word : words)
    if (word.empty() || word.find(' ') != std::string::npos) word = '"' + word + '"';
  return llvm::join(words, " ");
}

}  // namespace

DebugInfo::DebugInfo(const lower::Context& context, Assembler& assembler, Types& types)
    : context_(context),
      options_(context.options.debug),
      assembler_(assembler),
      types_(types),
      source_(context),
      isOpenCl_(options_.openClSet) {
  const bool hasVariables = options_.variables.value_or(false);
  const bool isNonSemantic = hasVariables && !isOpenCl_;
  if (options_.fileNames && !isNonSemantic)
    for (const debug::File& file : source_.files()) writeSource(file);
  else
    assembler.add(assembler.sources, SpvOpSource, {SpvSourceLanguageHLSL, context.options.shaderModel * 10});

  // RenderDoc knows the flags by this prefix. The instruction came with SPIR-V 1.1.
  if (options_.commandLine && !isNonSemantic && assembler.features.version >= 11)
    assembler.noteProcess("dxc-cl-option: " + commandLineOf(context));
  if (!hasVariables) return;

  set_ = assembler.instructionSet(isOpenCl_ ? "OpenCL.DebugInfo.100" : "NonSemantic.Shader.DebugInfo.100");
  for (const debug::File& file : source_.files()) sourceOf(file);
  unit_ =
      declare(HLSL2X_DEBUG(DebugCompilationUnit), {number(kFormatVersion), number(kDwarfVersion),
                                                   sourceOf(source_.files().front()), number(SpvSourceLanguageHLSL)});
  noExpression_ = declare(HLSL2X_DEBUG(DebugExpression));
  if (isNonSemantic) commandLine_ = assembler.string(commandLineOf(context));
}

void DebugInfo::writeSource(const debug::File& file) {
  llvm::StringRef text = file.text;
  WordList operands{SpvSourceLanguageHLSL, context_.options.shaderModel * 10, assembler_.string(file.name)};
  if (!text.empty()) appendText(operands, takePiece(text));
  assembler_.add(assembler_.sources, SpvOpSource, operands);
  while (!text.empty()) {
    operands.clear();
    appendText(operands, takePiece(text));
    assembler_.add(assembler_.sources, SpvOpSourceContinued, operands);
  }
}

Id DebugInfo::sourceOf(const debug::File& file) {
  Id& id = sources_[&file];
  if (id != 0) return id;
  // The older set cannot continue a text. OpSource has the whole of it.
  llvm::StringRef text = isOpenCl_ && file.text.size() > kLongestText ? llvm::StringRef() : file.text;
  WordList operands{assembler_.string(file.name)};
  if (!text.empty()) operands.push_back(assembler_.string(takePiece(text)));
  id = declare(HLSL2X_DEBUG(DebugSource), operands);
  while (!text.empty()) declare(HLSL2X_DEBUG(DebugSourceContinued), {assembler_.string(takePiece(text))});
  return id;
}

Id DebugInfo::add(Section& section, uint32_t instruction, Words operands, Id id) {
  const Id none = types_.of(ir::voidType());
  if (id == 0) id = assembler_.newId();
  assembler_.add(section, SpvOpExtInst, {none, id, set_, instruction}, operands);
  return id;
}

Id DebugInfo::bits(uint64_t count) { return types_.u32(std::min<uint64_t>(count, UINT32_MAX)); }

WordList DebugInfo::named(llvm::StringRef name, uint32_t type, const debug::Spot& spot) {
  const debug::File& file = spot.file ? *spot.file : source_.files().front();
  return {assembler_.string(name), type, sourceOf(file), number(spot.line), number(spot.column)};
}

Id DebugInfo::typeOf(const debug::Type& type) {
  if (const Id known = describedTypes_.lookup(&type)) return known;
  WordList operands;
  uint32_t instruction = HLSL2X_DEBUG(DebugTypeArray);
  switch (type.kind) {
    case Kind::Struct:
    case Kind::Opaque: return describedTypes_[&type] = composite(type);
    case Kind::Scalar:
      instruction = HLSL2X_DEBUG(DebugTypeBasic);
      operands = {assembler_.string(type.name), bits(type.size), number(encodingOf(type.scalar))};
      if (!isOpenCl_) operands.push_back(number(0));
      break;
    case Kind::Vector:
      instruction = HLSL2X_DEBUG(DebugTypeVector);
      operands = {typeOf(*type.element), number(type.count)};
      break;
    case Kind::Matrix:
      operands = {typeOf(*type.element), types_.u32(type.count)};
      if (isOpenCl_ || type.element->kind != Kind::Vector) break;
      // Its vectors are HLSL's rows, but RenderDoc jumbles the components unless they are called columns.
      instruction = HLSL2X_DEBUG(DebugTypeMatrix);
      operands.push_back(types_.number(ir::boolType(), 1));
      break;
    case Kind::Array: {
      const debug::Type* element = &type;
      for (; element->kind == Kind::Array; element = element->element) operands.push_back(types_.u32(element->count));
      operands.insert(operands.begin(), typeOf(*element));
      break;
    }
  }
  return describedTypes_[&type] = declare(instruction, operands);
}

/// In the older set, members follow their struct and name it. The newer allows no reference to a later instruction.
Id DebugInfo::composite(const debug::Type& type) {
  const Id id = assembler_.newId();
  // An '@' marks a type whose layout is unknown.
  const bool isOpaque = type.kind == Kind::Opaque;
  WordList operands = named(type.name, number(HLSL2X_DEBUG(Structure)), type.spot);
  operands.append({unit_, assembler_.string((isOpaque ? "@" : "") + type.name),
                   isOpaque ? declare(HLSL2X_DEBUG(DebugInfoNone)) : bits(type.size),
                   number(HLSL2X_DEBUG(FlagIsPublic))});
  Section members;
  for (const debug::Type::Member& member : type.members) {
    WordList words = named(member.name, typeOf(*member.type), member.spot);
    if (isOpenCl_) words.push_back(id);
    words.append({bits(member.offset), bits(member.type->size), number(HLSL2X_DEBUG(FlagIsPublic))});
    operands.push_back(add(isOpenCl_ ? members : assembler_.declarations, HLSL2X_DEBUG(DebugTypeMember), words));
  }
  add(assembler_.declarations, HLSL2X_DEBUG(DebugTypeComposite), operands, id);
  llvm::append_range(assembler_.declarations, members);
  return id;
}

Id DebugInfo::signatureOf(const ir::Function& function) {
  const ir::Type* declared = function.declared ? function.declared->result : nullptr;
  WordList operands{number(HLSL2X_DEBUG(FlagIsPublic)), function.result->isVoid()
                                                            ? types_.of(function.result)
                                                            : typeOf(source_.typeOf(function.result, declared))};
  for (const ir::Variable* parameter : function.parameters) operands.push_back(typeOf(source_.typeOf(*parameter)));
  return declare(HLSL2X_DEBUG(DebugTypeFunction), operands);
}

Id DebugInfo::beginFunction(Section& code, const ir::Function& function, Id id, const ir::EntryPoint* wraps) {
  if (set_ == 0 || (!function.declared && !debug::isPrologue(function, context_.module))) return 0;
  const ir::Function& declared = function.declared ? *function.declared : function;
  const debug::Spot spot = source_.spotOf(declared.range.begin);
  const bool isArtificial = wraps || !function.declared;
  const uint32_t flags =
      HLSL2X_DEBUG(FlagIsPublic) | HLSL2X_DEBUG(FlagIsDefinition) | (isArtificial ? HLSL2X_DEBUG(FlagArtificial) : 0);
  WordList operands = named(declared.name, signatureOf(function), spot);
  operands.append({unit_, assembler_.string(declared.name), number(flags),
                   number(declared.braces.begin ? source_.spotOf(declared.braces.begin).line : spot.line)});
  if (isOpenCl_) operands.push_back(id);
  const Id scope = declare(HLSL2X_DEBUG(DebugFunction), operands);
  if (isOpenCl_) return scope;
  if (wraps) declare(HLSL2X_DEBUG(DebugEntryPoint), {scope, unit_, assembler_.string(debug::kProducer), commandLine_});
  add(code, HLSL2X_DEBUG(DebugFunctionDefinition), {scope, id});
  return scope;
}

Id DebugInfo::scopeOf(Id parent, const ir::Variable* firstWatched, SourceRange range) {
  if (parent == 0 || !firstWatched) return parent;
  const debug::Spot spot = source_.spotOf(range.begin ? range.begin : firstWatched->range.begin);
  return declare(HLSL2X_DEBUG(DebugLexicalBlock),
                 {sourceOf(*spot.file), number(spot.line), number(spot.column), parent});
}

void DebugInfo::locate(Section& code, Cursor& cursor, SourceRange range) {
  if (!options_.lines || (set_ != 0 && cursor.scope == 0)) return;
  if (std::exchange(cursor.writtenScope, cursor.scope) != cursor.scope)
    add(code, HLSL2X_DEBUG(DebugScope), {cursor.scope});
  const debug::Spot spot = source_.spotOf(range.begin);
  const debug::Spot& last = cursor.writtenSpot;
  const bool usesOpLine = set_ == 0 || isOpenCl_;
  if (!spot || spot == last || (usesOpLine && spot.file == last.file && spot.line == last.line)) return;
  cursor.writtenSpot = spot;
  if (usesOpLine) return assembler_.add(code, SpvOpLine, {assembler_.string(spot.file->name), spot.line, spot.column});
  // Never several lines: a debugger would mark the whole of an `if` while it tests the condition.
  const debug::Spot end = source_.spotOf(range.end);
  const uint32_t lastColumn =
      end.file == spot.file && end.line == spot.line ? std::max(end.column, spot.column) : spot.column;
  add(code, HLSL2X_DEBUG(DebugLine),
      {sourceOf(*spot.file), number(spot.line), number(spot.line), number(spot.column), number(lastColumn)});
}

void DebugInfo::describeLocal(Section& code, Cursor& cursor, const ir::Function& function, const ir::Variable& variable,
                              Id id, bool inMemory) {
  if (cursor.scope == 0 || !function.declared || !debug::isWatched(variable)) return;
  const ir::Variable& declared = *variable.declared;
  WordList operands = named(declared.name, typeOf(source_.typeOf(variable)), source_.spotOf(declared.range.begin));
  operands.append({cursor.scope, number(HLSL2X_DEBUG(FlagIsLocal))});
  if (const unsigned argument = debug::argumentNumber(variable, *function.declared))
    operands.push_back(number(argument));
  const Id described = declare(HLSL2X_DEBUG(DebugLocalVariable), operands);
  locate(code, cursor, assembler_.features.where);
  add(code, inMemory ? HLSL2X_DEBUG(DebugDeclare) : HLSL2X_DEBUG(DebugValue), {described, id, noExpression_});
}

void DebugInfo::describeGlobals(const Globals& globals) {
  if (set_ == 0) return;
  for (const ir::Variable* variable : context_.module.globals) {
    const Global* global = globals.find(*variable);
    const bool isReceived = isOneOf(variable->storage, ir::Storage::TaskPayload, ir::Storage::IncomingRayPayload,
                                    ir::Storage::IncomingCallableData, ir::Storage::HitAttribute);
    if (!global || !global->inMemory || (!variable->declared && !isReceived)) continue;
    const ir::Variable& declared = variable->declared ? *variable->declared : *variable;
    // A resource's own type is no longer the source's, and an unbounded array's length cannot be given.
    const ir::Type* shown =
        declared.type->isArray() && declared.type->length == 0 ? declared.type->element : declared.type;
    if (shown->is(ir::ObjectKind::ConstantBuffer)) shown = shown->element;
    const debug::Type& type =
        variable->storage == ir::Storage::Resource ? source_.typeOf(shown, nullptr) : source_.typeOf(*variable);
    WordList operands = named(declared.name, typeOf(type), source_.spotOf(declared.range.begin));
    operands.append({unit_, assembler_.string(declared.name), global->id, number(HLSL2X_DEBUG(FlagIsDefinition))});
    declare(HLSL2X_DEBUG(DebugGlobalVariable), operands);
  }
}

#undef HLSL2X_DEBUG

}  // namespace hlsl2x::spirv
