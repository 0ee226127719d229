#include "sema/annotations.h"

#include "sema/conversions.h"
#include "sema/dxc_rules.h"
#include "sema/expressions.h"
#include "sema/types.h"
#include "support/one_of.h"

namespace hlsl2x::sema {
namespace {

using ir::ObjectKind;
using ir::ParameterRole;
using syntax::Modifier;

HLSL2X_ERROR(MisplacedModifier, "modifier", "{0} cannot be '{1}'");
HLSL2X_ERROR(ConflictingModifiers, "modifier", "'{0}' and '{1}' cannot be used together");
HLSL2X_ERROR(MissingDirection, "modifier", "a '{0}' parameter must also be '{1}'");
HLSL2X_ERROR(MisplacedBinding, "binding", "{0} cannot have a {1}");
HLSL2X_ERROR(WrongRegisterClass, "register-class", "'{0}' needs a '{1}' register, not '{2}'");
HLSL2X_ERROR(ConflictingRegisters, "register-conflict", "'{0}' already has another '{1}' register");
HLSL2X_ERROR(MisplacedPackOffset, "packoffset", "only the members of a cbuffer or tbuffer can have a packoffset");
HLSL2X_ERROR(LateModifier, "modifier", "'{0}' must come before the type");
HLSL2X_ERROR(SignedReserved, "modifier", "DXC reserves the word 'signed'; remove it");
HLSL2X_ERROR(BufferRegisterForStage, "register-class", "the register of a buffer cannot name a stage; remove '{0}'");
HLSL2X_WARNING(OverriddenPackOffset, "packoffset-override", "a later packoffset overrides this one");
HLSL2X_WARNING(RepeatedModifier, "ignored-attributes", "'{0}' is repeated");
HLSL2X_WARNING(OverriddenModifier, "specifier-override", "'{1}' overrides '{0}'");

constexpr uint64_t maskOf(std::initializer_list<Modifier> modifiers) {
  uint64_t mask = 0;
  for (const Modifier modifier : modifiers) mask |= uint64_t{1} << static_cast<unsigned>(modifier);
  return mask;
}

/// Those that `applyModifiers` checks against the type instead.
constexpr uint64_t kTypeModifiers = maskOf({Modifier::Groupshared, Modifier::Precise, Modifier::GloballyCoherent,
                                            Modifier::ReorderCoherent, Modifier::RowMajor, Modifier::ColumnMajor,
                                            Modifier::Snorm, Modifier::Unorm, Modifier::Unsigned, Modifier::Signed});
constexpr uint64_t kSmooth =
    maskOf({Modifier::Linear, Modifier::Centroid, Modifier::NoPerspective, Modifier::Sample, Modifier::Center});
constexpr uint64_t kInterpolation = kSmooth | maskOf({Modifier::NoInterpolation});
constexpr uint64_t kPrimitives =
    maskOf({Modifier::Point, Modifier::Line, Modifier::Triangle, Modifier::LineAdj, Modifier::TriangleAdj});
constexpr uint64_t kMeshRoles =
    maskOf({Modifier::Vertices, Modifier::Indices, Modifier::Primitives, Modifier::Payload});
constexpr uint64_t kReads = maskOf({Modifier::In, Modifier::InOut});
constexpr uint64_t kWrites = maskOf({Modifier::Out, Modifier::InOut});
constexpr uint64_t kAttributeConstants = maskOf({Modifier::Const, Modifier::Constexpr, Modifier::Static});

/// No modifier of the first group may stand with one of the second.
constexpr std::pair<uint64_t, uint64_t> kConflicts[] = {
    {maskOf({Modifier::Static}), maskOf({Modifier::Extern, Modifier::Uniform, Modifier::Shared, Modifier::Export})},
    {maskOf({Modifier::Groupshared}), maskOf({Modifier::Extern, Modifier::Uniform}) | kReads | kWrites},
    {maskOf({Modifier::Uniform}), kInterpolation | kPrimitives | kWrites},
    {maskOf({Modifier::NoInterpolation}), kSmooth},
    {maskOf({Modifier::RowMajor}), maskOf({Modifier::ColumnMajor})},
    {maskOf({Modifier::Snorm}), maskOf({Modifier::Unorm})},
    {kPrimitives, kInterpolation},
    {kReads, kReads},
    {kWrites, kWrites},
    {kPrimitives, kPrimitives},
    {kMeshRoles, kMeshRoles},
};

struct SiteRules {
  const char* description;
  uint64_t modifiers;
};

SiteRules rulesOf(Site site) {
  switch (site) {
    case Site::Global:
      return {"a global variable",
              kAttributeConstants | maskOf({Modifier::Extern, Modifier::Uniform, Modifier::Shared, Modifier::Inline})};
    case Site::Local: return {"a local variable", kAttributeConstants | maskOf({Modifier::Volatile})};
    case Site::Field: return {"a field", kInterpolation};
    case Site::StaticMember: return {"a static member", kAttributeConstants | kInterpolation};
    case Site::Parameter:
      return {"a parameter", maskOf({Modifier::Const, Modifier::Uniform}) | kReads | kWrites | kInterpolation |
                                 kPrimitives | kMeshRoles};
    case Site::Function:
      return {"a function",
              kAttributeConstants | kInterpolation | maskOf({Modifier::Extern, Modifier::Inline, Modifier::Export})};
    case Site::Alias: return {"a typedef", maskOf({Modifier::Const, Modifier::Volatile, Modifier::Typedef})};
    case Site::Buffer: return {"a buffer", 0};
  }
  return {};
}

void checkPair(Context& cx, Modifier earlier, const syntax::WrittenModifier& later) {
  const uint64_t one = maskOf({earlier});
  const uint64_t other = maskOf({later.modifier});
  if (one == other && (one & (kInterpolation | kPrimitives | kMeshRoles)) != 0) {
    cx.report(later.location, RepeatedModifier, syntax::spellingOf(earlier));
    return;
  }
  if ((one | other) == maskOf({Modifier::Centroid, Modifier::Sample}))
    cx.report(later.location, OverriddenModifier, "centroid", "sample");
  const auto forbids = [&](const std::pair<uint64_t, uint64_t>& groups) {
    return ((groups.first & one) != 0 && (groups.second & other) != 0) ||
           ((groups.first & other) != 0 && (groups.second & one) != 0);
  };
  if (llvm::any_of(kConflicts, forbids))
    cx.report(later.location, ConflictingModifiers, syntax::spellingOf(earlier), syntax::spellingOf(later.modifier));
}

void checkModifiersAsDxc(Context& cx, const syntax::Type& written, Site site) {
  constexpr uint64_t kLeading = kReads | kWrites | kPrimitives |
                                maskOf({Modifier::Shared, Modifier::Uniform, Modifier::Export, Modifier::Linear,
                                        Modifier::NoInterpolation, Modifier::NoPerspective, Modifier::Centroid,
                                        Modifier::RowMajor, Modifier::ColumnMajor, Modifier::Snorm, Modifier::Unorm});
  const syntax::WrittenModifier& last = written.modifiers.back();
  if (last.location == written.range.end && (maskOf({last.modifier}) & kLeading) != 0)
    cx.report(last.location, LateModifier, syntax::spellingOf(last.modifier));
  if (written.has(Modifier::Constexpr) && cx.version() <= kHlsl2021)
    cx.report(written.range, MisplacedModifier, rulesOf(site).description, "constexpr");
  if (written.has(Modifier::Signed) && cx.version() <= kHlsl2021) cx.report(written.range, SignedReserved);
  if (written.has(Modifier::Groupshared) && written.has(Modifier::Typedef))
    cx.report(written.range, MisplacedModifier, rulesOf(site).description, "groupshared");
  if (site == Site::Global && written.has(Modifier::Inline))
    cx.report(written.range, MisplacedModifier, rulesOf(site).description, "inline");
}

ParameterRole roleOf(const Declared& declared) {
  constexpr std::pair<Modifier, ParameterRole> kRoles[] = {
      {Modifier::Point, ParameterRole::Point},
      {Modifier::Line, ParameterRole::Line},
      {Modifier::Triangle, ParameterRole::Triangle},
      {Modifier::LineAdj, ParameterRole::LineAdjacency},
      {Modifier::TriangleAdj, ParameterRole::TriangleAdjacency},
      {Modifier::Vertices, ParameterRole::Vertices},
      {Modifier::Indices, ParameterRole::Indices},
      {Modifier::Primitives, ParameterRole::Primitives},
      {Modifier::Payload, ParameterRole::Payload},
  };
  if (declared.site != Site::Parameter) return ParameterRole::None;
  for (const auto& [modifier, role] : kRoles)
    if (declared.has(modifier)) return role;
  if (declared.type->is(ObjectKind::InputPatch)) return ParameterRole::InputPatch;
  return declared.type->is(ObjectKind::OutputPatch) ? ParameterRole::OutputPatch : ParameterRole::None;
}

/// The register classes that a declaration of this type may name, its own first; empty if it may name any.
llvm::StringRef registerClassesOf(const ir::Type* declaredType) {
  const ir::Type* type = declaredType->withoutArrays();
  if (type->isNumeric()) return "cbi";
  if (!type->isResource()) return "";
  if (type->object.writable()) return "u";
  if (type->is(ObjectKind::ConstantBuffer)) return "b";
  // Direct3D 9 had one kind of register for textures and samplers.
  if (type->is(ObjectKind::Sampler) || type->is(ObjectKind::ComparisonSampler)) return "st";
  return type->is(ObjectKind::Texture) && type->object.dimension != ir::Dimension::Buffer ? "ts" : "t";
}

/// `register(ps, t0)` counts only in a pixel shader.
bool appliesToStage(const Context& cx, const syntax::Register& written) {
  if (written.profile.empty()) return true;
  const Stage stage = cx.options.stage.value_or(Stage::Library);
  return hasOwnProfile(stage) && written.profile.starts_with_insensitive(profilePrefix(stage));
}

void applyRegisters(Context& cx, Declared& declared, ir::Annotations& annotations) {
  const llvm::StringRef name = declared.declarator.name.text();
  const llvm::StringRef classes = registerClassesOf(declared.type.type);
  llvm::SmallVector<ir::Register, 2> registers;
  llvm::SmallVector<llvm::StringRef, 2> profiles;
  for (const syntax::Register& written : declared.declarator.bindings->registers) {
    const char letter = written.registerClass;
    if (letter != 0 && !classes.empty() && !classes.contains(letter)) {
      cx.report(written.range, WrongRegisterClass, name, classes.front(), letter);
      continue;
    }
    if (declared.site == Site::Buffer && letter != 0 && !written.profile.empty() && followsDxc(cx))
      cx.report(written.range, BufferRegisterForStage, written.profile);
    uint32_t number = written.number;
    if (written.offset)
      number +=
          constantInteger(cx, cast(cx, analyseExpr(cx, *written.offset), ir::uintType(), written.range), "a register")
              .value_or(0);
    // To DXC a register for no stage is one for every stage, so another cannot override it.
    const syntax::Register& first = declared.declarator.bindings->registers.front();
    if (followsDxc(cx) && first.registerClass == letter && first.number != written.number &&
        (first.profile.empty() || written.profile.empty() || first.profile == written.profile)) {
      cx.report(first.range, ConflictingRegisters, name, letter);
      continue;
    }
    if (!appliesToStage(cx, written)) continue;
    if (letter == 'c' && !cx.buffer && declared.site == Site::Global && !declared.offset) {
      declared.offset = llvm::SaturatingMultiply(number, 16U);
      annotations.offsetSource = ir::OffsetSource::Register;
    }
    if (letter == 'c' || letter == 'i' || classes == "cbi") continue;

    const ir::Register made{letter, letter != 0 ? std::optional(number) : std::nullopt, written.space, written.range};
    auto* earlier = llvm::find_if(registers, [&](const ir::Register& each) { return each.registerClass == letter; });
    if (earlier == registers.end()) {
      registers.push_back(made);
      profiles.push_back(written.profile);
    } else if (profiles[earlier - registers.begin()] != written.profile) {
      if (!written.profile.empty()) *earlier = made;
    } else if (earlier->number != made.number) {
      cx.report(written.range, ConflictingRegisters, name, letter);
    }
  }
  annotations.registers = cx.module.arena.copy<ir::Register>(registers);
}

void applyBindings(Context& cx, Declared& declared, ir::Annotations& annotations) {
  const syntax::Bindings& bindings = *declared.declarator.bindings;
  if (!bindings.semantics.empty()) {
    const syntax::Semantic& semantic = bindings.semantics.back();
    if (declared.site == Site::Local || declared.site == Site::Alias)
      cx.report(semantic.location, MisplacedBinding, rulesOf(declared.site).description, "semantic");
    annotations.semantic = semantic.text;
    annotations.semanticRange = semantic.location;
  }
  if (!bindings.packOffsets.empty()) {
    const syntax::PackOffset& last = bindings.packOffsets.back();
    if (declared.site != Site::Global || !cx.buffer) cx.report(last.range, MisplacedPackOffset);
    if (bindings.packOffsets.front().bytes != last.bytes)
      cx.report(bindings.packOffsets.front().range, OverriddenPackOffset);
    declared.offset = last.bytes;
    annotations.offsetSource = ir::OffsetSource::PackOffset;
  }
  if (!bindings.payloadAccesses.empty() && declared.site != Site::Field)
    cx.report(bindings.payloadAccesses.front().range, MisplacedBinding, rulesOf(declared.site).description,
              "payload access qualifier");
  else if (!bindings.payloadAccesses.empty())
    applyPayloadAccesses(cx, declared.declarator, annotations);
  if (!bindings.registers.empty()) applyRegisters(cx, declared, annotations);
}

bool saysNothing(const Context& cx, const Declared& declared) {
  constexpr uint64_t kRecorded =
      kInterpolation | kPrimitives | kMeshRoles | maskOf({Modifier::Uniform, Modifier::Export});
  const bool hasOrientation = declared.site != Site::Field && cx.isRowMajor(declared.type);
  return declared.attributes.empty() && declared.comment.empty() &&
         declared.declarator.bindings == &syntax::kNoBindings &&
         (!declared.written || (declared.written->modifierMask & kRecorded) == 0) && !declared.type.precise &&
         !declared.type.globallyCoherent && !declared.type.spirv && !hasOrientation &&
         !declared.type->is(ObjectKind::InputPatch) && !declared.type->is(ObjectKind::OutputPatch);
}

}  // namespace

void checkModifiers(Context& cx, const syntax::Type& written, Site site) {
  if (written.modifierMask == 0) return;
  const SiteRules rules = rulesOf(site);
  if (followsDxc(cx)) checkModifiersAsDxc(cx, written, site);
  llvm::SmallVector<Modifier, 8> seen;
  for (const syntax::WrittenModifier& each : written.modifiers) {
    if ((maskOf({each.modifier}) & (rules.modifiers | kTypeModifiers)) == 0) {
      cx.report(each.location, MisplacedModifier, rules.description, syntax::spellingOf(each.modifier));
      continue;
    }
    for (const Modifier earlier : seen) checkPair(cx, earlier, each);
    if (!llvm::is_contained(seen, each.modifier)) seen.push_back(each.modifier);
    const bool isPayload = each.modifier == Modifier::Payload;
    if ((maskOf({each.modifier}) & kMeshRoles) != 0 && (written.modifierMask & (isPayload ? kReads : kWrites)) == 0)
      cx.report(each.location, MissingDirection, syntax::spellingOf(each.modifier), isPayload ? "in" : "out");
  }
}

void annotate(Context& cx, Declared& declared) {
  if (saysNothing(cx, declared)) return;
  ir::Annotations& annotations = *cx.module.arena.make<ir::Annotations>();
  declared.annotations = &annotations;
  annotations.comment = declared.comment;
  annotations.interpolation = {.linear = declared.has(Modifier::Linear),
                               .flat = declared.has(Modifier::NoInterpolation),
                               .noPerspective = declared.has(Modifier::NoPerspective),
                               .centroid = declared.has(Modifier::Centroid) && !declared.has(Modifier::Sample),
                               .sample = declared.has(Modifier::Sample)};
  annotations.role = roleOf(declared);
  annotations.uniform = declared.has(Modifier::Uniform);
  annotations.rowMajor = cx.isRowMajor(declared.type);
  annotations.precise = declared.type.precise;
  annotations.globallyCoherent = declared.type.globallyCoherent;
  annotations.reorderCoherent = declared.type.reorderCoherent;
  annotations.exported = declared.has(Modifier::Export);
  annotations.spirv = declared.type.spirv;
  applyBindings(cx, declared, annotations);
  if (!declared.attributes.empty() || !declared.declarator.bindings->attributes.empty())
    applyAttributes(cx, declared, annotations);
}

ir::Field makeField(const Context& cx, const Declared& declared) {
  const llvm::StringRef name = declared.declarator.name.text();
  return {.name = declared.site == Site::Field ? name : cx.qualify(name),
          .type = declared.type.type,
          .range = declared.declarator.location,
          .annotations = declared.annotations,
          .rowMajor = cx.isRowMajor(declared.type),
          .offset = declared.offset};
}

}  // namespace hlsl2x::sema
