#include "target/dxil/debug_parts.h"

#include <cstring>
#include <optional>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/MD5.h>

#include "support/folder_path.h"
#include "target/dxil/debug_records.h"
#include "target/dxil/metadata_builder.h"
#include "target/dxil/pdb.h"
#include "target/source_description.h"

namespace hlsl2x::dxil {
namespace {

HLSL2X_ERROR(NamesTooLong, "limit", "{0} takes more than the 65,535 bytes that a PDB has room for");

constexpr uint32_t kHashIncludesSource = 1;

template <typename Number>
void append(std::string& bytes, size_t number) {
  bytes.resize(bytes.size() + sizeof(Number));
  llvm::support::endian::write<Number, llvm::endianness::little>(&bytes[bytes.size() - sizeof(Number)], number);
}

/// The bytes in whole words, after a word with the size of it all.
std::string withSize(llvm::StringRef bytes) {
  const size_t size = llvm::alignTo(sizeof(uint32_t) + bytes.size(), 4);
  std::string whole;
  append<uint32_t>(whole, size);
  (whole += bytes).resize(size);
  return whole;
}

/// No flags, the sizes, each counting a NUL, and then the text and its NUL.
std::string entryOf(llvm::ArrayRef<size_t> sizes, llvm::StringRef text) {
  std::string bytes;
  append<uint32_t>(bytes, 0);
  for (const size_t size : sizes) append<uint32_t>(bytes, size + 1);
  return withSize((bytes += text) += '\0');
}

class DebugParts {
 public:
  DebugParts(Program& program, const std::vector<Part>& parts)
      : program_(program),
        options_(program.context.options),
        code_(*llvm::find_if(parts, [](const Part& part) { return part.name == "DXIL"; })),
        source_(program.context),
        arguments_(debug::compileArguments(program.context, program.shaderModel)) {}

  Part hashWithSource() const {
    llvm::MD5 hash;
    const auto add = [&](const std::string& text) { hash.update({text.c_str(), text.size() + 1}); };
    add(code_.bytes);
    for (const debug::File& file : source_.files()) {
      add(file.name);
      add(file.text);
    }
    llvm::for_each(arguments_, add);
    Part part{"HASH"};
    append<uint32_t>(part.bytes, kHashIncludesSource);
    part.bytes += llvm::toStringRef(hash.final());
    return part;
  }

  const Part& moduleWithSource() {
    if (!withSource_) withSource_ = debugModule(true);
    return *withSource_;
  }

  /// The parts of the PDB's container, other than the name and the hash.
  std::vector<Part> pdbParts(llvm::StringRef reflection) {
    std::vector<Part> parts = {withBitcode("STAT", reflection)};
    const bool hasModule = options_.debug.lines;
    const bool prefersModule = options_.debug.sourceInModule.value_or(options_.convention != Convention::Dxc);
    const std::optional<Part> source = hasModule && prefersModule ? std::nullopt : sourcePart();
    if (!source && !hasModule) program_.context.diagnostics.fatal({}, NamesTooLong, "the list of source files");
    if (source) parts.push_back(*source);
    if (hasModule) parts.push_back(source ? debugModule(false) : moduleWithSource());
    return parts;
  }

 private:
  /// A part that is the code's but for its module.
  Part withBitcode(llvm::StringRef name, llvm::StringRef bitcode) const {
    llvm::dxbc::ProgramHeader header{};
    std::memcpy(&header, code_.bytes.data(), sizeof header);
    header.Size = (sizeof header + bitcode.size()) / 4;
    header.Bitcode.Size = bitcode.size();
    return {name, std::string(reinterpret_cast<const char*>(&header), sizeof header).append(bitcode)};
  }

  /// Without the source, the lists are still there, since readers expect them.
  Part debugModule(bool withSource) {
    MetadataBuilder build(program_.module);
    for (const char* name : {"dx.source.contents", "dx.source.defines", "dx.source.mainFileName", "dx.source.args"})
      program_.module.getOrInsertNamedMetadata(name)->clearOperands();
    MetadataBuilder::List defines, arguments;
    if (withSource) {
      for (const debug::File& file : source_.files())
        build.add("dx.source.contents", build.node({build.text(file.name), build.text(file.text)}));
      for (const auto [index, word] : llvm::enumerate(arguments_)) {
        arguments.push_back(build.text(word));
        if (index != 0 && arguments_[index - 1] == "-D") defines.push_back(build.text(word));
      }
    } else {
      build.add("dx.source.contents", build.node({build.text(""), build.text("")}));
    }
    build.add("dx.source.defines", build.node(defines));
    build.add("dx.source.mainFileName", build.node(build.text(withSource ? source_.files().front().name : "")));
    build.add("dx.source.args", build.node(arguments));
    return withBitcode("ILDB", writeDebugBitcode(program_.module));
  }

  /// Each flag's name without its dash, and its value; both end in a NUL.
  std::string argumentsSection() const {
    std::string pairs;
    size_t count = 0;
    for (auto word = arguments_.begin(); word != arguments_.end(); ++count) {
      if (word->starts_with('-')) pairs.append(*word++, 1);
      pairs += '\0';
      if (word != arguments_.end() && !word->starts_with('-')) pairs += *word++;
      pairs += '\0';
    }
    std::string bytes;
    for (const size_t field : {size_t{0}, pairs.size(), count}) append<uint32_t>(bytes, field);
    return bytes + pairs;
  }

  /// SRCI: three sections, with the files' names, their text and the flags. Nothing if the names do not fit.
  std::optional<Part> sourcePart() const {
    enum Section : uint16_t { kContents = 0, kNames = 1, kArguments = 2 };
    std::string nameEntries, textEntries;
    for (const debug::File& file : source_.files()) {
      nameEntries += entryOf({file.name.size(), file.text.size()}, file.name);
      textEntries += entryOf(file.text.size(), file.text);
    }
    if (nameEntries.size() > UINT16_MAX) return std::nullopt;
    const size_t count = source_.files().size();
    std::string names, contents, part;
    for (const size_t field : {size_t{0}, count}) append<uint32_t>(names, field);
    append<uint16_t>(names, nameEntries.size());
    // No flags and no compression, so both sizes are the same.
    for (const size_t field : {size_t{0}, textEntries.size(), textEntries.size(), count})
      append<uint32_t>(contents, field);

    const std::pair<Section, std::string> sections[] = {
        {kNames, names + nameEntries}, {kContents, withSize(contents + textEntries)}, {kArguments, argumentsSection()}};
    append<uint16_t>(part, 0);
    append<uint16_t>(part, std::size(sections));
    for (const auto& [type, bytes] : sections) {
      std::string header;
      append<uint16_t>(header, 0);
      append<uint16_t>(header, type);
      part += withSize(header + bytes);
    }
    return Part{"SRCI", withSize(part)};
  }

  Program& program_;
  const Options& options_;
  const Part code_;
  const debug::SourceDescription source_;
  const std::vector<std::string> arguments_;
  std::optional<Part> withSource_;
};

Part namePart(const std::string& name, Diagnostics& diagnostics) {
  if (name.size() > UINT16_MAX) diagnostics.fatal({}, NamesTooLong, "the PDB's name");
  Part part{"ILDN"};
  append<uint16_t>(part.bytes, 0);
  append<uint16_t>(part.bytes, name.size());
  (part.bytes += name) += '\0';
  return part;
}

}  // namespace

void addDebugParts(Program& program, std::vector<Part>& parts, llvm::StringRef reflection, DxilParts* extras) {
  const Options& options = program.context.options;
  const DebugOptions& debug = options.debug;
  if (!options.debugInfo && !debug.namePdb && debug.pdbPath.empty()) return;
  DebugParts writer(program, parts);
  const auto hashPart = llvm::find_if(parts, [](const Part& part) { return part.name == "HASH"; });
  const Part hash = debug.hashSource ? writer.hashWithSource() : *hashPart;
  *hashPart = hash;
  const llvm::StringRef digest = llvm::StringRef(hash.bytes).drop_front(sizeof(uint32_t));
  const bool isHashed = debug.pdbPath.empty() || namesFolder(debug.pdbPath);
  const std::string name = isHashed ? llvm::toHex(digest, /*LowerCase=*/true) + ".pdb" : debug.pdbPath;
  const Part named = namePart(name, program.context.diagnostics);

  const auto next = parts.insert(hashPart, named);
  if (hasDebugModule(options) && debug.embed.value_or(debug.pdbPath.empty()))
    parts.insert(next, writer.moduleWithSource());
  std::string pdb;
  if (options.debugInfo && (extras || debug.pdbInPrivate)) {
    std::vector<Part> inPdb = writer.pdbParts(reflection);
    inPdb.insert(inPdb.begin(), {named, hash});
    pdb = writePdb(writeContainer(inPdb), digest);
    if (debug.pdbInPrivate) parts.push_back({"PRIV", pdb});
  }
  if (!extras) return;
  extras->hash = hash.bytes;
  extras->pdb = std::move(pdb);
  extras->pdbName = name;
}

}  // namespace hlsl2x::dxil
