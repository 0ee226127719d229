#include "editor/hover.h"

#include <charconv>

#include <llvm/ADT/StringExtras.h>

#include "editor/builtins.h"
#include "editor/lexed_file.h"
#include "editor/macros.h"
#include "hlsl2x/settings.h"
#include "ir/fold.h"
#include "ir/walk.h"
#include "link/semantics.h"
#include "reflect/table.h"
#include "sema/builtins.h"
#include "sema/conversions.h"
#include "syntax/comments.h"
#include "syntax/preprocessor.h"

namespace hlsl2x::editor {
namespace {

/// Markdown in which the shader's own text stays text.
class Page {
 public:
  void code(llvm::StringRef hlsl) {
    std::string fence = "```";
    while (hlsl.contains(fence)) fence += '`';
    paragraph(fence + "hlsl\n" + hlsl.str() + "\n" + fence);
  }
  void text(llvm::StringRef plain) { paragraph(escape(plain)); }
  void list(llvm::ArrayRef<std::string> items) {
    std::string lines;
    for (const std::string& item : items) lines += (lines.empty() ? "- " : "\n- ") + escape(item);
    paragraph(lines);
  }

  std::string markdown;

 private:
  static std::string escape(llvm::StringRef plain) {
    std::string escaped;
    for (const char byte : plain) {
      const bool startsLine = escaped.empty() || escaped.back() == '\n';
      if (llvm::StringRef(startsLine ? "\\`*_[]<>&~|$#=+-" : "\\`*_[]<>&~|$").contains(byte)) escaped += '\\';
      // Two spaces keep a line end.
      if (byte == '\n' && !startsLine) escaped += "  ";
      escaped += byte;
    }
    return escaped;
  }
  void paragraph(const std::string& added) {
    if (!added.empty()) markdown += (markdown.empty() ? "" : "\n\n") + added;
  }
};

std::string spellScalar(ir::Scalar value, ir::ScalarKind kind) {
  if (kind == ir::ScalarKind::Bool) return value.bits != 0 ? "true" : "false";
  if (!ir::isFloat(kind)) return ir::isSigned(kind) ? std::to_string(value.asInt()) : std::to_string(value.bits);
  std::array<char, 32> digits;
  char* const limit = digits.data() + digits.size();
  return {digits.data(), ir::bitWidth(kind) == 64
                             ? std::to_chars(digits.data(), limit, value.asFloat()).ptr
                             : std::to_chars(digits.data(), limit, static_cast<float>(value.asFloat())).ptr};
}

/// Empty unless it is a constant of numbers of one kind.
std::string spellValue(const ir::Expr* expr) {
  constexpr size_t kMostShown = 16;
  const ir::Type* element = expr ? expr->type->withoutArrays() : ir::errorType();
  const std::optional<ir::Constant> value =
      element->isNumeric() || element->isEnum() ? ir::evaluate(expr) : std::nullopt;
  if (!value || value->empty()) return "";
  std::vector<std::string> scalars;
  for (const ir::Scalar scalar : llvm::ArrayRef(*value).take_front(kMostShown))
    scalars.push_back(spellScalar(scalar, element->scalar));
  if (value->size() > kMostShown) scalars.emplace_back("...");
  if (expr->type->isArray()) return "{" + llvm::join(scalars, ", ") + "}";
  if (value->size() > 1) return describe(element) + "(" + llvm::join(scalars, ", ") + ")";
  const uint64_t bits = ir::storedBits(value->front(), element->scalar);
  return scalars.front() + (ir::isInteger(element->scalar) && bits > 9 && scalars.front()[0] != '-'
                                ? " /* 0x" + llvm::utohexstr(bits) + " */"
                                : "");
}

const ir::Expr* valueOf(const sema::Symbol& symbol) {
  if (symbol.is(sema::SymbolKind::Constant)) return symbol.constant;
  return symbol.is(sema::SymbolKind::Variable) && symbol.variable->isConst ? symbol.variable->initialiser : nullptr;
}

/// The operation that a call of a built-in function became, rather than those of its arguments.
std::optional<ir::Intrinsic> intrinsicOf(const Recording::Called& call) {
  std::optional<ir::Intrinsic> found;
  auto* root = const_cast<ir::Expr*>(call.result);
  ir::forEachExpr(root, [&](ir::Expr*& each) {
    if (each->is(ir::ExprKind::Intrinsic) && each->range.begin == call.range.begin &&
        each->range.end == call.range.end &&
        (!found || ir::infoOf(each->intrinsic).shaderModel > ir::infoOf(*found).shaderModel))
      found = each->intrinsic;
  });
  return found;
}

class HoverWriter {
 public:
  HoverWriter(const HoverSources& from, FileId file)
      : from_(from), index_(from.index), run_(index_.run()), lexed_(*file) {}

  void write(const Use& use) {
    if (const auto* declaration = use.as<Declaration>())
      writeDeclaration(*declaration);
    else if (const auto* event = use.as<MacroEvent>())
      writeMacro(*event, use);
    else if (const auto* call = use.as<Recording::Called>())
      writeCall(*call);
    else
      writeBuiltinMember(*use.as<Recording::Selected>());
  }

  /// For the names that nothing declares or calls.
  void write(const LexedToken& word) {
    const llvm::StringRef name = lexed_.textOf(word);
    const LexedToken* previous = lexed_.before(&word);
    if (llvm::StringRef scope; lexed_.isAttributeName(&word, scope)) {
      const std::string whole = scope.empty() ? name.str() : (scope + "::" + name).str();
      if (const Description* described = findDescription(Description::Kind::Attribute, whole)) {
        page.code("[" + (described->parameters.empty() ? described->name : signaturesOf(*described).front().label) +
                  "]");
        page.text(described->text);
      }
    } else if (const link::SystemValueInfo* value = link::findSystemValue(link::Semantic::parse(name).name);
               value && previous && previous->is(TokenKind::Colon)) {
      page.code(describe(ir::scalarOrVectorType(value->scalar, std::max<unsigned>(value->components, 1))) + " : " +
                value->name);
      if (const Description* described = findDescription(Description::Kind::Semantic, value->name))
        page.text(described->text);
    } else if (const ir::Expr* constant = sema::builtinConstant(run_.context(), name, {})) {
      page.code("const uint " + name.str() + " = " + spellValue(constant));
    }
  }

  Page page;

 private:
  void writeDeclaration(const Declaration& declaration) {
    const sema::Symbol* symbol = index_.symbolOf(&declaration);
    // A template has a symbol for each instance, and none of them speaks for the others.
    for (const Declaration* around = &declaration; around; around = around->parent)
      if (!around->decl->templates.empty()) symbol = nullptr;
    const std::string value = symbol ? spellValue(valueOf(*symbol)) : "";
    const std::string spelled = spell(declaration);
    page.code(spelled + (value.empty() ? "" : " = " + value));
    const bool hasType = symbol && declaration.type && !symbol->type->isError() && declaration.declarator;
    if (hasType && hidesType(*declaration.type)) page.text("Type: " + describe(symbol->type.type));
    writeComment(declaration);
    if (isOneOf(declaration.kind, SymbolKind::Global, SymbolKind::Field)) writePlacements(declaration);
    if (const ir::Variable* resource = resourceOf(declaration)) writeSlots(resource->name);
  }

  /// Whether it is `auto`, an alias or the like.
  bool hidesType(const syntax::Type& written) const {
    if (written.kind != syntax::TypeKind::Named) return written.kind != syntax::TypeKind::Defined;
    const FilePlace place = run_.sources().writtenAt(written.name.last().location);
    return llvm::any_of(index_.usesAt(place.file, place.offset),
                        [&](const Use& use) { return index_.kindOf(use) == SymbolKind::Typedef; });
  }

  /// A function's comment is often at its prototype alone.
  void writeComment(const Declaration& declaration) {
    const std::string own = declaration.comment();
    page.text(own.empty() ? index_.firstOf(&declaration)->comment() : own);
  }

  void writePlacements(const Declaration& declaration) {
    const Placements& placements = from_.placements();
    const auto found = placements.find(declaration.location.id);
    if (found == placements.end()) return;
    std::vector<std::string> lines;
    for (const Placement& placement : found->second)
      lines.push_back("In " + placement.buffer + ": " + describe(placement));
    page.list(lines);
  }

  const ir::Variable* resourceOf(const Declaration& declaration) const {
    if (!isOneOf(declaration.kind, SymbolKind::Global, SymbolKind::Buffer)) return nullptr;
    for (const ir::Variable* resource : run_.context().module.resources)
      if (resource->range.begin == declaration.location && resource->name.ends_with(declaration.name->text))
        return resource;
    return nullptr;
  }

  void writeSlots(llvm::StringRef name) {
    std::vector<std::string> lines;
    for (const std::shared_ptr<const Reflection>& reflection : from_.reflections()) {
      std::vector<std::string> places;
      for (const ReflectedResource& resource : reflection->resources)
        if (resource.name == name || resource.texture == name || resource.sampler == name)
          if (std::string place = reflect::describeBinding(resource, reflection->target); !place.empty())
            places.push_back(std::move(place));
      lines.push_back(std::string(targetName(reflection->target)) + ": " +
                      (places.empty() ? "not used" : llvm::join(places, "; ")));
    }
    page.list(lines);
  }

  void writeMacro(const MacroEvent& event, const Use& use) {
    const syntax::Macro* macro = event.macro;
    if (!macro) return page.text(event.name->text.str() + " is not defined here.");
    if (!macro->name) return;
    const std::string definition = spell(*macro);
    page.code(definition);
    if (const auto [file, offset] = index_.placeOf(*macro); run_.isEditable(file)) {
      const uint32_t line = LexedFile(*file).startOfLine(offset);
      const llvm::StringRef above = syntax::commentAbove(file->text().take_front(line));
      const LexedToken* last = macro->name;
      while (!last[1].is(TokenKind::EndOfLine)) ++last;
      page.text(withoutMarkers(above.empty() ? syntax::commentBeside(file->text().substr(LexedFile::spanOf(*last).end))
                                             : above));
    }
    if (event.kind != MacroEvent::Kind::Expanded || run_.sources().outsideMacros(event.location) != event.location)
      return;
    const LexedToken* name = lexed_.firstFrom(use.span.begin);
    const bool hasArguments = macro->kind == syntax::Macro::Kind::Function && name[1].is(TokenKind::LeftParen);
    const LexedToken* last = hasArguments ? lexed_.partnerOf(name + 1) : name;
    const std::string expansion =
        last ? spellExpansion(run_, event, {event.location.id + last->offset - name->offset}) : "";
    if (expansion.empty() || definition == "#define " + event.name->text.str() + " " + expansion) return;
    page.text("Expands to:");
    page.code(expansion);
  }

  void writeCall(const Recording::Called& call) {
    const llvm::StringRef name = call.callee->identifier->text;
    const Description* described = describeCall(
        name, call.object != nullptr, call.result->type->is(ir::ObjectKind::HitObject) ? "dx::HitObject::" : "");
    std::vector<Signature> signatures;
    if (described)
      signatures = call.object ? MethodTrials(run_.shader.options).signaturesOf(call.object, *described)
                               : signaturesOf(*described);
    const auto fits = [&](const Signature& each) { return each.parameters.size() == call.argumentCount; };
    if (llvm::any_of(signatures, fits)) std::erase_if(signatures, std::not_fn(fits));
    std::vector<std::string> labels;
    for (const Signature& signature : signatures) labels.push_back(signature.label);
    page.code(labels.empty() ? name.str() : llvm::join(labels, "\n"));
    if (described) page.text(described->text);

    std::optional<ir::Intrinsic> intrinsic = intrinsicOf(call);
    if (!intrinsic && !call.object) intrinsic = regularIntrinsic(name);
    std::string types =
        intrinsic && !call.object && described && !described->parameters.contains('@') ? describeTypes(*intrinsic) : "";
    const ir::Type* result = call.result->type;
    if (!call.object && !result->isError() && !result->isVoid())
      types += (types.empty() ? "Here it gives " : " Here it gives ") + describe(sema::settledType(call.result)) + ".";
    page.text(types);
    if (intrinsic && !(described && described->text.contains("shader model")))
      page.text(describeAvailability(*intrinsic));
  }

  void writeBuiltinMember(const Recording::Selected& selected) {
    const llvm::StringRef name = selected.member->identifier->text;
    const ir::Type* object = holderOfMembers(selected.object);
    const ir::Type* type = nullptr;
    if (object->isStruct()) {
      for (const ir::Field& field : object->record->fields)
        if (field.name == name) type = field.type;
    } else if (const size_t size = object->isMatrix() ? name.count('_') : name.size(); size >= 1 && size <= 4) {
      type = ir::scalarOrVectorType(object->scalar, size);
    }
    if (type) page.code(describe(type) + " " + describe(object) + "::" + name.str());
  }

  const HoverSources& from_;
  const Index& index_;
  const Recording& run_;
  LexedFile lexed_;
};

}  // namespace

std::optional<Hover> findHover(const HoverSources& from, FileId file, uint32_t offset) {
  const LexedToken* word = LexedFile(*file).wordAt(offset);
  const llvm::ArrayRef<Use> uses = from.index.usesAt(file, offset);
  if (uses.empty() && !word) return std::nullopt;
  HoverWriter writer(from, file);
  if (uses.empty())
    writer.write(*word);
  else
    writer.write(uses.front());
  if (writer.page.markdown.empty()) return std::nullopt;
  return Hover{uses.empty() ? LexedFile::spanOf(*word) : uses.front().span, std::move(writer.page.markdown)};
}

}  // namespace hlsl2x::editor
