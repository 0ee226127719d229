#include "editor/completion.h"

#include <variant>

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/StringSaver.h>

#include "editor/builtins.h"
#include "editor/cursor.h"
#include "editor/declarations.h"
#include "editor/macros.h"
#include "link/semantics.h"
#include "sema/annotations.h"
#include "sema/builtins.h"

namespace hlsl2x::editor {
namespace {

/// An engine's headers declare thousands of names. Past this many, only those that fit what has been typed are sent.
constexpr size_t kMostItems = 600;

constexpr llvm::StringLiteral kDirectives[] = {"define", "include", "if",     "ifdef", "ifndef", "elif",   "else",
                                               "endif",  "undef",   "pragma", "error", "line",   "warning"};

struct BuiltinTypeName {
  llvm::StringLiteral name;
  syntax::BuiltinGroup group;
  bool isInVk = false;
};
constexpr BuiltinTypeName kBuiltinTypes[] = {
#define SCALAR(id, name, group) {name, syntax::BuiltinGroup::group},
#define TYPE(id, name, group) {name, syntax::BuiltinGroup::group},
#define VK_TEMPLATE(id, name, group) {name, syntax::BuiltinGroup::group, true},
#include "syntax/builtin_types.def"
};

bool isWordByte(char byte) { return llvm::isAlnum(byte) || byte == '_' || !llvm::isASCII(byte); }

/// Whether the label has these letters in this order, as an editor's own filter asks.
bool hasLetters(llvm::StringRef label, llvm::StringRef letters) {
  for (const char letter : label)
    if (!letters.empty() && llvm::toLower(letter) == llvm::toLower(letters.front())) letters = letters.drop_front();
  return letters.empty();
}

/// Gathers names cheaply, and describes only those that are sent.
class Completer {
 public:
  Completer(const Shader& shader, llvm::StringRef typed) : shader_(shader), typed_(typed) {}

  void addDirectives() {
    for (const llvm::StringRef name : kDirectives) add(name, SymbolKind::Keyword);
  }

  void addAttributes(llvm::StringRef scope) {
    const auto addAttribute = [&](llvm::StringRef name) {
      const Description* described = findDescription(Description::Kind::Attribute, name);
      if (described) name = described->name;
      if (scope.empty() || (name.consume_front(scope) && name.consume_front("::")))
        add(name, SymbolKind::Attribute, described);
    };
    llvm::for_each(sema::statementAttributeNames(), addAttribute);
    for (const Description& described : descriptions())
      if (described.kind == Description::Kind::Attribute) addAttribute(described.name);
    llvm::for_each(sema::functionAttributeNames(), addAttribute);
  }

  void addMacros(const CursorRun& run) {
    // The dozens that are predefined would otherwise come before every intrinsic.
    for (const syntax::Editing::MacroEvent* event : run.macros())
      if (!event->name->text.starts_with("__") || typed_.starts_with("_"))
        add(event->name->text, SymbolKind::Macro, event->macro);
    isIncomplete_ |= typed_.empty();
  }

  void addAfterRun(const CursorRun& run, const LexedToken* previous) {
    const syntax::Token* token = run.token();
    if (token && token != run.editing.tokens.data() && token[-1].is(TokenKind::BindingColon)) {
      addSemantics();
      addMacros(run);
    } else if (run.found == CursorRun::Found::Member) {
      addMembers(run.context(), run.object);
    } else if (run.qualifier) {
      addScope(run.qualifier, UINT32_MAX, false);
      for (const Description& described : descriptions())
        if (!described.scope.empty() && described.scope == run.qualifier->prefix)
          add(described.name, SymbolKind::Intrinsic, &described);
      if (run.qualifier == run.context().dxScope) add("HitObject", SymbolKind::BuiltinType);
      if (run.qualifier == run.context().vkScope) addVk();
      if (run.qualifier == run.context().globalScope) addBuiltins();
    } else if (run.found != CursorRun::Found::NewName &&
               !(previous && isOneOf(previous->kind, TokenKind::Dot, TokenKind::ColonColon))) {
      for (const sema::Scope* scope = run.scope; scope; scope = scope->parent)
        addScope(scope, run.scope->horizon, false);
      addMacros(run);
      addBuiltins();
    }
  }

  void add(llvm::StringRef label, SymbolKind kind) { add(label, kind, llvm::StringRef()); }

  /// `run` is null if no name came from one.
  Completions finish(Span replaced, const CursorRun* run) {
    Completions completions{replaced, {}, isIncomplete_ || candidates_.size() > kMostItems};
    if (candidates_.size() > kMostItems)
      std::erase_if(candidates_, [&](const Candidate& each) { return !hasLetters(each.label, typed_); });
    if (candidates_.size() > kMostItems) {
      std::vector<Candidate> closer, others;
      for (const Candidate& each : candidates_)
        (each.label.starts_with_insensitive(typed_) ? closer : others).push_back(each);
      candidates_ = std::move(closer);
      llvm::append_range(candidates_, others);
      candidates_.resize(kMostItems);
    }
    std::optional<Declarations> declarations;
    for (const Candidate& candidate : candidates_) {
      Completion& item = completions.items.emplace_back(candidate.label.str(), candidate.kind);
      if (const auto* symbol = std::get_if<const sema::Symbol*>(&candidate.source))
        describe(item, **symbol, declarations ? *declarations : declarations.emplace(run->unit()));
      else if (const auto* macro = std::get_if<const syntax::Macro*>(&candidate.source))
        item.detail = spell(**macro);
      else if (const auto* detail = std::get_if<llvm::StringRef>(&candidate.source))
        item.detail = *detail;
      if (const Description* described = candidate.described) {
        item.documentation = described->text;
        if (item.detail.empty() && (candidate.kind == SymbolKind::Intrinsic || !described->parameters.empty()))
          item.detail = signaturesOf(*described).front().label;
      }
    }
    return completions;
  }

 private:
  /// A text is the item's detail.
  using Source = std::variant<llvm::StringRef, const sema::Symbol*, const syntax::Macro*>;
  struct Candidate {
    llvm::StringRef label;
    SymbolKind kind;
    Source source;
    const Description* described;
  };

  /// An earlier name hides a later one.
  void add(llvm::StringRef label, SymbolKind kind, Source source, const Description* described = nullptr) {
    if (seen_.insert(label).second) candidates_.push_back({label, kind, source, described});
  }
  void add(llvm::StringRef label, SymbolKind kind, const Description* described) {
    add(label, kind, llvm::StringRef(), described);
  }

  void addScope(const sema::Scope* scope, uint32_t horizon, bool onlyValues) {
    llvm::SmallVector<const sema::Scope*> pending = {scope};
    while (!pending.empty()) {
      scope = pending.pop_back_val();
      if (!visited_.insert(scope).second) continue;
      const size_t first = candidates_.size();
      for (const sema::Symbol* symbol = scope->newest; symbol; symbol = symbol->older) {
        const llvm::StringRef name = symbol->name->text;
        const bool isInSight = scope->kind != sema::ScopeKind::Namespace || symbol->position <= horizon;
        // HLSL's own namespaces come with its other names.
        if (symbol->is(sema::SymbolKind::Namespace) && !symbol->location) continue;
        if (isInSight && isWordByte(name.back()) && !(onlyValues && symbol->namesType()) && name != syntax::kCursorName)
          add(name, symbol->members ? SymbolKind::Namespace : SymbolKind::Global, symbol);
      }
      // A struct is read from the top, whereas of other names the latest is the likeliest.
      if (scope->kind == sema::ScopeKind::Record)
        std::reverse(candidates_.begin() + static_cast<ptrdiff_t>(first), candidates_.end());
      for (const sema::Scope::Import* import = scope->imports; import; import = import->next)
        pending.push_back(import->scope);
    }
  }

  void addBuiltinTypes(bool inVk) {
    for (const auto& [name, group, isInVk] : kBuiltinTypes) {
      if (isInVk != inVk || isOneOf(group, syntax::BuiltinGroup::Effect, syntax::BuiltinGroup::WorkGraph)) continue;
      add(name, SymbolKind::BuiltinType);
      // There are twenty sizes of each of two dozen scalars, so they wait for the scalar's first letters.
      if (group != syntax::BuiltinGroup::Numeric || typed_.empty() || !name.starts_with(typed_.take_front(name.size())))
        continue;
      for (const char* size : {"2", "3", "4", "2x2", "2x3", "2x4", "3x2", "3x3", "3x4", "4x2", "4x3", "4x4"})
        add(saver_.save(name + size), SymbolKind::BuiltinType);
    }
    isIncomplete_ |= !inVk && typed_.empty();
  }

  void addBuiltins() {
    addBuiltinTypes(false);
    // Those with no description are Direct3D 9's, which are known only so that their error can say so.
    for (const llvm::StringRef name : sema::builtinFunctionNames())
      if (const Description* described = findDescription(Description::Kind::Function, name))
        add(name, SymbolKind::Intrinsic, described);
    for (const llvm::StringRef name : syntax::keywordNames())
      if (!name.starts_with("_") && !name.starts_with_insensitive("technique")) add(name, SymbolKind::Keyword);
    for (const llvm::StringRef name : sema::builtinConstantNames(false)) add(name, SymbolKind::Enumerator);
    for (const llvm::StringRef name : {"ResourceDescriptorHeap", "SamplerDescriptorHeap"})
      add(name, SymbolKind::Global);
    add("dx", SymbolKind::Namespace);
    if (!isDirect3D(shader_.options.target)) add("vk", SymbolKind::Namespace);
  }

  void addVk() {
    addBuiltinTypes(true);
    for (const llvm::StringRef name : sema::builtinConstantNames(true)) add(name, SymbolKind::Enumerator);
  }

  void addSemantics() {
    for (const link::SystemValueInfo& value : link::systemValues()) {
      const ir::Type* type = ir::scalarOrVectorType(value.scalar, std::max<unsigned>(value.components, 1));
      add(value.name, SymbolKind::Semantic, saver_.save(ir::describe(type)),
          findDescription(Description::Kind::Semantic, value.name));
    }
    for (const llvm::StringRef name :
         {"POSITION", "NORMAL", "TANGENT", "BINORMAL", "COLOR", "TEXCOORD", "BLENDWEIGHT", "BLENDINDICES"})
      add(name, SymbolKind::Semantic);
    for (const TokenKind word : {TokenKind::RegisterWord, TokenKind::PackOffsetWord})
      add(syntax::spellingOf(word), SymbolKind::Keyword);
  }

  void addSwizzle(const llvm::Twine& text, const ir::Type* type, size_t size) {
    add(saver_.save(text), SymbolKind::Swizzle, saver_.save(ir::describe(ir::scalarOrVectorType(type->scalar, size))));
  }

  /// The usual ones, and each that is one component longer than what has been typed.
  void addSwizzles(const ir::Type* type) {
    constexpr unsigned kLongest = 4;
    if (type->columns > kLongest) return;
    isIncomplete_ = true;
    for (const llvm::StringRef all : {"xyzw", "rgba"}) {
      const llvm::StringRef letters = all.take_front(type->columns);
      if (typed_.size() > kLongest || typed_.find_first_not_of(letters) != llvm::StringRef::npos) continue;
      if (!typed_.empty()) addSwizzle(typed_, type, typed_.size());
      for (const char letter : typed_.size() < kLongest ? letters : "")
        addSwizzle(typed_ + llvm::Twine(letter), type, typed_.size() + 1);
      for (size_t size = 2; size <= letters.size(); ++size)
        if (letters.take_front(size).starts_with(typed_)) addSwizzle(letters.take_front(size), type, size);
    }
  }

  void addMatrixComponents(const ir::Type* type) {
    for (const auto& [start, first] : {std::pair("_m", 0U), std::pair("_", 1U)})
      for (unsigned row = 0; row < type->rows; ++row)
        for (unsigned column = 0; column < type->columns; ++column)
          addSwizzle(start + llvm::Twine(row + first) + llvm::Twine(column + first), type, 1);
  }

  void addMethods(const ir::Type* object) {
    MethodTrials trials(shader_.options);
    for (const Description& method : descriptions()) {
      if (method.kind != Description::Kind::Method) continue;
      for (const Signature& signature : trials.signaturesOf(object, method, 1))
        add(method.name, SymbolKind::Method, saver_.save(signature.label), &method);
    }
    if (isOneOf(object->object.kind, ir::ObjectKind::InputPatch, ir::ObjectKind::OutputPatch))
      add("Length", SymbolKind::Field);
  }

  void addMembers(const sema::Context& cx, const ir::Type* object) {
    if (object->isMatrix()) return addMatrixComponents(object);
    if (object->isNumeric()) return addSwizzles(object);
    if (object->isObject()) return addMethods(object);
    if (const sema::Record* record = object->isStruct() ? cx.recordOf(object) : nullptr)
      addScope(record->members, UINT32_MAX, true);
  }

  static void describe(Completion& item, const sema::Symbol& symbol, const Declarations& declarations) {
    const Declaration* declaration = declarations.find(symbol);
    const size_t overloads = symbol.overloads ? symbol.overloads->all().size() : 0;
    if (overloads != 0) declaration = declarations.find(declarationOf(symbol.overloads->all().front()));
    if (symbol.is(sema::SymbolKind::Field)) item.kind = SymbolKind::Field;
    if (!declaration) return;
    item.kind = declaration->kind;
    item.detail = spell(*declaration);
    if (overloads > 1) item.detail += " (and " + std::to_string(overloads - 1) + " more)";
    item.documentation = declaration->comment();
  }

  const Shader& shader_;
  llvm::StringRef typed_;
  llvm::BumpPtrAllocator allocator_;
  llvm::StringSaver saver_{allocator_};
  std::vector<Candidate> candidates_;
  llvm::DenseSet<llvm::StringRef> seen_;
  llvm::SmallPtrSet<const sema::Scope*, 16> visited_;
  bool isIncomplete_ = false;
};

/// Whether macros are all that a directive takes here.
bool takesMacros(const LexedToken& hash) {
  using enum syntax::Directive;
  return isOneOf(hash.directive(), If, IfDefined, IfNotDefined, ElseIf, Undefine);
}

}  // namespace

Completions findCompletions(Files& files, const Shader& shader, const SourceFile& file, uint32_t offset) {
  if (std::optional<Completions> paths = completeInclude(files, shader, file, offset)) return std::move(*paths);
  const llvm::StringRef text = file.text();
  Span word{offset, static_cast<uint32_t>(offset + text.substr(offset).take_while(isWordByte).size())};
  while (word.begin != 0 && isWordByte(text[word.begin - 1])) --word.begin;
  const Span replaced{word.begin, offset};
  if (word.begin != word.end && llvm::isDigit(text[word.begin])) return {replaced};
  const MarkedFile marked(file, word);
  if (!marked.cursor) return {replaced};

  Completer completer(shader, text.slice(word.begin, offset));
  const LexedToken* hash = marked.lexed.directiveOf(marked.cursor);
  if (hash && marked.cursor == hash + 1) {
    completer.addDirectives();
    return completer.finish(replaced, nullptr);
  }
  if (hash && !takesMacros(*hash) && (hash->directive() != syntax::Directive::Define || marked.cursor == hash + 2))
    return {replaced};
  if (llvm::StringRef scope; marked.lexed.isAttributeName(marked.cursor, scope)) {
    completer.addAttributes(scope);
    return completer.finish(replaced, nullptr);
  }

  const std::unique_ptr<CursorRun> run = CursorRun::make(files, shader, marked);
  if (!run) return {replaced};
  if (hash && takesMacros(*hash)) {
    if (isOneOf(hash->directive(), syntax::Directive::If, syntax::Directive::ElseIf))
      completer.add("defined", SymbolKind::Keyword);
    completer.addMacros(*run);
  } else {
    completer.addAfterRun(*run, marked.lexed.before(marked.cursor));
  }
  return completer.finish(replaced, run.get());
}

}  // namespace hlsl2x::editor
