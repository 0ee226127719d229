#include "target/source_description.h"

#include <algorithm>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MathExtras.h>

#include "support/source_manager.h"

namespace hlsl2x::debug {
namespace {

/// Both formats hold text as UTF-8 that ends at a NUL, and a comment may have any bytes.
std::string storable(llvm::StringRef text) {
  std::string result = llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
  std::ranges::replace(result, '\0', ' ');
  return result;
}

bool isInside(const Position& position, const SourceFile& file) {
  return position.line <= file.lineOf(file.text().size()) && position.column <= file.lineText(position.line).size();
}

/// The unit that holds bit-fields is one member, named as in `low:4,high:12`.
std::string memberName(const ir::Field& field) {
  if (field.bitFields.empty()) return field.name.str();
  const auto spell = [](const ir::BitField& bits) { return bits.name.str() + ":" + std::to_string(bits.width); };
  return llvm::join(llvm::map_range(field.bitFields, spell), ",");
}

/// Sema's type for a part of `declared`, or null.
const ir::Type* declaredPart(const ir::Type* declared) {
  if (!declared || declared->isScalar() || declared->isEnum() || declared->isStruct()) return nullptr;
  return declared->isNumeric() ? ir::partType(declared) : declared->element;
}

void addLanguageArguments(const LanguageOptions& language, std::vector<std::string>& words) {
  const bool isNext = language.version == kHlsl202x;
  words.insert(words.end(), {"-HV", isNext ? "202x" : std::to_string(language.version)});
  if (language.enable16BitTypes) words.emplace_back("-enable-16bit-types");
  if (language.rowMajorMatrices) words.emplace_back("-Zpr");
  if (language.backwardCompatible) words.emplace_back("-Gec");
  if (language.strictIeee) words.emplace_back("-Gis");
  if (language.legacyMacroExpansion) words.emplace_back("-flegacy-macro-expansion");
  for (const std::string& folder : language.includeFolders) words.insert(words.end(), {"-I", folder});
  // DXC cannot undefine a macro, so only the last word on each counts.
  llvm::StringMap<const MacroDefinition*> last;
  for (const MacroDefinition& macro : language.macros) last[macro.name] = &macro;
  for (const MacroDefinition& macro : language.macros)
    if (macro.value && last[macro.name] == &macro) words.insert(words.end(), {"-D", macro.name + "=" + *macro.value});
}

}  // namespace

SourceDescription::SourceDescription(const lower::Context& context) : sources_(context.sources) {
  const bool withText = context.options.debug.sourceText;
  for (const FileId file : sources_.dependencies())
    filesByName_[file->path()] =
        &files_.emplace_back(File{storable(file->path()), withText ? storable(file->text()) : "", file});
  if (files_.empty()) files_.emplace_back();
}

Spot SourceDescription::spotOf(SourceLocation location) {
  const Position position = sources_.positionOf(location);
  if (position.line == 0) return {&files_.front()};
  // `#line` can name a place that a file's text does not have, which SPIR-V does not allow.
  const File* file = filesByName_.lookup(position.file);
  if (!file || !isInside(position, *file->read)) {
    const File*& withoutText = namesAlone_[position.file];
    if (!withoutText) withoutText = &files_.emplace_back(File{storable(position.file)});
    file = withoutText;
  }
  return {file, position.line, position.column};
}

const Type& SourceDescription::typeOf(const ir::Variable& variable) {
  return typeOf(variable.type, variable.declared ? variable.declared->type : nullptr);
}

const Type& SourceDescription::typeOf(const ir::Type* held, const ir::Type* declared) {
  if (const Type* known = knownTypes_.lookup({held, declared})) return *known;
  Type type;
  if (held->isStruct()) {
    type = describeStruct(*held->record, declared ? declared->record : nullptr);
  } else if (held->isScalar() || held->isEnum()) {
    type = {.kind = Type::Kind::Scalar, .scalar = ir::machineKind(held->scalar)};
    type.size = type.alignment = ir::bitWidth(held->scalar);
  } else if (held->isNumeric() || held->isArray()) {
    // A matrix with one row or column may have become a vector.
    const bool isThin = held->isVector() && declared && declared->isMatrix();
    const Type& part = typeOf(ir::partType(held), isThin ? ir::scalarType(declared->scalar) : declaredPart(declared));
    const bool isList = held->isArray() || held->isLongVector();
    type = {.kind = isList             ? Type::Kind::Array
                    : held->isVector() ? Type::Kind::Vector
                                       : Type::Kind::Matrix,
            .scalar = part.scalar,
            .element = &part,
            .count = ir::partCount(held),
            .alignment = part.alignment};
    type.size = llvm::SaturatingMultiply(part.size, uint64_t{type.count});
  } else {
    type.size = 32;
  }
  type.name = ir::describe(declared ? declared : held);
  return *(knownTypes_[{held, declared}] = &types_.emplace_back(std::move(type)));
}

Type SourceDescription::describeStruct(const ir::Struct& held, const ir::Struct* declared) {
  if (declared && declared->fields.size() != held.fields.size()) declared = nullptr;
  Type type{.kind = Type::Kind::Struct, .alignment = 16, .spot = spotOf(held.range.begin)};
  for (const auto [index, field] : llvm::enumerate(held.fields)) {
    const ir::Field& source = declared ? declared->fields[index] : field;
    const Type& inner = typeOf(field.type, declared ? source.type : nullptr);
    const uint64_t offset = llvm::alignTo(type.size, inner.alignment);
    type.members.push_back({memberName(source), &inner, offset, spotOf(field.range.begin)});
    type.size = llvm::SaturatingAdd(offset, inner.size);
    type.alignment = std::max(type.alignment, inner.alignment);
  }
  type.size = llvm::alignTo(type.size, type.alignment);
  return type;
}

bool isWatched(const ir::Variable& variable) {
  const ir::Variable* declared = variable.declared;
  if (!declared || declared->type->withoutArrays()->isHandle() || variable.type->withoutArrays()->isObject())
    return false;
  return !declared->generated || declared->name == "this";
}

unsigned argumentNumber(const ir::Variable& variable, const ir::Function& function) {
  if (variable.declared->storage != ir::Storage::Parameter) return 0;
  const auto found = llvm::find(function.parameters, variable.declared);
  return found == function.parameters.end() ? 0 : found - function.parameters.begin() + 1;
}

const ir::Variable* firstWatched(llvm::ArrayRef<ir::Stmt*> block) {
  for (const ir::Stmt* stmt : block)
    if (stmt->is(ir::StmtKind::Declare) && isWatched(*stmt->variable)) return stmt->variable->declared;
  return nullptr;
}

const ir::Variable* firstWatched(llvm::ArrayRef<ir::SwitchCase> cases) {
  for (const ir::SwitchCase& each : cases)
    if (const ir::Variable* first = firstWatched(each.body)) return first;
  return nullptr;
}

bool isPrologue(const ir::Function& function, const ir::Module& module) {
  return !module.entryPoints.empty() && module.entryPoints.front()->prologue == &function;
}

std::vector<std::string> compileArguments(const lower::Context& context, unsigned shaderModel) {
  const Options& options = context.options;
  std::vector<std::string> words = options.debug.arguments;
  if (words.empty()) {
    const std::vector<ir::EntryPoint*>& entries = context.module.entryPoints;
    const bool isLibrary = options.stage == Stage::Library || entries.size() != 1;
    if (!isLibrary) words = {"-E", entries.front()->name.str()};
    const llvm::StringRef prefix = profilePrefix(isLibrary ? Stage::Library : entries.front()->stage);
    words.insert(words.end(), {"-T", prefix.str() + "_6_" + std::to_string(shaderModel % 10)});
    addLanguageArguments(options.language, words);
    if (!isDirect3D(options.target)) words.emplace_back("-spirv");
    if (!options.dxil.optimise) words.emplace_back("-Od");
    if (const std::string& macro = options.dxil.rootSignatureMacro; !macro.empty())
      words.insert(words.end(), {"-rootsig-define", macro});
    words.emplace_back(options.debug.lines ? "-Zi" : "-Zs");
  }
  for (std::string& word : words) word = storable(word);
  return words;
}

}  // namespace hlsl2x::debug
