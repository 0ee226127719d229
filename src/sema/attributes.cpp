// Attributes in square brackets.
#include "ir/fold.h"
#include "ir/queries.h"
#include "sema/annotations.h"
#include "sema/conversions.h"
#include "sema/dxc_rules.h"
#include "sema/expressions.h"
#include "sema/lookup.h"
#include "sema/types.h"
#include "support/one_of.h"

namespace hlsl2x::sema {
namespace {

using ir::ObjectKind;

HLSL2X_ERROR(MisplacedAttribute, "attribute", "attribute '{0}' applies only to {1}");
HLSL2X_ERROR(WrongAttributeArgumentCount, "attribute", "attribute '{0}' takes {1}");
HLSL2X_ERROR(NeedsString, "attribute", "this argument of '{0}' must be a string");
HLSL2X_ERROR(UnknownImageFormat, "attribute", "'{0}' is not an image format");
HLSL2X_ERROR(FormatAgainstTexel, "attribute", "the format '{0}' does not hold texels of type '{1}'");
HLSL2X_ERROR(ConflictingHints, "attribute", "a loop cannot have both 'loop' and 'unroll'");
HLSL2X_ERROR(CountNotConstant, "not-constant",
             "the count of 'unroll' must be a constant; leave it out if it is not known");
HLSL2X_ERROR(ConflictingAttributes, "attribute", "attributes '{0}' and '{1}' cannot be used together");
HLSL2X_ERROR(SecondPushConstant, "attribute",
             "DXC takes only one push constant in a file; merge them, or choose one with #if");
HLSL2X_WARNING(UnknownAttribute, "unknown-attributes", "unknown attribute '{0}' is ignored");
HLSL2X_WARNING(VulkanAttribute, "ignored-attributes", "attribute 'vk::{0}' means nothing to Direct3D, and is ignored");
HLSL2X_WARNING(BadUnrollCount, "attribute-type",
               "the count of 'unroll' is not an unsigned integer constant, and is ignored");
HLSL2X_WARNING(MisplacedHint, "attribute-statement", "attribute '{0}' applies only to {1}, and is ignored");

/// Those that link gives meaning to, in lower case.
constexpr llvm::StringLiteral kFunctionAttributes[] = {"numthreads",
                                                       "shader",
                                                       "wavesize",
                                                       "rootsignature",
                                                       "earlydepthstencil",
                                                       "maxvertexcount",
                                                       "instance",
                                                       "domain",
                                                       "partitioning",
                                                       "outputtopology",
                                                       "outputcontrolpoints",
                                                       "patchconstantfunc",
                                                       "maxtessfactor",
                                                       "clipplanes",
                                                       "waveopsincludehelperlanes",
                                                       "noinline",
                                                       "experimental",
                                                       "nodelaunch",
                                                       "nodeisprogramentry",
                                                       "nodeid",
                                                       "nodelocalrootargumentstableindex",
                                                       "nodeshareinputof",
                                                       "nodedispatchgrid",
                                                       "nodemaxdispatchgrid",
                                                       "nodemaxrecursiondepth",
                                                       "vk::post_depth_coverage",
                                                       "vk::early_and_late_tests",
                                                       "vk::depth_unchanged",
                                                       "vk::stencil_ref_unchanged_front",
                                                       "vk::stencil_ref_greater_equal_front",
                                                       "vk::stencil_ref_less_equal_front",
                                                       "vk::stencil_ref_unchanged_back",
                                                       "vk::stencil_ref_greater_equal_back",
                                                       "vk::stencil_ref_less_equal_back"};

constexpr llvm::StringLiteral kImageFormats[] = {
    "unknown",  "rgba32f",  "rgba16f", "r32f",     "rgba8",    "rgba8snorm", "rg32f", "rg16f",       "r11g11b10f",
    "r16f",     "rgba16",   "rgb10a2", "rg16",     "rg8",      "r16",        "r8",    "rgba16snorm", "rg16snorm",
    "rg8snorm", "r16snorm", "r8snorm", "rgba32i",  "rgba16i",  "rgba8i",     "r32i",  "rg32i",       "rg16i",
    "rg8i",     "r16i",     "r8i",     "rgba32ui", "rgba16ui", "rgba8ui",    "r32ui", "rgb10a2ui",   "rg32ui",
    "rg16ui",   "rg8ui",    "r16ui",   "r8ui",     "r64ui",    "r64i"};

bool suitsFormat(const ir::Type* texel, llvm::StringRef format) {
  if (format.empty() || format == "unknown" || !texel || !texel->isNumeric()) return true;
  if (!format.ends_with("i")) return ir::isFloat(texel->scalar);
  return texel->scalar == ir::integerKind(format.starts_with("r64") ? 64 : 32, !format.ends_with("ui"));
}

std::string fullName(const syntax::Attribute& attribute) {
  return (attribute.scope.empty() ? "" : attribute.scope.str() + "::") + attribute.name.lower();
}

/// What is neither a number nor a string, such as a clip plane, is left for link to accept or refuse.
ir::AttributeArgument evaluateArgument(Context& cx, const syntax::Expr& written) {
  ir::Expr* value = analyseExpr(cx, written);
  if (value->is(ir::ExprKind::String)) return {.text = *value->text, .range = written.range};
  if (isArithmetic(value->type) && value->type->components() == 1)
    if (const std::optional<ir::Constant> constant = ir::evaluate(value))
      return {ir::convertScalar(constant->front(), value->type->scalar, ir::ScalarKind::Double).asFloat(), "",
              written.range};
  return {.range = written.range, .value = value};
}

/// Applies the attributes of one declaration.
class AttributeReader {
 public:
  AttributeReader(Context& cx, Declared& declared, ir::Annotations& annotations)
      : cx_(cx), declared_(declared), annotations_(annotations), element_(declared.type->withoutArrays()) {}

  void read(const syntax::Attribute& attribute) {
    attribute_ = &attribute;
    const std::string name = fullName(attribute);
    if (attribute.scope == "vk" && cx_.targetsDirect3D()) {
      if (cx_.options.convention == Convention::Dxc) cx_.report(attribute.range, VulkanAttribute, attribute.name);
    } else if (llvm::is_contained(kFunctionAttributes, name)) {
      if (appliesTo(isAt({Site::Function}), "functions")) passOn(name);
    } else if (const llvm::StringRef subjects = followsDxc(cx_) ? subjectsMissed(name) : ""; !subjects.empty()) {
      appliesTo(false, subjects);
    } else if (attribute.scope != "vk" || !(readResource(name) || readVarying(name) || readInlineSpirv(name))) {
      cx_.report(attribute.range, UnknownAttribute, attribute.name);
    }
  }

  void finish() {
    annotations_.attributes = cx_.module.arena.copy<ir::Attribute>(passedOn_);
    if (followsDxc(cx_)) finishAsDxc();
    const auto refuseBoth = [&](llvm::StringRef one, llvm::StringRef other) {
      cx_.report(declared_.attributes.empty() ? attribute_->range : declared_.attributes.front().range,
                 ConflictingAttributes, one, other);
    };
    if (annotations_.binding && declared_.role != ir::ResourceRole::Plain)
      refuseBoth("binding", declared_.role == ir::ResourceRole::PushConstant ? "push_constant" : "shader_record");
    if (spirv_ && spirv_->builtinInput && spirv_->builtinOutput) refuseBoth("ext_builtin_input", "ext_builtin_output");
    if (annotations_.location && !annotations_.builtin.empty()) refuseBoth("builtin", "location");
  }

 private:
  bool isAt(std::initializer_list<Site> sites) const { return llvm::is_contained(sites, declared_.site); }

  /// Where DXC is narrower than an attribute's meaning and this declaration is outside that, what it does apply to.
  llvm::StringRef subjectsMissed(llvm::StringRef name) const {
    const ir::Type* type = declared_.type.type;
    const ir::Object& object = element_->object;
    const bool isTexture = element_->is(ObjectKind::Texture),
               isBuffer = isTexture && object.dimension == ir::Dimension::Buffer;
    const bool isMember =
        isAt({Site::Field}) || (isAt({Site::Parameter, Site::Local}) && !declared_.has(syntax::Modifier::Static));
    const auto unless = [](bool holds, llvm::StringRef subjects) { return holds ? "" : subjects; };
    if (name == "vk::push_constant")
      return unless(!isAt({Site::Buffer}) && (type->isStruct() || type->isObject()), "global structs");
    if (name == "vk::shader_record_ext" || name == "vk::shader_record_nv")
      return unless(type->is(ObjectKind::ConstantBuffer) || cx_.buffer, "a cbuffer or a ConstantBuffer");
    if (name == "vk::counter_binding")
      return unless(!isMember && object.access != ir::Access::RasterizerOrdered,
                    "global structured buffers that have a counter");
    if (name == "vk::input_attachment_index")
      return unless(!isMember && !type->isArray(), "a single global subpass input");
    if (name == "vk::image_format")
      return unless(!isMember && (object.writable() || isBuffer), "global writable textures and typed buffers");
    if (name == "vk::combinedimagesampler")
      return unless(!isMember && !type->isArray() && !object.writable() && !isBuffer,
                    "a single global read-only texture or sampler");
    if (name == "vk::offset") return unless(isAt({Site::Field}), "the fields of structs");
    if (name == "vk::aliased_pointer" || name == "vk::ext_builtin_input" || name == "vk::ext_builtin_output")
      return unless(!isAt({Site::Function, Site::Field, Site::Alias, Site::Buffer}), "variables");
    return {};
  }

  /// Another push constant is refused even if no entry point uses both.
  void finishAsDxc() {
    const auto isPushConstant = [](const ir::Variable* each) {
      return each->binding->role == ir::ResourceRole::PushConstant;
    };
    if (declared_.role == ir::ResourceRole::PushConstant && llvm::any_of(cx_.module.resources, isPushConstant))
      cx_.report(attribute_->range, SecondPushConstant);
    const bool isLoose = isAt({Site::Global}) && !cx_.buffer && !declared_.has(syntax::Modifier::Static) &&
                         !declared_.type.groupshared && declared_.role == ir::ResourceRole::Plain &&
                         !annotations_.constantId && !spirv_;
    if (annotations_.binding && isLoose && !element_->isObject() && !element_->isError() && isPlainData(element_))
      cx_.report(attribute_->range, MisplacedAttribute, "binding",
                 "resources and buffers; this variable is a member of $Globals");
  }

  bool appliesTo(bool holds, llvm::StringRef subjects) {
    if (!holds && !declared_.type->isError())
      cx_.report(attribute_->range, MisplacedAttribute, attribute_->name, subjects);
    return holds;
  }

  bool takes(size_t least, size_t most) {
    const size_t count = attribute_->arguments.size();
    if (count >= least && count <= most) return true;
    const std::string wanted =
        most == 0 ? "no" : (count < least ? "at least " : "at most ") + std::to_string(count < least ? least : most);
    cx_.report(attribute_->range, WrongAttributeArgumentCount, attribute_->name,
               wanted + (wanted.ends_with(" 1") ? " argument" : " arguments"));
    return false;
  }

  uint32_t number(size_t index) {
    return constantUnsigned(cx_, *attribute_->arguments[index], "this argument").value_or(0);
  }

  llvm::StringRef text(size_t index) {
    const ir::Expr* value = analyseExpr(cx_, *attribute_->arguments[index]);
    if (value->is(ir::ExprKind::String)) return *value->text;
    if (!isError(value)) cx_.report(value->range, NeedsString, attribute_->name);
    return {};
  }

  void passOn(const std::string& name) {
    llvm::SmallVector<ir::AttributeArgument, 3> arguments;
    for (const syntax::Expr* argument : attribute_->arguments) arguments.push_back(evaluateArgument(cx_, *argument));
    passedOn_.push_back(
        {cx_.module.arena.save(name), cx_.module.arena.copy<ir::AttributeArgument>(arguments), attribute_->range});
  }

  void readNumber(std::optional<uint32_t>& field, bool fits, llvm::StringRef subjects) {
    if (appliesTo(fits, subjects) && takes(1, 1)) field = number(0);
  }

  void readImageFormat() {
    if (!appliesTo(element_->is(ObjectKind::Texture), "textures and typed buffers") || !takes(1, 1)) return;
    annotations_.imageFormat = text(0);
    if (!annotations_.imageFormat.empty() && !llvm::is_contained(kImageFormats, annotations_.imageFormat))
      cx_.report(attribute_->range, UnknownImageFormat, annotations_.imageFormat);
    else if (followsDxc(cx_) && declared_.type->isObject() && !suitsFormat(element_->element, annotations_.imageFormat))
      cx_.report(declared_.declarator.location, FormatAgainstTexel, annotations_.imageFormat, element_->element);
  }

  bool readResource(llvm::StringRef name) {
    const bool isGlobal = isAt({Site::Global, Site::Buffer});
    if (name == "vk::binding") {
      if (!appliesTo(isGlobal, "global variables and buffers") || !takes(1, 2)) return true;
      annotations_.bindingHasSet = attribute_->arguments.size() == 2;
      annotations_.binding = {.set = annotations_.bindingHasSet ? number(1) : 0, .binding = number(0)};
    } else if (name == "vk::counter_binding") {
      readNumber(annotations_.counterBinding, element_->is(ObjectKind::StructuredBuffer) && element_->object.writable(),
                 "structured buffers that have a counter");
    } else if (name == "vk::input_attachment_index") {
      readNumber(annotations_.inputAttachmentIndex,
                 element_->is(ObjectKind::Texture) && element_->object.dimension == ir::Dimension::Subpass,
                 "subpass inputs");
    } else if (name == "vk::constant_id") {
      readNumber(annotations_.constantId, isAt({Site::Global}), "global scalars");
    } else if (name == "vk::offset") {
      readNumber(declared_.offset, isAt({Site::Field}) || (isAt({Site::Global}) && cx_.buffer), "fields");
      annotations_.offsetSource = ir::OffsetSource::Vulkan;
    } else if (name == "vk::push_constant" || name == "vk::shader_record_ext" || name == "vk::shader_record_nv") {
      if (appliesTo(isGlobal && !declared_.has(syntax::Modifier::Static), "global structs") && takes(0, 0))
        declared_.role = name == "vk::push_constant" ? ir::ResourceRole::PushConstant : ir::ResourceRole::ShaderRecord;
      if (name == "vk::shader_record_nv") passOn(name.str());
    } else if (name == "vk::image_format") {
      readImageFormat();
    } else if (name == "vk::combinedimagesampler") {
      annotations_.combinedImageSampler =
          appliesTo(element_->isResource() && isOneOf(element_->object.kind, ObjectKind::Texture, ObjectKind::Sampler,
                                                      ObjectKind::ComparisonSampler),
                    "textures and samplers");
      if (followsDxc(cx_)) takes(0, 0);
    } else if (name != "vk::aliased_pointer") {  // Any pointer may alias.
      return false;
    }
    return true;
  }

  bool readVarying(llvm::StringRef name) {
    const bool fits = isAt({Site::Function, Site::Parameter, Site::Field});
    const llvm::StringRef subjects = "functions, parameters and fields";
    if (name == "vk::location" || name == "vk::index")
      readNumber(name == "vk::index" ? annotations_.index : annotations_.location, fits, subjects);
    else if (name != "vk::builtin")
      return false;
    else if (appliesTo(fits, subjects) && takes(1, 1))
      annotations_.builtin = text(0);
    return true;
  }

  ir::InlineSpirv& spirv() {
    if (!spirv_) {
      spirv_ = cx_.module.arena.make<ir::InlineSpirv>(annotations_.spirv ? *annotations_.spirv : ir::InlineSpirv());
      annotations_.spirv = spirv_;
    }
    return *spirv_;
  }

  void readDecoration(llvm::StringRef name) {
    if (!takes(1, SIZE_MAX)) return;
    ir::SpirvDecoration decoration{number(0)};
    for (size_t index = 1; index < attribute_->arguments.size(); ++index) {
      if (name == "vk::ext_decorate")
        decoration.literals.push_back(number(index));
      else if (name == "vk::ext_decorate_id")
        decoration.ids.push_back(settle(cx_, analyseExpr(cx_, *attribute_->arguments[index])));
      else
        decoration.strings.push_back(text(index));
    }
    spirv().decorations.push_back(std::move(decoration));
  }

  void readTypeDefinition() {
    if (!appliesTo(isAt({Site::Function}), "functions") || !takes(2, 2)) return;
    const std::array<ir::AttributeArgument, 2> arguments = {{{number(0)}, {number(1)}}};
    passedOn_.push_back(
        {"vk::ext_type_def", cx_.module.arena.copy<ir::AttributeArgument>(arguments), attribute_->range});
  }

  bool readInlineSpirv(llvm::StringRef name) {
    if (name == "vk::ext_capability") {
      if (takes(1, 1)) spirv().capabilities.push_back(number(0));
    } else if (name == "vk::ext_extension") {
      if (takes(1, 1)) spirv().extensions.push_back(text(0));
    } else if (name == "vk::ext_decorate" || name == "vk::ext_decorate_id" || name == "vk::ext_decorate_string") {
      readDecoration(name);
    } else if (name == "vk::spvexecutionmode") {
      if (appliesTo(isAt({Site::Function}), "functions") && takes(1, 1)) spirv().executionModes.push_back({number(0)});
    } else if (name == "vk::ext_instruction") {
      if (!appliesTo(isAt({Site::Function}), "functions") || !takes(1, 2)) return true;
      spirv().opcode = number(0);
      if (attribute_->arguments.size() == 2) spirv().instructionSet = text(1);
    } else if (name == "vk::ext_storage_class") {
      readNumber(spirv().storageClass, !isAt({Site::Function, Site::Field}), "variables and parameters");
    } else if (name == "vk::ext_builtin_input") {
      readNumber(spirv().builtinInput, declared_.has(syntax::Modifier::Static) && declared_.type.isConst,
                 "static const variables");
    } else if (name == "vk::ext_builtin_output") {
      readNumber(spirv().builtinOutput, declared_.has(syntax::Modifier::Static), "static variables");
    } else if (name == "vk::ext_literal" || name == "vk::ext_reference") {
      (name == "vk::ext_literal" ? spirv().literal : spirv().reference) =
          appliesTo(isAt({Site::Parameter}), "parameters");
    } else if (name == "vk::ext_type_def") {
      readTypeDefinition();
    } else {
      return false;
    }
    return true;
  }

  Context& cx_;
  Declared& declared_;
  ir::Annotations& annotations_;
  const ir::Type* element_;
  const syntax::Attribute* attribute_ = nullptr;
  ir::InlineSpirv* spirv_ = nullptr;
  llvm::SmallVector<ir::Attribute, 4> passedOn_;
};

struct Hint {
  llvm::StringLiteral name;
  ir::ControlHint hint;
  enum Subject : uint8_t { Loops, Branches, Switches } subject;
};

constexpr Hint kHints[] = {
    {"unroll", ir::ControlHint::Unroll, Hint::Loops},     {"loop", ir::ControlHint::Loop, Hint::Loops},
    {"fastopt", ir::ControlHint::None, Hint::Loops},      {"allow_uav_condition", ir::ControlHint::None, Hint::Loops},
    {"branch", ir::ControlHint::Branch, Hint::Branches},  {"flatten", ir::ControlHint::Flatten, Hint::Branches},
    {"forcecase", ir::ControlHint::None, Hint::Switches}, {"call", ir::ControlHint::None, Hint::Switches},
};

uint32_t unrollCount(Context& cx, const syntax::Expr& written) {
  // A macro that is not defined leaves a bare name, which DXC lets pass.
  if (followsDxc(cx) && written.is(syntax::ExprKind::Name) && !written.name->isQualified() &&
      !lookup(cx, *written.name).symbol) {
    cx.report(written.range, BadUnrollCount);
    return 0;
  }
  const ir::AttributeArgument argument = evaluateArgument(cx, written);
  const std::optional<double> count = argument.number;
  if (count && *count >= 0 && *count <= UINT32_MAX && std::trunc(*count) == *count)
    return static_cast<uint32_t>(*count);
  // Of a bare name DXC reads the initialiser, and only warns if there is none.
  const ir::Variable* named = argument.value ? ir::rootVariable(argument.value) : nullptr;
  const bool passes = count || (written.is(syntax::ExprKind::Name) &&
                                (!named || !named->initialiser || ir::evaluate(named->initialiser)));
  cx.report(written.range, passes || !followsDxc(cx) ? BadUnrollCount : CountNotConstant);
  return 0;
}

bool suits(const Hint& hint, const ir::Stmt* stmt) {
  if (!stmt) return false;
  if (hint.subject == Hint::Loops) return stmt->isLoop();
  return stmt->is(ir::StmtKind::Switch) || (hint.subject == Hint::Branches && stmt->is(ir::StmtKind::If));
}

}  // namespace

void applyAttributes(Context& cx, Declared& declared, ir::Annotations& annotations) {
  AttributeReader reader(cx, declared, annotations);
  for (const syntax::Attribute& attribute : declared.attributes) reader.read(attribute);
  for (const syntax::Attribute& attribute : declared.declarator.bindings->attributes) reader.read(attribute);
  reader.finish();
}

llvm::ArrayRef<llvm::StringLiteral> functionAttributeNames() { return kFunctionAttributes; }

std::vector<llvm::StringRef> statementAttributeNames() {
  std::vector<llvm::StringRef> names;
  for (const Hint& hint : kHints) names.push_back(hint.name);
  return names;
}

void applyStatementAttributes(Context& cx, const syntax::Stmt& written, ir::Stmt* stmt) {
  constexpr const char* kSubjects[] = {"loops", "'if' and 'switch'", "'switch'"};
  for (const syntax::Attribute& attribute : written.attributes) {
    const Hint* hint =
        llvm::find_if(kHints, [&](const Hint& each) { return attribute.name.equals_insensitive(each.name); });
    if (hint == std::end(kHints) && followsDxc(cx) && llvm::is_contained(kFunctionAttributes, fullName(attribute)) &&
        attribute.scope.empty()) {
      cx.report(attribute.range, MisplacedAttribute, attribute.name, "functions");
    } else if (followsDxc(cx) && !cx.targetsDirect3D() &&
               isOneOf(fullName(attribute), "vk::location", "vk::binding", "vk::builtin")) {
      cx.report(attribute.range, MisplacedAttribute, attribute.name, "declarations");
    } else if (hint == std::end(kHints)) {
      cx.report(attribute.range, UnknownAttribute, attribute.name);
    } else if (!suits(*hint, stmt)) {
      cx.report(attribute.range, MisplacedHint, attribute.name, kSubjects[hint->subject]);
    } else if (hint->hint != ir::ControlHint::None) {
      if (stmt->isLoop() && stmt->hint != ir::ControlHint::None && stmt->hint != hint->hint)
        cx.report(written.attributes.front().range, ConflictingHints);
      stmt->hint = hint->hint;
      if (hint->hint == ir::ControlHint::Unroll && !attribute.arguments.empty())
        stmt->unrollCount = unrollCount(cx, *attribute.arguments[0]);
    }
  }
}

}  // namespace hlsl2x::sema
