// DXC's rules for a node shader's attributes and parameters. They hold even where another function is the entry point.
#include "sema/work_graphs.h"

#include "ir/queries.h"
#include "sema/types.h"
#include "support/one_of.h"

namespace hlsl2x::sema {
namespace {

using syntax::Builtin;

HLSL2X_ERROR(BadNodeAttribute, "node-attribute", "attribute '{0}' {1}");
HLSL2X_ERROR(IncompleteNode, "node-attribute", "{0} node '{1}' needs {2}");
HLSL2X_ERROR(NodeResult, "node-signature", "node '{0}' must return void");
HLSL2X_ERROR(BadNodeParameter, "node-signature", "parameter '{0}' {1}");

constexpr double kMostGroupsPerAxis = 65535, kMostGroups = (1 << 24) - 1, kDeepestRecursion = 32;

/// The launch that a type of input belongs to; empty for any other type.
llvm::StringRef launchOfInput(Builtin type) {
  if (isOneOf(type, Builtin::DispatchNodeInputRecord, Builtin::RWDispatchNodeInputRecord)) return "broadcasting";
  if (isOneOf(type, Builtin::ThreadNodeInputRecord, Builtin::RWThreadNodeInputRecord)) return "thread";
  if (isOneOf(type, Builtin::GroupNodeInputRecords, Builtin::RWGroupNodeInputRecords, Builtin::EmptyNodeInput))
    return "coalescing";
  return {};
}

bool isOutputArray(Builtin type) { return isOneOf(type, Builtin::NodeOutputArray, Builtin::EmptyNodeOutputArray); }
bool isOutput(Builtin type) {
  return isOutputArray(type) || isOneOf(type, Builtin::NodeOutput, Builtin::EmptyNodeOutput);
}

bool isOutside(const ir::AttributeArgument& argument, double least, double most) {
  return argument.number && (*argument.number < least || *argument.number > most);
}

class NodeChecker {
 public:
  NodeChecker(Context& cx, const syntax::Decl& decl, llvm::ArrayRef<ir::Attribute> attributes)
      : cx_(cx), decl_(decl), attributes_(attributes) {}

  void run() {
    const unsigned errors = cx_.diagnostics.errorCount();
    for (const ir::Attribute& attribute : attributes_) checkValues(attribute);
    if (!isOnlyNode() || cx_.diagnostics.errorCount() != errors) return;
    if (find("nodelaunch")) launch_ = textOf("nodelaunch");
    checkLaunch();
    if (decl_.type->kind == syntax::TypeKind::Named && !resolveType(cx_, *decl_.type)->isVoid())
      cx_.report(decl_.declarator.location, NodeResult, decl_.declarator.name.text());
    for (const syntax::Parameter& parameter : decl_.parameters) checkParameter(parameter);
  }

 private:
  const ir::Attribute* find(llvm::StringRef name) const {
    const auto* found = llvm::find_if(attributes_, [&](const ir::Attribute& each) { return each.name == name; });
    return found == attributes_.end() ? nullptr : found;
  }

  std::string textOf(llvm::StringRef name) const {
    const ir::Attribute* attribute = find(name);
    return attribute && !attribute->arguments.empty() ? attribute->arguments[0].text.str() : "";
  }

  /// Link reports stages that disagree.
  bool isOnlyNode() const {
    return find("shader") && llvm::all_of(attributes_, [](const ir::Attribute& each) {
             return each.name != "shader" || (!each.arguments.empty() && each.arguments[0].text == "node");
           });
  }

  bool holdsGrid(const syntax::Parameter& parameter) const {
    if (launchOfInput(typeOf(parameter)).empty()) return false;
    const llvm::ArrayRef<syntax::TemplateArgument> arguments = parameter.type->name.last().arguments;
    if (arguments.empty() || !arguments[0].type) return false;
    return ir::contains(resolveCompleteType(cx_, *arguments[0].type).type, [](const ir::Type* part) {
      return part->isError() || (part->isStruct() && llvm::any_of(part->record->fields, [](const ir::Field& field) {
                                   return field.annotations->semantic.starts_with_insensitive("SV_DispatchGrid");
                                 }));
    });
  }

  bool provides(llvm::StringRef semantic) const {
    const std::string name = semantic.lower();
    if (isOneOf(name, "sv_groupid", "sv_dispatchthreadid")) return launch_ == "broadcasting";
    return !isOneOf(name, "sv_groupindex", "sv_groupthreadid") || launch_ != "thread";
  }

  Builtin typeOf(const syntax::Parameter& parameter) const {
    return isWorkGraphType(cx_, *parameter.type) ? parameter.type->name.identifier()->builtin.kind : Builtin();
  }

  void refuse(const auto& attribute, llvm::StringRef why) {
    cx_.report(attribute.range, BadNodeAttribute, attribute.name, why);
  }

  void checkValues(const ir::Attribute& attribute) {
    if (attribute.arguments.empty()) return;
    if (attribute.name == "nodelaunch" && !isOneOf(textOf(attribute.name), "broadcasting", "coalescing", "thread"))
      refuse(attribute, R"(takes "broadcasting", "coalescing" or "thread")");
    if (attribute.name == "nodemaxrecursiondepth" && isOutside(attribute.arguments[0], 0, kDeepestRecursion))
      refuse(attribute, "takes a depth of at most 32");
    if (!isOneOf(attribute.name, "nodedispatchgrid", "nodemaxdispatchgrid")) return;
    double groups = 1;
    for (const ir::AttributeArgument& axis : attribute.arguments) {
      if (isOutside(axis, 1, kMostGroupsPerAxis)) return refuse(attribute, "takes sizes from 1 to 65535");
      groups *= axis.number.value_or(1);
    }
    if (groups > kMostGroups) refuse(attribute, "can ask for at most 16777215 groups");
  }

  void checkLaunch() {
    const auto need = [&](llvm::StringRef what) {
      cx_.report(decl_.declarator.location, IncompleteNode, launch_, decl_.declarator.name.text(), what);
    };
    const ir::Attribute *threads = find("numthreads"), *grid = find("nodedispatchgrid"),
                        *largestGrid = find("nodemaxdispatchgrid");
    if (launch_ != "thread" && !threads) need("the attribute 'numthreads'");
    if (launch_ == "thread" && threads &&
        llvm::any_of(threads->arguments, [](const ir::AttributeArgument& each) { return isOutside(each, 1, 1); }))
      refuse(*threads, "must be (1, 1, 1) on a thread node");
    if (launch_ != "broadcasting") {
      for (const ir::Attribute* each : {grid, largestGrid})
        if (each) refuse(*each, "applies only to a broadcasting node");
    } else if (grid && largestGrid) {
      refuse(*largestGrid, "cannot be used with 'nodedispatchgrid'");
    } else if (!grid && !largestGrid) {
      need("the attribute 'nodedispatchgrid' or 'nodemaxdispatchgrid'");
    } else if (largestGrid &&
               llvm::none_of(decl_.parameters, [&](const syntax::Parameter& each) { return holdsGrid(each); })) {
      need("an SV_DispatchGrid in its input record");
    }
  }

  void checkParameter(const syntax::Parameter& parameter) {
    const Builtin type = typeOf(parameter);
    const auto report = [&](const std::string& why) {
      cx_.report(parameter.declarator.location, BadNodeParameter, parameter.declarator.name.text(), why);
    };
    if (const llvm::StringRef launch = launchOfInput(type); !launch.empty()) {
      if (launch != launch_) report("is the input of a " + launch.str() + " node, not of a " + launch_ + " one");
      if (std::exchange(hasInput_, true)) report("is a second input, but a node has only one");
    }
    for (const syntax::Semantic& semantic : parameter.declarator.bindings->semantics)
      if (!provides(semantic.text)) report("cannot be " + semantic.text.str() + " in a " + launch_ + " node");
    if (type != Builtin() && !parameter.declarator.dimensions.empty()) report("cannot be an array");
    for (const syntax::Attribute& attribute : parameter.attributes) checkPlace(attribute, type);
  }

  bool namesOutput(const syntax::Attribute& attribute) const {
    if (attribute.arguments.size() != 1 || !attribute.arguments[0]->is(syntax::ExprKind::Name)) return false;
    return llvm::any_of(decl_.parameters, [&](const syntax::Parameter& each) {
      return isOutput(typeOf(each)) && each.declarator.name.identifier() == attribute.arguments[0]->name->identifier();
    });
  }

  void checkPlace(const syntax::Attribute& attribute, Builtin type) {
    const std::string name = attribute.name.lower();
    const bool isCoalescedInput = !launchOfInput(type).empty() && launch_ == "coalescing";
    if (name == "maxrecordssharedwith" && isOutput(type) && !namesOutput(attribute))
      refuse(attribute, "must name an output of this node");
    else if (isOneOf(name, "nodearraysize", "unboundedsparsenodes") && !isOutputArray(type))
      refuse(attribute, "applies only to an array of outputs");
    else if (isOneOf(name, "maxrecordssharedwith", "allowsparsenodes") && !isOutput(type))
      refuse(attribute, "applies only to an output");
    else if (name == "maxrecords" && !isOutput(type) && !isCoalescedInput)
      refuse(attribute, "applies only to an output, or to the input of a coalescing node");
  }

  Context& cx_;
  const syntax::Decl& decl_;
  llvm::ArrayRef<ir::Attribute> attributes_;
  std::string launch_ = "broadcasting";
  bool hasInput_ = false;
};

}  // namespace

void checkNodeAsDxc(Context& cx, const syntax::Decl& function, llvm::ArrayRef<ir::Attribute> attributes) {
  NodeChecker(cx, function, attributes).run();
}

}  // namespace hlsl2x::sema
