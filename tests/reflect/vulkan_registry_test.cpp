// Compares what reflection lists for each SPIR-V capability and extension with what the installed vk.xml says.
#include <map>
#include <set>

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

#include "tests/reflect/needs.h"
#include "tests/support/files.h"

namespace hlsl2x::test {
namespace {

using llvm::StringRef;

StringRef registry() {
  static const std::string text = readFile(HLSL2X_VULKAN_REGISTRY);
  return text;
}

StringRef attribute(StringRef element, const std::string& name) {
  return element.split('>').first.split(" " + name + "=\"").second.split('"').first;
}

/// What follows `<tag ` in each element of the kind, up to the next.
std::vector<StringRef> elements(StringRef text, const std::string& tag) {
  const std::string opening = "<" + tag, closing = "</" + tag + ">";
  std::vector<StringRef> found;
  for (const StringRef part : llvm::drop_begin(llvm::split(text, opening)))
    if (part.starts_with(" ")) found.push_back(part.split(closing).first);
  return found;
}

std::map<std::string, int64_t> capabilityNumbers() {
  const llvm::json::Value grammar = llvm::cantFail(llvm::json::parse(readFile(HLSL2X_SPIRV_GRAMMAR)));
  std::map<std::string, int64_t> numbers;
  for (const llvm::json::Value& kind : *grammar.getAsObject()->getArray("operand_kinds"))
    if (kind.getAsObject()->getString("kind") == "Capability")
      for (const llvm::json::Value& one : *kind.getAsObject()->getArray("enumerants"))
        numbers[one.getAsObject()->getString("enumerant")->str()] = *one.getAsObject()->getInteger("value");
  return numbers;
}

ReflectedRequirements needsWith(const std::string& annotation, const std::string& version) {
  return reflect("[[vk::" + annotation + "]] [numthreads(1, 1, 1)] void main() {}",
                 "--trust-inline-spirv --vulkan-version " + version)
      .requirements;
}

/// Ours is to list what Khronos's own features need. Some of a vendor's are listed only by number.
bool isVendors(StringRef name) {
  return llvm::any_of(std::array{"AMD", "ARM", "HUAWEI", "INTEL", "NV", "QCOM"},
                      [&](StringRef vendor) { return name.contains(vendor); });
}

TEST(VulkanRegistry, NamesTheFeatureOfEachCapability) {
  const std::map<std::string, int64_t> numbers = capabilityNumbers();
  unsigned compared = 0;
  for (const StringRef capability : elements(registry(), "spirvcapability")) {
    const std::string name = attribute(capability, "name").str();
    std::set<std::string> offered;
    for (const StringRef way : elements(capability, "enable"))
      offered.insert((attribute(way, "feature") + attribute(way, "value")).str());
    offered.erase("");
    // Where there is a choice, the code decides, and this shader has none.
    if (!numbers.contains(name) || isVendors(name) || offered.size() != 1 || offered.contains("VK_TRUE")) continue;
    const ReflectedRequirements needs = needsWith("ext_capability(" + std::to_string(numbers.at(name)) + ")", "1.2");
    const auto isOffered = [&](const ReflectedSetting& feature) {
      return offered.contains(feature.name) || offered.contains(feature.value) || feature.name == "SpvCapability";
    };
    EXPECT_TRUE(llvm::any_of(needs.features, isOffered)) << name << " needs " << *offered.begin();
    compared += llvm::none_of(needs.features, [](const ReflectedSetting& one) { return one.name == "SpvCapability"; });

    for (const ReflectedSetting& feature : needs.features) {
      const StringRef members =
          registry().split("\"struct\" name=\"" + feature.owner + "\"").second.split("</type>\n").first;
      EXPECT_TRUE(feature.owner.empty() || members.contains("<name>" + feature.name + "</name>"))
          << feature.owner << " has no " << feature.name;
    }
  }
  EXPECT_GT(compared, 70u);
}

TEST(VulkanRegistry, NamesTheExtensionOfEachExtension) {
  std::map<StringRef, StringRef> deviceExtensions;
  for (const StringRef extension : elements(registry(), "extension"))
    if (attribute(extension, "type") == "device") deviceExtensions[attribute(extension, "name")] = extension;

  unsigned compared = 0;
  for (const StringRef extension : elements(registry(), "spirvextension")) {
    const std::string name = attribute(extension, "name").str();
    if (isVendors(name)) continue;
    const StringRef wanted = attribute(elements(extension, "enable").back(), "extension");
    const std::vector<std::string> listed = needsWith("ext_extension(\"" + name + "\")", "1.0").extensions;
    EXPECT_THAT(listed, testing::Contains(wanted.str())) << name;
    for (const std::string& one : listed)
      for (const StringRef dependency : llvm::split(attribute(deviceExtensions[one], "requires"), ','))
        if (deviceExtensions.contains(dependency) && !dependency.empty())
          EXPECT_THAT(listed, testing::Contains(dependency.str())) << one << " depends on it";
    ++compared;
  }
  EXPECT_GT(compared, 30u);
}

}  // namespace
}  // namespace hlsl2x::test
