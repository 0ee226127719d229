// Our own command line. This is the only file that includes CLI11.
#include <algorithm>
#include <map>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "actions.h"
#include "commands.h"
#include "hlsl2x/dxc.h"
#include "hlsl2x/settings.h"
#include "manual.h"

namespace hlsl2x::tool {
namespace {

enum class Command { Compile, Link, Check, Reflect, Build, Dxc, Lsp, Manual };

struct CommandText {
  const char* name;
  const char* operands;
  const char* description;
  const char* examples;
};

/// In the order of Command.
constexpr CommandText kCommands[] = {
    {"", "[OPTIONS] FILE",
     "Compiles HLSL to GLSL, MSL, SPIR-V or DXIL. The target comes from the output's name, and the stage and entry "
     "point from the source where it has one candidate. '-' is standard input or output.",
     "  hlsl2x blur.hlsl -o blur.metal\n"
     "  hlsl2x blur.hlsl -o blur.spv -o blur.dxil -o blur.glsl\n"
     "  hlsl2x lit.hlsl -E PixelMain -D SHADOWS=1 -I include -o lit.spv --header lit.h\n"
     "  hlsl2x lit.hlsl -E VertexMain --target essl --glsl-version 300"},
    {"link", "[OPTIONS] FILE[:ENTRY[:STAGE]]...",
     "Compiles the stages of one program so that they fit each other: varyings match by semantic, and each resource "
     "has one slot. In the names of outputs, {stage} stands for vertex, pixel and so on.",
     "  hlsl2x link lit.hlsl:VertexMain lit.hlsl:PixelMain -t glsl -o 'lit.{stage}.glsl'\n"
     "  hlsl2x link skin.hlsl paint.hlsl -o 'lit.{stage}.spv' --reflect 'lit.{stage}.json'"},
    {"check", "[OPTIONS] FILE...",
     "Reports the errors in shaders, and writes nothing. With --target, it also reports what that target lacks.",
     "  hlsl2x check shaders/*.hlsl\n  hlsl2x check lit.hlsl -E PixelMain --target msl --diagnostics-format json"},
    {"reflect", "[OPTIONS] FILE",
     "Describes a shader's resources, buffers, inputs and outputs: as a table on a terminal, and otherwise as JSON.",
     "  hlsl2x reflect blur.hlsl\n  hlsl2x reflect blur.hlsl --target msl -o blur.json"},
    {"build", "[OPTIONS] [MANIFEST]", "Builds what a manifest lists, on every core and with a cache.",
     "  hlsl2x build shaders.json\n  hlsl2x build shaders.json --watch\n  hlsl2x build shaders.json --shard 2/4"},
    {"dxc", "[DXC's flags] FILE", "Compiles with DXC's flags and defaults. So does the program hlsl2x-dxc.", ""},
    {"lsp", "", "Is a language server for an editor, on standard input and output.", "  hlsl2x lsp"},
    {"manual", "man|bash|fish", "Prints the man page, or a shell's completion script.",
     "  hlsl2x manual man | man -l -"},
};

const CommandText& textOf(Command command) { return kCommands[static_cast<size_t>(command)]; }

/// Writes each option as "--name VALUE", without CLI11's marks for validators and repeats.
class HelpFormatter : public CLI::Formatter {
 public:
  explicit HelpFormatter(std::string usage) : usage_(std::move(usage)) { column_width(36); }

  std::string make_usage(const CLI::App*, std::string) const override { return "\nUsage: " + usage_ + "\n"; }
  std::string make_positionals(const CLI::App*) const override { return {}; }
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_option_text().empty() ? "" : " " + option->get_option_text();
  }

 private:
  std::string usage_;
};

/// Whether the words may use the setting, or ask for help. Telling CLI11 of every setting would take a quarter of a
/// small shader's time, since it compares each new option with all the others.
bool mayNeed(std::span<const std::string> words, const Setting& setting) {
  return std::ranges::any_of(words, [&](std::string_view word) {
    if (word.starts_with("--")) return word.starts_with("--help") || word.substr(2).starts_with(setting.name);
    const bool hasLetter =
        word.find(setting.letter) != std::string_view::npos || word.find('h') != std::string_view::npos;
    return word.starts_with('-') && hasLetter;
  });
}

class Parser {
 public:
  Parser(Command command, std::span<const std::string> words) : app_(textOf(command).description), words_(words) {
    const CommandText& text = textOf(command);
    app_.formatter(
        std::make_shared<HelpFormatter>("hlsl2x " + std::string(text.name) + (*text.name ? " " : "") + text.operands));
    app_.allow_windows_style_options(false);
    app_.set_help_flag("-h,--help", "Show this help");
    app_.footer((command == Command::Compile
                     ? "Commands, each with its own --help: link, check, reflect, build, dxc, lsp, manual\n\n"
                     : "") +
                std::string("Examples:\n") + text.examples);
    switch (command) {
      case Command::Compile: addCompileOptions(); break;
      case Command::Link: addLinkOptions(); break;
      case Command::Check: addSourceOptions(/*several=*/true); break;
      case Command::Reflect: addReflectOptions(); break;
      case Command::Build: addBuildOptions(); break;
      case Command::Dxc: break;
      case Command::Lsp: app_.add_flag("--stdio")->description("Changes nothing; some editors pass it"); break;
      case Command::Manual: app_.add_option("page", page)->required()->check(CLI::IsMember({"man", "bash", "fish"}));
    }
  }

  /// False if the words asked for help, which is then printed.
  bool parse() {
    try {
      app_.parse(std::vector<std::string>(words_.rbegin(), words_.rend()));
    } catch (const CLI::CallForHelp&) {
      print(app_.help());
      return false;
    } catch (const CLI::ParseError& error) {
      throw UsageError(error.what() + std::string("; try --help"));
    }
    applySettings();
    return true;
  }

  std::vector<OptionSummary> options() const {
    std::vector<OptionSummary> all;
    for (const CLI::Option* option : app_.get_options()) {
      if (!option->nonpositional()) continue;
      const std::vector<std::string>& letters = option->get_snames();
      all.push_back({option->get_lnames().front(), letters.empty() ? "" : letters.front(), option->get_option_text(),
                     option->get_description()});
    }
    return all;
  }

  /// The words that were parsed, without the files and --reproducer.
  std::vector<std::string> optionWords() const {
    std::vector<std::string> words;
    forEachUse([&](const CLI::Option& option, const std::string& name, const std::string& value) {
      if (name == "reproducer") return;
      const bool isSwitch = option.get_option_text().empty();
      words.push_back("--" + name + (isSwitch && value != "true" ? "=" + value : ""));
      if (!isSwitch) words.push_back(value);
    });
    return words;
  }

  CompileArguments compile;
  BuildArguments build;
  std::string page;

 private:
  template <typename Value>
  CLI::Option* add(const char* names, const char* placeholder, Value& value, const char* help) {
    return app_.add_option(names, value, help)->option_text(placeholder)->allow_extra_args(false);
  }

  void addChoice(const char* name, const std::vector<std::string>& choices, const std::function<void(size_t)>& take,
                 const char* help) {
    const auto choose = [=](const std::string& word) { take(std::ranges::find(choices, word) - choices.begin()); };
    app_.add_option_function<std::string>(name, choose, help)
        ->check(CLI::IsMember(choices))
        ->option_text(CLI::detail::join(choices, "|"));
  }

  void addMessageOptions(DiagnosticFormat& format, std::optional<bool>& colour) {
    addChoice(
        "--diagnostics-format", {"clang", "msvc", "json"},
        [&format](size_t index) { format = static_cast<DiagnosticFormat>(index); }, "The form of messages");
    addChoice(
        "--colour,--color", {"auto", "always", "never"},
        [&colour](size_t index) { colour = index == 0 ? std::nullopt : std::optional(index == 1); },
        "Colour in messages");
  }

  void addSourceOptions(bool several) {
    app_.add_option("FILE", compile.inputs)->required()->expected(1, several ? -1 : 1)->allow_extra_args(several);
    addMessageOptions(compile.job.diagnosticFormat, compile.colour);
    app_.add_flag("--time-report", compile.job.reportTimes, "Show the time that each phase takes");
    add("--reproducer", "FILE", compile.job.files.reproducer, "Write the shader as one file, for a bug report");

    for (const Setting& setting : settings()) {
      if (!mayNeed(words_, setting)) continue;
      const std::string names =
          (setting.letter ? std::string{'-', setting.letter, ','} : "") + "--" + std::string(setting.name);
      const std::string help(setting.help);
      CLI::Option* option = setting.value.empty()
                                ? app_.add_flag(names, help)
                                : app_.add_option(names, help)->expected(1)->option_text(std::string(setting.value));
      option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)->group(std::string(setting.group));
    }
  }

  void addHeaderOptions() {
    add("--header", "FILE", compile.job.files.header, "Write C++ structs that match the buffers, and the bindings");
    add("--header-namespace", "NAME", compile.job.headerNamespace,
        "The header's namespace; by default the source's name");
    app_.add_flag("--header-embed", compile.job.embedInHeader, "Put the compiled shader in the header too");
  }

  void addOutputOptions() {
    JobFiles& files = compile.job.files;
    add("-o,--output", "FILE", compile.outputs,
        "Write here, for each target; without it, print Vulkan GLSL or --target");
    add("--reflect", "FILE", files.reflection, "Write reflection as JSON");
    addHeaderOptions();
    add("--array", "FILE", files.array, "Write the compiled shader as a C array");
    add("--array-name", "NAME", compile.job.arrayName, "The array's name");
    add("--pdb", "FILE", files.pdb, "Write DXIL's debug information here, or under its hash in FOLDER/");
    add("--depfile", "FILE", files.depfile, "Write the files read, for Make or Ninja");
    add("--depfile-target", "NAME", compile.job.depfileTarget, "The depfile's target, in place of the outputs");
  }

  void addLinkOptions() {
    addOutputOptions();
    addSourceOptions(/*several=*/true);
  }

  void addCompileOptions() {
    app_.add_flag("--version")->description("Show the version");
    addOutputOptions();
    app_.add_flag("-P,--preprocess", compile.preprocess, "Only expand includes and macros");
    app_.add_flag("--dump-ast", compile.dumpTree, "Print the typed tree");
    add("--dump-after", "PASS", compile.job.request.dumpAfter, "Print the tree after a pass that --time-report names");
    addSourceOptions(/*several=*/false);
  }

  void addReflectOptions() {
    add("-o,--output", "FILE", compile.outputs, "Write the JSON here");
    app_.add_flag("--json", compile.json, "Print JSON, even on a terminal");
    app_.add_flag_callback(
        "--table", [this] { compile.job.files.table = kPrinted; }, "Print the table, even to a pipe");
    addHeaderOptions();
    addSourceOptions(/*several=*/false);
  }

  void addBuildOptions() {
    BuildOptions& options = build.options;
    options.manifest = "shaders.json";
    app_.add_option("MANIFEST", options.manifest);
    add("-o,--output-folder", "FOLDER", options.outputFolder,
        "Where output paths start; by default the manifest's folder");
    add("--source-folder", "FOLDER", options.sourceFolder,
        "Where sources and include folders start; by default the manifest's folder");
    add("-j,--jobs", "COUNT", options.threads, "The number of threads; by default one a core");
    app_.add_flag("--watch", build.watch, "Keep running, and rebuild what each saved file affects");
    add("--shard", "I/N", build.shard, "Build only part I of N");
    add("--depfile", "FILE", options.depfile, "Write the files read, for Make or Ninja");
    add("--depfile-target", "NAME", options.depfileTarget, "The depfile's target, in place of the outputs");
    CLI::Option* offered = add("--offered-inputs", "FILE", options.offeredInputs, "A list of files, one on each line");
    offered->needs(add("--unused-inputs", "FILE", options.unusedInputs, "Write those that no compile reads, for Bazel")
                       ->needs(offered));
    add("--cache", "FOLDER", options.cacheFolder, "The cache; by default .hlsl2x-cache in the output folder");
    add("--cache-size", "SIZE", options.cacheBytes, "The cache's bound, as in 200MB; 1GB by default")
        ->transform(CLI::AsSizeValue(/*kb_is_1000=*/false));
    app_.add_flag_callback(
        "--no-cache", [&options] { options.useCache = false; }, "Compile everything, and keep nothing");
    add("--reproducer", "FILE", options.reproducer, "Write the shader that has an internal error as one file");
    app_.add_flag("-q,--quiet", build.quiet, "Print only errors and warnings");
    addMessageOptions(build.diagnosticFormat, build.colour);
  }

  /// In the order of the command line, which matters between -D and -U.
  void forEachUse(
      const std::function<void(const CLI::Option&, const std::string& name, const std::string& value)>& visit) const {
    std::map<const CLI::Option*, size_t> uses;
    for (const CLI::Option* option : app_.parse_order()) {
      if (option->nonpositional()) visit(*option, option->get_lnames().front(), option->results().at(uses[option]++));
    }
  }

  void applySettings() {
    forEachUse([&](const CLI::Option&, const std::string& name, const std::string& value) {
      if (findSetting(name)) applySetting(compile.job.request.options, name, value);
      compile.namesTarget |= name == "target";
    });
  }

  CLI::App app_;
  std::span<const std::string> words_;
};

ExitStatus printManual(const std::string& page) {
  const std::string help[] = {"--help"};
  std::vector<CommandSummary> commands;
  for (const CommandText& text : kCommands) {
    const auto command = static_cast<Command>(commands.size());
    commands.push_back({text.name, text.operands, text.description, Parser(command, help).options()});
  }
  return print(page == "man"    ? manPage(commands)
               : page == "bash" ? bashCompletion(commands)
                                : fishCompletion(commands));
}

}  // namespace

ExitStatus runNativeCommand(std::span<const std::string> words) {
  if (words.empty()) throw UsageError("no input file; try --help");
  if (std::ranges::find(words, "--version") != words.end()) return printVersion();
  const auto* named = std::ranges::find(kCommands, std::string_view(words.front()), &CommandText::name);
  const bool isNamed = named != std::end(kCommands);
  const Command command = isNamed ? static_cast<Command>(named - kCommands) : Command::Compile;

  Parser parser(command, words.subspan(isNamed ? 1 : 0));
  if (!parser.parse()) return Succeeded;
  if (Job& job = parser.compile.job; !job.files.reproducer.empty())
    job.commandLine = "hlsl2x " + (isNamed && command != Command::Link ? words.front() + " " : "") +
                      joinShellWords(parser.optionWords());
  switch (command) {
    case Command::Compile: compileShader(std::move(parser.compile));
    case Command::Link: linkShaders(std::move(parser.compile));
    case Command::Check: checkShaders(std::move(parser.compile));
    case Command::Reflect: reflectShader(std::move(parser.compile));
    case Command::Build: return buildManifest(std::move(parser.build));
    case Command::Dxc: return runDxcCommand(words.subspan(1));
    case Command::Lsp: return serveEditor();
    case Command::Manual: return printManual(parser.page);
  }
  return WrongUsage;
}

}  // namespace hlsl2x::tool
