#include "target/glsl/printer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "ir/fold.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "support/platform/stack.h"
#include "target/glsl/reserved_words.h"

namespace hlsl2x::glsl {

using ir::Expr;
using ir::ExprKind;
using ir::Storage;

namespace {

HLSL2X_ERROR(AboveLimit, "glsl-limit", "{0} is {1}, but {2} takes at most {3}");

bool hasSpirvStorage(const ir::Variable& variable) {
  const ir::InlineSpirv* spirv = variable.annotations->spirv;
  return spirv && (spirv->builtinInput || spirv->builtinOutput || spirv->storageClass);
}

bool neverReturns(const ir::Function& function) {
  bool returns = !function.body.empty() && function.body.back()->is(ir::StmtKind::Return);
  if (!returns) ir::forEachOuterStmt(function.body, [&](ir::Stmt& stmt) { returns |= stmt.is(ir::StmtKind::Return); });
  return !returns;
}

}  // namespace

Printer::Printer(lower::Context& lowered, const Dialect& dialect, const ir::EntryPoint& entry,
                 const PrinterOptions& options)
    : SourcePrinter(lowered),
      dialect_(dialect),
      entry_(entry),
      options_(options),
      usage_(findUsage(lowered.module, entry)),
      requirements_(dialect, lowered.diagnostics),
      builder_(lowered.module),
      where_(entry.function->range) {}

// The text is made from the bottom up, since the code decides which types, modes and extensions are declared above it.
std::string Printer::print() {
  require(stageFeature(entry_.stage));
  const bool keepsUnused = context.options.bindings.keepUnused;
  for (const ir::Variable* global : context.module.globals)
    if (global->storage == Storage::Resource && (usage_.of(*global).used || keepsUnused)) writeResource(*global);
  out.blankLine();
  for (const bool inputs : {true, false})
    for (const ir::Variable* variable : entry_.interface)
      if ((variable->storage == Storage::Input) == inputs) writeInterface(*variable);
  out.blankLine();
  for (const ir::Variable* global : context.module.globals)
    if (usage_.of(*global).used) writeGlobal(*global);
  for (const ir::Function* function : usage_.functions) writeFunction(*function);
  target::TextBuffer code = std::exchange(out, {});

  writeStageLayout();
  out.blankLine();
  for (const llvm::StringRef declaration : instructions_) writeDefaults({}, declaration);
  writeTypeDefinitions();
  target::TextBuffer definitions = std::exchange(out, {});

  writeHeader();
  out.append(std::move(definitions));
  out.append(std::move(code));
  return takeText();
}

void Printer::writeHeader() {
  const char* profile = dialect_.isVulkan() ? "" : dialect_.isEs() ? " es" : " core";
  out.directive("#version " + std::to_string(dialect_.isVulkan() ? 460 : dialect_.version) + profile);
  for (const llvm::StringRef extension : requirements_.extensions()) writeExtension(extension);
  for (const auto& [number, file] : llvm::enumerate(files_))
    out.comment(("// Source " + llvm::Twine(number + 1) + " is " + file).str());
  if (!dialect_.isEs()) return;
  out.blankLine();
  for (const char* type : {"float", "int"}) {
    out << "precision highp " << type;
    endStatement();
  }
}

void Printer::writeExtension(llvm::StringRef name) {
  // WebGL has this one under a name of its own.
  const bool hasWebName = dialect_.version == 300 && name == "GL_EXT_clip_cull_distance";
  if (hasWebName) {
    out.directive("#ifdef GL_ANGLE_clip_cull_distance");
    out.directive("#extension GL_ANGLE_clip_cull_distance : require");
    out.directive("#else");
  }
  out.directive(("#extension " + name + " : require").str());
  if (hasWebName) out.directive("#endif");
}

void Printer::writeGlobal(const ir::Variable& variable) {
  moveTo(variable.range);
  if (variable.storage == Storage::SpecConstant) return writeSpecConstant(variable);
  if (variable.storage != Storage::Static && variable.storage != Storage::Groupshared) return;
  writeCommented(*variable.annotations, [&] {
    if (variable.storage == Storage::Groupshared) out << "shared ";
    writeLocal(variable);
    if (variable.initialiser && variable.storage == Storage::Static && !hasSpirvStorage(variable)) {
      out << " = ";
      writeArgument(*variable.initialiser);
    }
    out << ';';
  });
}

void Printer::writeSpecConstant(const ir::Variable& variable) {
  const uint32_t id = *variable.annotations->constantId;
  const auto declare = [&](llvm::StringRef value = {}) {
    out << "const ";
    writeDeclarator(variable.type, variable.name);
    out << " = " << value;
    if (value.empty()) writeArgument(*variable.initialiser);
    endStatement();
  };
  writeComment(*variable.annotations);
  if (!dialect_.isVulkan()) {
    // OpenGL has no specialisation, so a macro that the application may define takes its place.
    const std::string macro = kSpecConstantMacro.str() + std::to_string(id);
    out.directive("#ifdef " + macro);
    declare(macro);
    out.directive("#else");
    declare();
    return out.directive("#endif");
  }

  limit("the constant's id", id, kHighestConstantId);
  const ir::Variable& first = *specConstants_.try_emplace(id, &variable).first->second;
  if (&first == &variable) {
    writeLayout({"constant_id = " + std::to_string(id)});
    return declare();
  }
  // GLSL gives an id to one constant, for which the others can only be further names.
  if (first.type != variable.type || ir::evaluate(first.initialiser) != ir::evaluate(variable.initialiser))
    refuse("a constant with the id of '" + first.name.str() + "' but another type or default");
  declare(first.name);
}

void Printer::writeFunction(const ir::Function& function) {
  moveTo(function.range);
  out.blankLine();
  writeComment(*function.annotations);
  if (function.annotations->spirv && function.annotations->spirv->opcode) return writeSpirvInstruction(function);

  markLine(function.range);
  writeSignature(function);
  out.openBlock();
  // GLSL lets only `main` order its accesses, and only outside control flow.
  const bool ordered = &function == entry_.function && requirements_.contains(Feature::Interlock);
  const auto writeInterlock = [&](const char* end) {
    out << end << "InvocationInterlockARB()";
    endStatement();
  };
  if (ordered) writeInterlock("begin");
  writeBody(function);
  if (ordered) writeInterlock("end");
  if (!function.result->isVoid() && neverReturns(function)) {
    // GLSL wants a `return` even after a loop that only `discard` leaves.
    ir::Block ending;
    ending.push_back(builder_.statement(ir::StmtKind::Return,
                                        builder_.use(builder_.local(ending, "hlsl_unreached", function.result))));
    for (const ir::Stmt* stmt : ending) writeStatement(*stmt);
  }
  out.closeBlock();
  out.endLine();
}

void Printer::writeSignature(const ir::Function& function) {
  const std::vector<ir::Variable*>& parameters = function.parameters;
  writePrecision(function.minPrecision, function.result);
  writeType(function.result);
  out << ' ' << function.name;
  const bool spansLines =
      parameters.size() > 1 &&
      target::LineBreaks({parameters.front()->range.begin, parameters.back()->range.begin}, context.sources).remain();
  writeParameters(parameters.size(), [&](size_t i) { writeParameter(*parameters[i]); }, spansLines);
}

void Printer::writeParameter(const ir::Variable& parameter) {
  moveTo(parameter.range);
  const ir::InlineSpirv* spirv = parameter.annotations->spirv;
  if (parameter.annotations->precise && dialect_.allows(Feature::Precise)) writePrecise();
  if (spirv && spirv->literal)
    out << "spirv_literal ";
  else if (parameter.direction == ir::Direction::Reference)
    out << "spirv_by_reference ";
  else if (parameter.direction != ir::Direction::In)
    out << (parameter.direction == ir::Direction::Out ? "out " : "inout ");
  writePrecision(parameter.minPrecision, parameter.type);
  writeDeclarator(parameter.type, parameter.name);
}

void Printer::writePrecise() {
  require(Feature::Precise);
  out << "precise ";
}

void Printer::writeLocal(const ir::Variable& variable) {
  // glslang takes a precise global for a local of `main`, so spreadPrecise qualifies what is stored in it instead.
  const bool precise = variable.annotations->precise && !variable.isGlobal() && dialect_.allows(Feature::Precise);
  const bool isConst = variable.isConst && variable.initialiser && !hasSpirvStorage(variable) &&
                       !ir::contains(variable.type, [](const ir::Type* part) { return part->isObject(); });
  if (hasSpirvStorage(variable) && !variable.isGlobal()) refuse("a local with an inline SPIR-V storage class");
  if (variable.annotations->spirv) writeSpirvQualifiers(*variable.annotations->spirv);
  if (isConst && isConstant(*variable.initialiser)) {
    constants_.insert(&variable);
    out << "const ";
  } else if (precise) {
    writePrecise();
  } else if (isConst && !variable.isGlobal() && dialect_.has(Feature::RuntimeConst)) {
    out << "const ";
  }
  writePrecision(variable.minPrecision, variable.type);
  writeDeclarator(variable.type, variable.name);
}

bool Printer::isConstant(const Expr& expr) const {
  HLSL2X_ENSURE_STACK(isConstant(expr));
  if (expr.is(ExprKind::Variable)) return constants_.contains(expr.variable);
  if (expr.is(ExprKind::Call) || expr.is(ExprKind::Intrinsic) || expr.is(ExprKind::Assign) || ir::isIncrement(&expr))
    return false;
  return llvm::all_of(expr.operands, [&](const Expr* operand) { return isConstant(*operand); });
}

void Printer::writeStatement(const ir::Stmt& stmt) {
  moveTo(stmt.range);
  const Expr* value = stmt.is(ir::StmtKind::Declare) ? stmt.variable->initialiser
                      : stmt.is(ir::StmtKind::Expr)  ? stmt.expr
                                                     : nullptr;
  if (stmt.is(ir::StmtKind::Discard) && options_.demote) {
    require(Feature::Demote);
    markLine(stmt.range);
    out << "demote";
    return endStatement();
  }
  if (!value || !value->is(ExprKind::Intrinsic)) return SourcePrinter::writeStatement(stmt);

  if (value->is(ir::Intrinsic::ExecutionMode) || value->is(ir::Intrinsic::ExecutionModeId)) return;
  markLine(stmt.range);
  if (value->is(ir::Intrinsic::Barrier)) return writeBarrier(*value, true);
  if (ir::takesTexOperands(value->intrinsic) && value->given(ir::Tex::Status)) return writeSparseRead(*stmt.variable);
  SourcePrinter::writeStatement(stmt);
}

void Printer::writeHint(const ir::Stmt& stmt) {
  const bool forLoops = stmt.hint == ir::ControlHint::Unroll || stmt.hint == ir::ControlHint::Loop;
  if (!dialect_.allows(Feature::ControlHints) || forLoops != stmt.isLoop() || context.options.text.minify) return;
  static constexpr const char* kNames[] = {"", "unroll", "dont_unroll", "branch", "flatten"};
  require(Feature::ControlHints);
  out << "[[" << kNames[static_cast<unsigned>(stmt.hint)] << "]] ";
}

void Printer::writeLineDirective(unsigned line, llvm::StringRef file) {
  if (dialect_.allows(Feature::FileNames)) {
    require(Feature::FileNames);
    // glslang reads no escapes in this name.
    std::string name = file.str();
    std::ranges::replace_if(name, [](unsigned char c) { return c == '"' || c < ' '; }, '_');
    return out.directive("#line " + std::to_string(line) + " \"" + name + "\"");
  }
  files_.insert(file);
  out.directive("#line " + std::to_string(line) + " " + std::to_string(llvm::find(files_, file) - files_.begin() + 1));
}

void Printer::writeLayout(const Qualifiers& qualifiers) {
  if (!qualifiers.empty()) out << "layout(" << llvm::join(qualifiers, ", ") << ") ";
}

llvm::StringRef Printer::uniqueName(llvm::StringRef base, llvm::StringRef suffix) {
  ir::Module& module = context.module;
  std::string stem = (base + "_" + suffix).str();
  if (names_.empty()) {
    // Few names could clash with one that has a suffix.
    const auto note = [&](llvm::StringRef name) {
      if (name.contains('_')) names_.insert(name);
    };
    for (const ir::Variable* global : module.globals) note(global->name);
    for (const ir::Function* function : module.functions) {
      note(function->name);
      for (const ir::Variable* parameter : function->parameters) note(parameter->name);
      ir::forEachOuterStmt(function->body, [&](const ir::Stmt& stmt) {
        if (stmt.variable) note(stmt.variable->name);
      });
    }
    for (const ir::Struct* record : ir::usedStructs(module)) {
      note(record->name);
      for (const ir::Field& field : record->fields) note(field.name);
    }
  }
  if (const size_t doubled = stem.find("__"); doubled != std::string::npos) stem.erase(doubled, 1);
  if (isReserved(stem)) stem.insert(0, "user_");
  std::string name = stem;
  for (unsigned number = 2; !names_.insert(name).second; ++number) name = stem + std::to_string(number);
  return module.arena.save(name);
}

void Printer::limit(llvm::StringRef what, uint64_t number, uint64_t highest) {
  if (number > highest) context.diagnostics.report(where_, AboveLimit, what, number, dialect_, highest);
}

void Printer::refuse(llvm::StringRef what) { context.diagnostics.report(where_, Inexpressible, what, dialect_); }

}  // namespace hlsl2x::glsl
