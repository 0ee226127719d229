#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hlsl2x/api.h"
#include "hlsl2x/diagnostic.h"
#include "hlsl2x/options.h"

namespace hlsl2x {

struct Reflection;

/// As in "1.2.3".
HLSL2X_API std::string_view version();

enum class Task : uint8_t {
  Compile,
  Check,       ///< Report the errors that do not depend on the target, and write nothing.
  Preprocess,  ///< The output is the source with its includes and macros expanded.
  DumpTree,    ///< The output is the typed tree as text.
};

struct Request {
  std::string path;                 ///< Quoted includes are looked for beside it.
  std::optional<std::string> text;  ///< The source's bytes; without them, `path` is read.
  Options options;
  Task task = Task::Compile;
  bool reflect = false;
  bool dxilParts = false;    ///< For DXIL, also fill `Result::dxilParts`.
  bool dxilListing = false;  ///< With `dxilParts`, also fill `DxilParts::listing`.
  std::string dumpAfter;     ///< For DumpTree, the name of a pass. Without one, the tree is dumped before any.

  bool operator==(const Request&) const = default;
};

enum class Status : uint8_t {
  Success,
  ShaderError,
  InternalError,  ///< A fault in hlsl2x itself, which the last diagnostic describes.
};

struct PhaseTime {
  std::string name;
  double seconds = 0;
};

/// What DXC gives beside a container. Each is there even if the options strip it from the container.
struct DxilParts {
  std::string reflection;     ///< -Fre: what IDxcUtils::CreateReflection reads.
  std::string rootSignature;  ///< -Frs: a container with only the root signature. Empty if there is none.
  std::string hash;           ///< -Fsh: four bytes of flags, and the MD5 of the code.
  std::string tables;         ///< The comment that starts a listing: the signatures and the bindings.
  std::string listing;        ///< -Fc: those tables, the definitions of buffers, and the code as LLVM IR.
  std::string pdb;            ///< -Fd: the debug information as a file of its own. Empty without `Options::debugInfo`.
  std::string pdbName;        ///< The name that the container gives for it. Empty if it gives none.
};

struct Result {
  Status status = Status::Success;
  std::string output;  ///< Text or bytes, by target. Empty unless the status is Success.
  std::vector<Diagnostic> diagnostics;
  std::shared_ptr<const Reflection> reflection;  ///< If the request asked for it; see reflection.h.
  std::vector<std::string> dependencies;         ///< Every file read, in order, the source first.
  std::vector<PhaseTime> phases;
  DxilParts dxilParts;         ///< If the request asked for them.
  std::optional<Stage> stage;  ///< The entry point's, if the compile came as far as choosing a single one.

  explicit operator bool() const { return status == Status::Success; }
};

/// Gives the bytes of the file at `path`, or nothing if there is none. The compiler tries each place where an include
/// could be, in order. Calls come from the threads that compile, and may overlap.
using FileReader = std::function<std::optional<std::string>(const std::string& path)>;

/// Compiles shaders, from any number of threads at once. It never prints or exits, and throws for no shader.
///
/// A Compiler reads each file once and remembers it: keep one for a batch. To see later edits, use compileAfresh.
class HLSL2X_API Compiler {
 public:
  /// Without a reader, files come from the disk.
  explicit Compiler(FileReader reader = {});
  Compiler(const Compiler&) = delete;
  Compiler& operator=(const Compiler&) = delete;
  ~Compiler();

  Result compile(const Request& request) const;

  /// Reads every file again, from `reader` or without one from the disk, and lexes only those that have changed since
  /// the last such call. The reader is given paths with their `..` left in.
  Result compileAfresh(const Request& request, const FileReader& reader = {}) const;

  /// One result for each request. Neighbours that see the same source, such as one shader for several targets, share
  /// one run of the front end.
  std::vector<Result> compile(std::span<const Request> requests) const;

  /// Compiles the stages of one program, given in any order and all for one target, so that they fit each other: see
  /// docs/programs.md. There is one result for each request, and either all succeed or none has an output.
  std::vector<Result> link(std::span<const Request> stages) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hlsl2x
