// docs/manifest.schema.json says what the reader takes.
#include <cstdlib>

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include "hlsl2x/settings.h"
#include "pipeline/manifest.h"
#include "tests/support/files.h"

namespace hlsl2x::test {
namespace {

namespace json = llvm::json;

std::string schemaPath() { return sourcePath("docs/manifest.schema.json"); }

std::string jsonString(llvm::StringRef text) { return llvm::formatv("{0}", json::Value(text)).str(); }

/// A choice such as 300, 1.2 or true may be written with or without quotes.
std::string choicesOf(const Setting& setting) {
  std::string choices;
  for (const llvm::StringRef choice : llvm::split(setting.value.empty() ? "true|false" : setting.value, '|')) {
    if (llvm::expectedToOptional(json::parse(choice))) choices += choice.str() + ", ";
    choices += jsonString(choice) + ", ";
  }
  return "[" + choices + "null]";
}

std::string rowOf(const Setting& setting) {
  const std::string start =
      "        " + jsonString(setting.name) + R"(: { "description": )" + jsonString(setting.help) + ", ";
  if (!setting.value.empty() && setting.value.find('|') == std::string_view::npos)
    return start + R"("allOf": [{ "$ref": "#/definitions/values" }] })";
  return start + R"("anyOf": [{ "enum": )" + choicesOf(setting) + R"( }, { "type": "array" }] })";
}

TEST(Schema, HasEverySettingAsTheTableHasIt) {
  const std::string schema = readFile(schemaPath());
  const size_t rows = schema.find('\n', schema.find(R"("properties")", schema.rfind(R"("settings": {)"))) + 1;
  const std::vector<Setting> all = settings();
  const std::string expected =
      schema.substr(0, rows) + llvm::join(llvm::map_range(all, rowOf), ",\n") + "\n      }\n    }\n  }\n}\n";
  if (std::getenv("HLSL2X_REFRESH")) writeFile(schemaPath(), expected);
  EXPECT_EQ(readFile(schemaPath()), expected) << "HLSL2X_REFRESH=1 writes the settings again";
}

/// The reader lists them when it meets one that is like none of them.
std::vector<std::string> keysBeside(const std::string& manifest) {
  try {
    pipeline::readManifest(manifest);
  } catch (const pipeline::ManifestError& error) {
    const auto keys = llvm::split(llvm::StringRef(error.message).split("the keys here are ").second, ", ");
    return {keys.begin(), keys.end()};
  }
  return {};
}

std::vector<std::string> keysOf(const json::Object& schema) {
  std::vector<std::string> keys;
  for (const auto& property : *schema.getObject("properties")) keys.push_back(property.first.str());
  return keys;
}

TEST(Schema, HasExactlyTheKeysThatTheReaderTakes) {
  const std::optional<json::Value> schema = llvm::expectedToOptional(json::parse(readFile(schemaPath())));
  ASSERT_TRUE(schema);
  const json::Object& manifest = *schema->getAsObject();
  EXPECT_THAT(keysOf(manifest), testing::UnorderedElementsAreArray(keysBeside(R"({"version": 1, "zzzzzz": 0})")));
  EXPECT_THAT(keysOf(*manifest.getObject("definitions")->getObject("shader")),
              testing::UnorderedElementsAreArray(keysBeside(R"({"version": 1, "shaders": [{"zzzzzz": 0}]})")));
  EXPECT_THAT(keysOf(*manifest.getObject("definitions")->getObject("program")),
              testing::UnorderedElementsAreArray(keysBeside(R"({"version": 1, "programs": [{"zzzzzz": 0}]})")));
  EXPECT_EQ(manifest.getObject("definitions")->getObject("output")->getString("default"),
            pipeline::ShaderSet().output.text);
}

}  // namespace
}  // namespace hlsl2x::test
