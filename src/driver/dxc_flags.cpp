#include "driver/dxc_flags.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include "driver/setting_value.h"
#include "driver/words.h"
#include "hlsl2x/settings.h"

namespace hlsl2x::driver {
namespace {

enum Form : uint8_t {
  Switch,
  Joined,    ///< -Wall
  Separate,  ///< -HV 2021
  Either,    ///< -Emain or -E main
  Two,       ///< -fvk-t-shift 100 0
  Four,
};

/// One use of a flag.
struct Use {
  llvm::StringRef name;
  llvm::SmallVector<llvm::StringRef, 4> values;

  SettingValue value(llvm::StringRef form, unsigned index = 0) const { return {name, values[index], form}; }
  uint32_t number(unsigned index) const { return value("numbers from 0", index).number(); }
  /// DXC writes the binding before the set.
  DescriptorSlot slot(unsigned first = 0) const { return {number(first + 1), number(first)}; }
};

using F = DxcFlags&;
using U = const Use&;

struct Flag {
  llvm::StringLiteral name;
  Form form;
  const char* setting;            ///< The setting that it is another name for,
  void (*apply)(F, U) = nullptr;  ///< or else what it does. With neither, it cannot change our output.
};

void lacking(F, U use) { usageError("hlsl2x does not support DXC's flag '-" + use.name + "'"); }
void lackingForDxil(F flags, U use) { flags.unsupportedForDxil = use.name; }
void lackingForSpirv(F flags, U use) { flags.unsupportedForSpirv = use.name; }

void shift(F flags, U use) {
  const std::optional<uint32_t> space = use.values[1] == "all" ? std::nullopt : std::optional(use.number(1));
  const char registerClass = use.name[llvm::StringRef("fvk-").size()];
  flags.options().bindings.shifts.push_back({registerClass, space, static_cast<int32_t>(use.number(0))});
}

void bindRegister(F flags, U use) {
  const SettingValue name = use.value("a register such as t3");
  flags.options().bindings.overrides.push_back({name.part(name.text.take_front()).registerClass(),
                                                name.part(name.text.substr(1)).number(), use.number(1), use.slot(2)});
}

void setEnvironment(F flags, U use) {
  constexpr std::pair<unsigned, unsigned> kVersions[] = {{10, 0}, {11, 0}, {11, 14}, {12, 0},
                                                         {13, 0}, {14, 0}, {12, 15}};
  const unsigned index =
      use.value("vulkan1.0|vulkan1.1|vulkan1.1spirv1.4|vulkan1.2|vulkan1.3|vulkan1.4|universal1.5").index();
  std::tie(flags.options().vulkan.version, flags.options().vulkan.spirvVersion) = kVersions[index];
}

void preprocess(F flags, U) {
  flags.preprocess = true;
  flags.inputsBeforePreprocess = flags.inputs.size();
}

template <BufferLayout layout>
void setLayout(F flags, U) {
  if (flags.namesLayout && flags.options().layout != layout) usageError("only one buffer layout can be chosen");
  flags.namesLayout = true;
  flags.options().layout = layout;
}

template <std::string JobFiles::* file>
void setFile(F flags, U use) {
  flags.job().files.*file = nativePath(use.values[0]);
}

template <std::string JobFiles::* file>
void setDxilFile(F flags, U use) {
  setFile<file>(flags, use);
  lackingForSpirv(flags, use);
}

void setPdb(F flags, U use) {
  setFile<&JobFiles::pdb>(flags, use);
  flags.options().debug.pdbPath = use.values[0];
}

/// The library gets such a file from its include handler.
template <std::string DxcLibraryCall::* file>
void setPartFile(F flags, U use) {
  if (!flags.call) lacking(flags, use);
  *flags.call.*file = use.values[0];
  lackingForSpirv(flags, use);
}

void setEncoding(F flags, U use) {
  const std::string name = use.values[0].lower();
  const char* const choices = !flags.call ? "utf8" : sizeof(wchar_t) == 2 ? "utf8|wide|utf16" : "utf8|wide|utf32";
  if (use.value(choices).part(name).index() != 0) flags.call->wideText = true;
}

void setRootSignatureVersion(F flags, U use) {
  flags.options().dxil.rootSignatureVersion = 10 + use.value("rootsig_1_0|rootsig_1_1").index();
}

template <bool optimise>
void setOptimisation(F flags, U) {
  flags.options().dxil.optimise = optimise;
}

// clang-format off
constexpr Flag kFlags[] = {
    // The source.
    {"D", Either, "define"},
    {"I", Either, "include"},
    {"T", Either, "profile"},
    {"E", Either, "entry"},
    {"HV", Separate, "hlsl-version"},
    {"enable-16bit-types", Switch, "enable-16bit-types"},
    {"flegacy-macro-expansion", Switch, "legacy-macro-expansion"},
    {"Gec", Switch, "backward-compatible"},
    {"Gis", Switch, "strict-ieee"},
    {"ffinite-math-only", Switch, "finite-math"},
    {"Zpr", Switch, "row-major"},
    {"Zpc", Switch, nullptr, [](F f, U) { f.columnMajor = true; }},
    {"encoding", Separate, nullptr, setEncoding},

    // What to write.
    {"spirv", Switch, nullptr, [](F f, U) { f.spirv = true; }},
    {"Fo", Either, nullptr, setFile<&JobFiles::code>},
    {"Fc", Either, nullptr, setFile<&JobFiles::listing>},
    {"Fh", Either, nullptr, setFile<&JobFiles::array>},
    {"Fe", Either, nullptr, setFile<&JobFiles::messages>},
    {"Fre", Separate, nullptr, setDxilFile<&JobFiles::dxilReflection>},
    {"Frs", Separate, nullptr, setDxilFile<&JobFiles::rootSignature>},
    {"Fsh", Separate, nullptr, setDxilFile<&JobFiles::hash>},
    {"MF", Either, nullptr, setFile<&JobFiles::depfile>},
    {"Vn", Either, nullptr, [](F f, U u) { f.job().arrayName = u.values[0]; }},
    {"Fi", Either, nullptr, [](F f, U u) { f.preprocessedFile = nativePath(u.values[0]); }},
    {"P", Switch, nullptr, preprocess},
    {"Po", Switch, nullptr, preprocess},
    {"M", Switch, nullptr, [](F f, U) { f.printDependencies = true; }},
    {"MD", Switch, nullptr, [](F f, U) { f.writeDependencies = true; }},
    {"MP", Switch, nullptr, [](F f, U) { f.job().depfileHasEmptyRules = true; }},
    {"H", Switch, nullptr, [](F f, U) { f.job().listIncludes = true; }},
    {"Vi", Switch, nullptr, [](F f, U) { f.job().listIncludes = true; }},
    {"ast-dump", Switch, nullptr, [](F f, U) { f.job().request.task = Task::DumpTree; }},
    {"fsyntax-only", Switch, nullptr, [](F f, U) { f.job().request.task = Task::Check; }},
    {"ftime-report", Switch, nullptr, [](F f, U) { f.job().reportTimes = true; }},
    {"help", Switch, nullptr, [](F f, U) { f.command.showHelp = true; }},
    {"?", Switch, nullptr, [](F f, U) { f.command.showHelp = true; }},

    // Debug information.
    {"Zi", Switch, "debug"},
    {"Zs", Switch, nullptr, [](F f, U) { f.debug.sourceOnly = true; }},
    {"Zss", Switch, nullptr, [](F f, U) { f.options().debug.hashSource = true; }},
    {"Zsb", Switch, nullptr, [](F f, U) { f.options().debug.namePdb = true; }},
    {"Fd", Either, nullptr, setPdb},
    {"Qembed_debug", Switch, nullptr, [](F f, U) { f.debug.embed = true; }},
    {"Qstrip_debug", Switch, nullptr, [](F f, U) { f.debug.strip = true; }},
    {"Qstrip_priv", Switch, nullptr, [](F f, U) { f.debug.stripPrivate = true; }},
    {"Qsource_in_debug_module", Switch, nullptr, [](F f, U) { f.options().debug.sourceInModule = true; }},
    {"Qpdb_in_private", Switch, nullptr, [](F f, U) { f.options().debug.pdbInPrivate = true; }},
    {"fspv-debug=", Joined, nullptr, [](F f, U u) { f.debug.addCategory(u.name, u.values[0], f.options().debug); }},

    // Diagnostics.
    {"W", Joined, "warning"},
    {"no-warnings", Switch, "no-warnings"},
    {"w", Switch, "no-warnings"},
    {"enable-payload-qualifiers", Switch, nullptr,
     [](F f, U) { auto& all = f.options().warnings.switches; all.emplace(all.begin(), "payload-qualifiers"); }},
    {"disable-payload-qualifiers", Switch, nullptr,
     [](F f, U) { f.options().warnings.switches.emplace_back("no-payload-qualifiers"); }},
    {"Qunused-arguments", Switch, nullptr, [](F f, U) { f.ignoreUnknown = true; }},
    {"fdiagnostics-color", Switch, nullptr, [](F f, U) { f.command.colour = true; }},
    {"fdiagnostics-color=", Joined, nullptr,
     [](F f, U u) { if (const unsigned i = u.value("auto|always|never").index()) f.command.colour = i == 1; }},
    {"fdiagnostics-format=", Joined, nullptr,
     [](F f, U u) { f.job().diagnosticFormat = u.value("clang|msvc|json").choice<DiagnosticFormat>(); }},

    // Direct3D.
    {"Od", Switch, nullptr, setOptimisation<false>},
    {"O0", Switch, nullptr, setOptimisation<false>},
    {"O1", Switch, nullptr, setOptimisation<true>},
    {"O2", Switch, nullptr, setOptimisation<true>},
    {"O3", Switch, nullptr, setOptimisation<true>},
    {"auto-binding-space", Separate, "default-space"},
    {"rootsig-define", Separate, "root-signature-macro"},
    {"Qstrip_rootsignature", Switch, "strip-root-signature"},
    {"all-resources-bound", Switch, "all-resources-bound"},
    {"all_resources_bound", Switch, "all-resources-bound"},
    {"pack-optimized", Switch, "pack-optimised"},
    {"pack_optimized", Switch, "pack-optimised"},
    {"denorm", Either, "denormals"},
    {"Qstrip_reflect", Switch, "strip-reflection"},
    {"flegacy-resource-reservation", Switch, "reserve-unused-registers"},
    {"res-may-alias", Switch, "resources-may-alias"},
    {"res_may_alias", Switch, "resources-may-alias"},
    {"force-rootsig-ver", Either, nullptr, setRootSignatureVersion},
    {"force_rootsig_ver", Either, nullptr, setRootSignatureVersion},
    {"setrootsignature", Either, nullptr, setPartFile<&DxcLibraryCall::rootSignatureFile>},
    {"setprivate", Either, nullptr, setPartFile<&DxcLibraryCall::privateDataFile>},
    {"exports", Separate, "export", lackingForSpirv},
    {"export-shaders-only", Switch, "export-shaders-only"},
    {"default-linkage", Separate, "default-linkage"},
    {"validator-version", Separate, nullptr, [](F f, U u) { if (u.values[0] != "1.8") lackingForDxil(f, u); }},

    // Vulkan.
    {"fvk-b-shift", Two, nullptr, shift},
    {"fvk-t-shift", Two, nullptr, shift},
    {"fvk-s-shift", Two, nullptr, shift},
    {"fvk-u-shift", Two, nullptr, shift},
    {"fvk-auto-shift-bindings", Switch, "shift-unregistered"},
    {"fvk-bind-register", Four, nullptr, bindRegister},
    {"vkbr", Four, nullptr, bindRegister},
    {"fvk-bind-globals", Two, nullptr, [](F f, U u) { f.options().bindings.globals = u.slot(); }},
    {"fvk-bind-resource-heap", Two, nullptr, [](F f, U u) { f.options().bindings.resourceHeap = u.slot(); }},
    {"fvk-bind-sampler-heap", Two, nullptr, [](F f, U u) { f.options().bindings.samplerHeap = u.slot(); }},
    {"fvk-bind-counter-heap", Two, nullptr, [](F f, U u) { f.options().bindings.counterHeap = u.slot(); }},
    {"fvk-use-dx-layout", Switch, nullptr, setLayout<BufferLayout::Direct3D>},
    {"fvk-use-gl-layout", Switch, nullptr, setLayout<BufferLayout::OpenGL>},
    {"fvk-use-scalar-layout", Switch, nullptr, setLayout<BufferLayout::Scalar>},
    {"fvk-invert-y", Switch, "flip-y"},
    {"fvk-use-dx-position-w", Switch, nullptr, [](F f, U) { f.options().stageInterface.direct3DPositionW = true; }},
    {"fvk-support-nonzero-base-vertex", Switch, nullptr,
     [](F f, U) { f.options().stageInterface.direct3DVertexId = true; }},
    {"fvk-support-nonzero-base-instance", Switch, nullptr,
     [](F f, U) { f.options().stageInterface.direct3DInstanceId = true; }},
    {"fvk-stage-io-order=", Joined, nullptr,
     [](F f, U u) { f.options().stageInterface.alphabeticalLocations = u.value("decl|alpha").index() != 0; }},
    {"fspv-target-env=", Joined, nullptr, setEnvironment},
    {"fspv-extension=", Joined, "spirv-extension"},
    {"fspv-entrypoint-name=", Joined, "spirv-entry-name"},
    {"fspv-reflect", Switch, "spirv-reflect"},
    {"fspv-flatten-resource-arrays", Switch, "flatten-resource-arrays"},
    {"fspv-preserve-bindings", Switch, "keep-unused-bindings"},
    {"fspv-preserve-interface", Switch, "keep-unused-varyings"},
    {"Vd", Switch, "trust-inline-spirv"},
    {"fspv-enable-maximal-reconvergence", Switch, "maximal-reconvergence"},
    {"fspv-use-vulkan-memory-model", Switch, "vulkan-memory-model"},
    {"fspv-use-unknown-image-format", Switch, "unknown-image-format"},
    {"fspv-use-legacy-buffer-matrix-order", Switch, nullptr,
     [](F f, U) { f.options().vulkan.legacyBufferMatrixOrder = true; }},

    // Flags that steer DXC's optimiser, validator, listings or messages, or strip what we never write.
    {"Ges", Switch}, {"Gfa", Switch}, {"Gfp", Switch}, {"nologo", Switch}, {"verbose", Switch},
    {"v", Switch}, {"Cc", Switch}, {"Ni", Switch}, {"No", Switch}, {"Lx", Switch},
    {"Qstrip_reflect_from_dxil", Switch}, {"Qkeep_reflect_in_dxil", Switch},
    {"pack-prefix-stable", Switch},
    {"pack_prefix_stable", Switch}, {"no-legacy-cbuf-layout", Switch}, {"not_use_legacy_cbuf_load", Switch},
    {"ignore-line-directives", Switch},
    {"preserve-intermediate-values", Switch}, {"enable-lifetime-markers", Switch}, {"disable-lifetime-markers", Switch},
    {"force-zero-store-lifetimes", Switch},
    {"disable-exception-handling", Switch}, {"fdisable-loc-tracking", Switch},
    {"fnew-inlining-behavior", Switch}, {"opt-enable", Separate}, {"opt-disable", Separate}, {"opt-select", Two},
    {"memdep-block-scan-limit", Separate}, {"ignore-opt-semdefs", Switch}, {"ignore-semdef", Separate},
    {"override-semdef", Separate},
    {"fno-finite-math-only", Switch}, {"funsafe-math-optimizations", Switch},
    {"fno-unsafe-math-optimizations", Switch}, {"fassociative-math", Switch}, {"fno-associative-math", Switch},
    {"fno-reciprocal-math", Switch}, {"fsigned-zeros", Switch}, {"fhonor-nans", Switch}, {"fno-honor-nans", Switch},
    {"fhonor-infinities", Switch}, {"fno-honor-infinities", Switch}, {"flimited-precision=", Joined},
    {"fconstexpr-depth=", Joined}, {"fconstexpr-steps=", Joined}, {"fconstexpr-backtrace-limit=", Joined},
    {"ferror-limit=", Joined}, {"fdiagnostics-show-option", Switch}, {"fno-diagnostics-show-option", Switch},
    {"fdiagnostics-show-category=", Joined}, {"ftime-trace-granularity=", Joined}, {"fspv-reduce-load-size", Switch},
    {"fspv-fix-func-call-arguments", Switch}, {"fspv-use-emulated-heap", Switch}, {"fspv-max-id", Separate},
    {"enable_unbounded_descriptor_tables", Switch}, {"fcolor-diagnostics", Switch}, {"fno-color-diagnostics", Switch},
    {"fno-diagnostics-color", Switch}, {"fansi-escape-codes", Switch}, {"fno-caret-diagnostics", Switch},
    {"fshow-column", Switch}, {"fno-show-column", Switch}, {"fno-spell-checking", Switch}, {"freciprocal-math", Switch},
    {"fno-signed-zeros", Switch}, {"funroll-loops", Switch}, {"fno-unroll-loops", Switch}, {"freroll-loops", Switch},

    // Flags that would change the output in a way that we cannot, or that ask for a file that we do not write.
    {"precise-output", Separate, nullptr, lackingForDxil},
    {"import-binding-table", Either, nullptr, lackingForDxil},
    {"binding-table-define", Separate, nullptr, lackingForDxil},
    {"fspv-use-descriptor-heap", Switch, nullptr, lackingForSpirv},
    {"Oconfig=", Joined, nullptr, lackingForSpirv},
    {"fcgl", Switch, nullptr, lacking},
    {"dumpbin", Switch, nullptr, lacking}, {"link", Switch, nullptr, lacking}, {"recompile", Switch, nullptr, lacking},
    {"extractrootsignature", Switch, nullptr, lacking},
    {"verifyrootsignature", Either, nullptr, lacking},
    {"getprivate", Either, nullptr, lacking}, {"external", Separate, nullptr, lacking},
    {"external-fn", Separate, nullptr, lacking}, {"Odump", Switch, nullptr, lacking},
    {"verify", Joined, nullptr, lacking}, {"metal", Switch, nullptr, lacking},
    {"ftime-trace", Joined, nullptr, lacking}, {"print-before", Joined, nullptr, lacking},
    {"print-after", Joined, nullptr, lacking}, {"fspv-print-all", Switch, nullptr, lacking},
    {"skip-serialization", Switch, nullptr, lacking},
};

/// Ours, after two dashes, besides the settings.
constexpr Flag kLongFlags[] = {
    {"batch", Separate, nullptr, [](F f, U u) { f.command.batchFile = nativePath(u.values[0]); }},
    {"jobs", Separate, nullptr, [](F f, U u) { f.command.threads = u.number(0); }},
    {"reflect", Separate, nullptr, setFile<&JobFiles::reflection>},
    {"header", Separate, nullptr, setFile<&JobFiles::header>},
    {"reproducer", Separate, nullptr, setFile<&JobFiles::reproducer>},
    {"dump-ast", Switch, nullptr, [](F f, U) { f.job().request.task = Task::DumpTree; }},
    {"dump-after", Separate, nullptr,
     [](F f, U u) { f.job().request.task = Task::DumpTree; f.job().request.dumpAfter = u.values[0]; }},
    {"time-report", Switch, nullptr, [](F f, U) { f.job().reportTimes = true; }},
    {"diagnostics-format", Separate, nullptr,
     [](F f, U u) { f.job().diagnosticFormat = u.value("clang|msvc|json").choice<DiagnosticFormat>(); }},
    {"all-warnings", Switch, nullptr, [](F f, U) { f.options().warnings.switches.emplace_back("all"); }},
    {"help", Switch, nullptr, [](F f, U) { f.command.showHelp = true; }},
    {"version", Switch, nullptr, [](F f, U) { f.command.showVersion = true; }},
};
// clang-format on

/// The longest flag that `text` starts with, and that may be followed by what follows it.
const Flag* findFlag(llvm::StringRef text) {
  const Flag* found = nullptr;
  for (const Flag& flag : kFlags) {
    if (text.empty() || text[0] != flag.name[0] || !text.starts_with(flag.name)) continue;
    const llvm::StringRef rest = text.substr(flag.name.size());
    const bool fits =
        rest.empty() || flag.form == Joined || flag.form == Either || (flag.form != Switch && rest[0] == ' ');
    if (fits && (!found || flag.name.size() > found->name.size())) found = &flag;
  }
  return found;
}

class FlagReader {
 public:
  FlagReader(std::span<const std::string> words, DxcFlags& flags) : rest_(words), flags_(flags) {}

  void read() {
    while (!rest_.empty()) {
      const std::span<const std::string> start = rest_;
      const llvm::StringRef word = take(), trimmed = word.trim();
      if (trimmed.empty()) continue;
      if (trimmed.starts_with("--")) {
        readLongFlag(trimmed);
      } else if (!readFlag(trimmed)) {
        flags_.inputs.push_back(nativePath(word));
        continue;
      }
      if (!llvm::is_contained({"--batch", "--jobs", "--reproducer"}, trimmed.split('=').first))
        llvm::append_range(flags_.otherWords, start.first(start.size() - rest_.size()));
    }
    if (!unknown_.empty() && !flags_.ignoreUnknown) refuseUnknown();
  }

 private:
  llvm::StringRef take() {
    const llvm::StringRef word = rest_.front();
    rest_ = rest_.subspan(1);
    return word;
  }

  void takeValues(Use& use, size_t count, llvm::StringRef word) {
    while (use.values.size() < count) {
      if (rest_.empty())
        usageError("'" + word + "' needs " + (count == 1 ? "a value" : llvm::Twine(count) + " values"));
      use.values.push_back(take());
    }
  }

  void set(llvm::StringRef setting, U use) {
    flags_.namesTarget |= setting == "target";
    flags_.namesLanguage |= setting == "hlsl-version";
    flags_.namesLayout |= setting == "layout";
    applySetting(flags_.options(), setting, use.values.empty() ? "true" : use.values[0]);
  }

  /// False if the word names a file.
  bool readFlag(llvm::StringRef word) {
    if (word.size() < 2 || (word[0] != '-' && word[0] != '/')) return false;
    const Flag* flag = findFlag(word.substr(1));
    // A path such as /Data/blur.hlsl looks like the flag /D.
    if (word[0] == '/' && (!flag || llvm::sys::fs::is_regular_file(word))) return false;
    if (!flag) {
      unknown_ = word;
      return true;
    }

    Use use{flag->name};
    const llvm::StringRef attached = word.substr(1 + flag->name.size()).ltrim();
    const size_t count = flag->form == Switch ? 0 : flag->form == Two ? 2 : flag->form == Four ? 4 : 1;
    if (count > 1)
      llvm::SplitString(attached, use.values);
    else if (!attached.empty() || flag->form == Joined)
      use.values.push_back(attached);
    takeValues(use, count, word);
    if (use.values.size() > count) usageError("'" + word + "' has more than " + llvm::Twine(count) + " values");

    const bool isJoined = flag->form == Joined;
    flags_.dxcWords.push_back(("-" + flag->name + (isJoined ? use.values[0] : "")).str());
    if (!isJoined) flags_.dxcWords.insert(flags_.dxcWords.end(), use.values.begin(), use.values.end());
    if (flag->setting) set(flag->setting, use);
    if (flag->apply) flag->apply(flags_, use);
    return true;
  }

  void readLongFlag(llvm::StringRef word) {
    const auto [name, attached] = word.substr(2).split('=');
    Use use{name};
    if (word.contains('=')) use.values.push_back(attached);
    const Flag* flag = llvm::find_if(kLongFlags, [&](const Flag& candidate) { return candidate.name == use.name; });
    if (flag != std::end(kLongFlags)) {
      takeValues(use, flag->form == Switch ? 0 : 1, word);
      return flag->apply(flags_, use);
    }
    const std::optional<Setting> setting = findSetting(name);
    takeValues(use, setting && !setting->value.empty() ? 1 : 0, word);
    set(name, use);
  }

  [[noreturn]] void refuseUnknown() const {
    std::vector<std::string> names;
    for (const Flag& flag : kFlags) names.push_back("-" + flag.name.str());
    usageError("unknown flag '" + unknown_ + "'" + didYouMean(unknown_, names));
  }

  std::span<const std::string> rest_;
  DxcFlags& flags_;
  llvm::StringRef unknown_;
};

}  // namespace

void readDxcFlags(std::span<const std::string> words, DxcFlags& flags) { FlagReader(words, flags).read(); }

}  // namespace hlsl2x::driver
