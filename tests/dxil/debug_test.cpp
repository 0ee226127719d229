// The debug module, as today's LLVM reads its old records, and the parts and the PDB around it.
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/DXContainer.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Endian.h>

#include "tests/dxil/read_container.h"
#include "tests/support/compile.h"
#include "tests/support/container_parts.h"

namespace hlsl2x::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;

constexpr const char* kDebuggedShader = R"hlsl(struct Light { float3 direction; float power; };
cbuffer Frame { Light sun; uint count; };
float shade(Light light, inout float total) {
  total += 5;
  return light.power * total;
}
float main(float x : X) : SV_Target {
  float total = 1;
  for (uint i = 0; i < count; ++i) {
    const float2 pair = {x, 3};
    total *= shade(sun, total) + pair.x;
  }
  return total;
})hlsl";

Result withDebugParts(const std::string& arguments, std::string_view source = kDebuggedShader) {
  Request request = makeRequest(source, "dxc -T ps_6_0 " + arguments);
  request.dxilParts = true;
  Result result = Compiler().compile(request);
  EXPECT_TRUE(result) << formatDiagnostics(result.diagnostics);
  return result;
}

/// As in "shade:4 < main:11".
std::string describe(const llvm::DILocation& location) {
  return location.getScope()->getSubprogram()->getName().str() + ":" + std::to_string(location.getLine()) +
         (location.getInlinedAt() ? " < " + describe(*location.getInlinedAt()) : "");
}

/// As in "pair@32 = 3": the variable, the bit where the piece starts, and a constant or the name of an instruction.
std::string describe(const llvm::DbgVariableRecord& record) {
  std::string text = record.getVariable()->getName().str();
  if (const auto piece = record.getFragment()) text += "@" + std::to_string(piece->OffsetInBits);
  const llvm::Value* value = record.getVariableLocationOp(0);
  if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(value))
    return text + " = " + std::to_string(static_cast<int>(real->getValue().convertToFloat()));
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  return text + " = " + (instruction ? instruction->getOpcodeName() : "other");
}

/// Each instruction, as in "fadd shade:4 < main:11", and each value that a variable is given.
std::vector<std::string> debugFacts(const std::string& arguments, std::string_view source = kDebuggedShader) {
  llvm::LLVMContext context;
  const auto module = readModule(partOf(withDebugParts(arguments, source).output, "ILDB"), context);
  std::vector<std::string> facts;
  for (const llvm::Instruction& instruction : llvm::instructions(module->getFunction("main"))) {
    for (const llvm::DbgVariableRecord& record : llvm::filterDbgVars(instruction.getDbgRecordRange()))
      facts.push_back(describe(record));
    if (const llvm::DebugLoc& location = instruction.getDebugLoc())
      facts.push_back(std::string(instruction.getOpcodeName()) + " " + describe(*location));
  }
  return facts;
}

/// The sixth stream of a multi-stream file whose directory takes one block.
std::string containerIn(const std::string& pdb) {
  const auto word = [&](size_t offset) { return size_t{llvm::support::endian::read32le(&pdb.at(offset))}; };
  const size_t blockSize = word(32), directory = word(word(52) * blockSize) * blockSize;
  EXPECT_EQ(word(40) * blockSize, pdb.size());
  EXPECT_EQ(word(directory), 6U);
  const size_t size = word(directory + 24);
  std::string bytes;
  // The identity is the only stream before it that is not empty.
  for (size_t entry = directory + 32; bytes.size() < size; entry += 4)
    bytes.append(pdb, word(entry) * blockSize, blockSize);
  return bytes.substr(0, size);
}

TEST(DebugModule, HasLinesAndInlinedCalls) {
  EXPECT_THAT(debugFacts("-Zi"), IsSupersetOf({"icmp main:9", "fadd shade:4 < main:11", "fmul shade:5 < main:11",
                                               "fmul main:11", "ret main:14"}));
}

TEST(DebugModule, FollowsVariablesThroughLoopsCallsAndBuffers) {
  EXPECT_THAT(debugFacts("-Zi -Od"),
              IsSupersetOf({"x = call", "total = 1", "total = phi", "i = phi", "i = add", "pair@0 = call",
                            "pair@32 = 3", "total = fadd", "light@96 = extractvalue", "total = fmul"}));
}

TEST(DebugModule, HasUnusedLocalsIfUnoptimised) {
  const std::string source = R"(Texture2D image, unbound;
    float main(float x : X) : SV_Target { float2 texel = image[x.xx].xy; float probe = sin(x), absent = unbound[0..xx].x;
                                          return texel.x; })";
  EXPECT_THAT(debugFacts("-Zi -Od", source), IsSupersetOf({"texel@32 = extractvalue", "probe = call"}));
  EXPECT_THAT(debugFacts("-Zi", source), Not(Contains("probe = call")));
  EXPECT_EQ(readContainer(withDebugParts("-Od", source).output).resources.size(), 1U);
  EXPECT_EQ(partOf(withDebugParts("-Od -Zi", source).output, "DXIL"),
            partOf(withDebugParts("-Od", source).output, "DXIL"));
}

TEST(DebugModule, PlacesTheElementsOfArraysOfStructs) {
  const std::string source = R"(struct Item { float weight; float2 place; };
    float main(uint i : I) : SV_Target { Item items[2] = {1, 2, 3, 4, 5, 6}; items[INDEX].place.y = 7;
                                         return items[INDEX].place.x + items[1].weight; })";
  EXPECT_THAT(debugFacts("-Zi -D INDEX=0", source),
              IsSupersetOf({"items@0 = 1", "items@32 = 2", "items@96 = 4", "items@160 = 6", "items@64 = 7"}));
  EXPECT_THAT(debugFacts("-Zi -D INDEX=i", source), Contains("items@32 = alloca"));
}

TEST(DebugModule, PlacesEachComponentOfAnArrayOfVectors) {
  const std::string source = R"(float2 main(uint i : I, float2 v : V) : SV_Target {
                                  float2 points[3] = {v, v * 2, v * 3}; points[i] += 7; return points[i / 2]; })";
  EXPECT_THAT(debugFacts("-Zi", source), IsSupersetOf({"points@0 = alloca", "points@32 = alloca"}));
}

TEST(DebugModule, HoldsTheSourceAndTheFlags) {
  const std::string module = partOf(withDebugParts("-Zi -DLEVEL=2", "// caf\xE9\nvoid main() {}").output, "ILDB");
  llvm::LLVMContext context;
  std::string text;
  llvm::raw_string_ostream(text) << *readModule(module, context);
  EXPECT_THAT(text, AllOf(HasSubstr(R"(!{!"test.hlsl", !"// caf\EF\BF\BD\0Avoid main() {})"),
                          HasSubstr(R"(!{!"LEVEL=2"})"), HasSubstr(R"(!"-Zi", !"-D", !"LEVEL=2")")));
}

TEST(DebugParts, AreThoseThatDxcWrites) {
  const auto debugParts = [](const std::string& container) {
    std::vector<std::string> names;
    for (const char* name : {"ILDB", "ILDN", "SRCI", "PRIV"})
      if (!partOf(container, name).empty()) names.emplace_back(name);
    return llvm::join(names, " ");
  };
  const auto inBoth = [&](const std::string& arguments) {
    const Result result = withDebugParts(arguments);
    const std::string& pdb = result.dxilParts.pdb;
    return debugParts(result.output) + (pdb.empty() ? "" : ", " + debugParts(containerIn(pdb)));
  };
  EXPECT_EQ(inBoth(""), "");
  EXPECT_EQ(inBoth("-Zsb"), "ILDN");
  EXPECT_EQ(inBoth("-Zi"), "ILDB ILDN, ILDB ILDN SRCI");
  EXPECT_EQ(inBoth("-Zi -Fd a.pdb"), "ILDN, ILDB ILDN SRCI");
  EXPECT_EQ(inBoth("-Zi -Fd a.pdb -Qembed_debug -Qsource_in_debug_module"), "ILDB ILDN, ILDB ILDN");
  EXPECT_EQ(inBoth("-Zi -Qstrip_debug -Qpdb_in_private"), "ILDN PRIV, ILDB ILDN SRCI");
  EXPECT_EQ(inBoth("-Zs"), "ILDN, ILDN SRCI");
}

TEST(DebugParts, NameThePdbByAHashOfTheCodeOrOfTheSourceToo) {
  const std::string edited = kDebuggedShader + std::string("// A comment.");
  const DxilParts plain = withDebugParts("").dxilParts, binary = withDebugParts("-Zi -Zsb -Fd symbols/").dxilParts;
  EXPECT_EQ(binary.hash, plain.hash);
  EXPECT_EQ(binary.pdbName, llvm::toHex(plain.hash.substr(4), /*LowerCase=*/true) + ".pdb");
  EXPECT_EQ(withDebugParts("-Zi", edited).dxilParts.pdbName, binary.pdbName);

  const Result source = withDebugParts("-Zi -Zss");
  EXPECT_EQ(source.dxilParts.hash.front(), 1);
  EXPECT_EQ(partOf(source.output, "HASH"), source.dxilParts.hash);
  EXPECT_THAT(partOf(source.output, "ILDN"), HasSubstr(source.dxilParts.pdbName));
  EXPECT_NE(withDebugParts("-Zi -Zss", edited).dxilParts.pdbName, source.dxilParts.pdbName);
  EXPECT_EQ(withDebugParts("-Zi -Fd symbols/a.pdb").dxilParts.pdbName, "symbols/a.pdb");
}

TEST(DebugParts, GiveThePdbTheContainersOwnReflection) {
  const std::string source = R"(
    struct Light { float4 colour; };
    StructuredBuffer<Light> lights;
    float4 main() : SV_Target { return lights[0].colour; })";
  const Result result = withDebugParts("-Zi", source);
  const std::string bitcode = partOf(result.output, "STAT").substr(sizeof(llvm::dxbc::ProgramHeader));
  EXPECT_THAT(result.dxilParts.pdb, HasSubstr(bitcode));
  EXPECT_THAT(partOf(withDebugParts("-Zi -Qstrip_reflect -Qpdb_in_private", source).output, "PRIV"),
              HasSubstr(bitcode));
}

TEST(DebugParts, LeaveOutWhatTheSettingsSay) {
  EXPECT_THAT(debugFacts("-Zi --debug-variables=false"), AllOf(Contains("fmul main:11"), Not(Contains("total = 1"))));
  EXPECT_THAT(withDebugParts("-Zi").dxilParts.pdb, HasSubstr("SV_Target {"));
  EXPECT_THAT(withDebugParts("-Zi --debug-source=false").dxilParts.pdb, Not(HasSubstr("SV_Target {")));
}

}  // namespace
}  // namespace hlsl2x::test
