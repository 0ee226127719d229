#pragma once

#include "link/layout.h"
#include "target/dxil/emit/variables.h"

namespace hlsl2x::dxil {

class Expressions;

/// Passes arguments and results as DXC does, to and from the functions that a library defines or calls.
///
/// Outputs, structs and arrays go by pointer, and such a result through a first parameter. Scalars, vectors and
/// matrices go by value, a matrix row by row whatever its orientation.
class Linkage {
 public:
  Linkage(CodeBuilder& code, TypeSlots& types, Places& places, Variables& variables, Expressions& expressions)
      : code_(code), types_(types), places_(places), variables_(variables), expressions_(expressions) {}

  /// The function for a ray shader or an exported function. Notes the sizes of a shader's payload and attributes.
  llvm::Function* declare(const ir::EntryPoint& entry, llvm::StringRef name);
  /// At the start of that function, gives `EntryPoint::parameters` and `result` their places.
  void receive(const ir::EntryPoint& entry, llvm::Function& function);
  /// At its end.
  void giveResult(const ir::EntryPoint& entry);

  /// A call of a function that another library defines.
  Place callExternal(const ir::Expr& call);

 private:
  llvm::Function* declare(llvm::StringRef name, const ir::Function& declared, const ir::Type* result,
                          llvm::ArrayRef<ir::Variable*> parameters);
  llvm::Type* valueType(const ir::Type* type);
  llvm::Value* pack(const ir::Type* type, ScalarList values);
  Place unpack(const ir::Type* type, llvm::Value* packed);

  CodeBuilder& code_;
  TypeSlots& types_;
  Places& places_;
  Variables& variables_;
  Expressions& expressions_;
  link::Layouts layouts_;
};

}  // namespace hlsl2x::dxil
