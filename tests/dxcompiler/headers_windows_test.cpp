// Our declarations, checked by calling through Windows' own.
#include <cstddef>

#include <d3d12shader.h>
#include <gtest/gtest.h>

#include "tests/dxcompiler/client.h"
#include "tests/dxcompiler/shaders.h"

namespace ours = hlsl2x::dxcompiler;

static_assert(sizeof(D3D12_SHADER_DESC) == sizeof(ours::ShaderDescription));
static_assert(offsetof(D3D12_SHADER_DESC, cControlPoints) == offsetof(ours::ShaderDescription, controlPoints));
static_assert(sizeof(D3D12_FUNCTION_DESC) == sizeof(ours::FunctionDescription));
static_assert(offsetof(D3D12_FUNCTION_DESC, Name) == offsetof(ours::FunctionDescription, name));
static_assert(sizeof(D3D12_LIBRARY_DESC) == sizeof(ours::LibraryDescription));
static_assert(sizeof(D3D12_SHADER_BUFFER_DESC) == sizeof(ours::BufferDescription));
static_assert(sizeof(D3D12_SHADER_VARIABLE_DESC) == sizeof(ours::VariableDescription));
static_assert(sizeof(D3D12_SHADER_TYPE_DESC) == sizeof(ours::TypeDescription));
static_assert(sizeof(D3D12_SHADER_INPUT_BIND_DESC) == sizeof(ours::BindingDescription));
static_assert(sizeof(D3D12_SIGNATURE_PARAMETER_DESC) == sizeof(ours::ParameterDescription));
static_assert(sizeof(STATSTG) == sizeof(ours::StreamStatus));
static_assert(sizeof(ULONG) == sizeof(ours::ComULong) && sizeof(BOOL) == sizeof(ours::ComBool));

TEST(WindowsHeaders, ReadOurReflection) {
  const auto reflection = ours::reflectionOf(ours::objectOf(*ours::compile(ours::kLit, "-T ps_6_0")));
  ID3D12ShaderReflection* shader = nullptr;
  ASSERT_EQ(reinterpret_cast<IUnknown*>(reflection.get())->QueryInterface(IID_PPV_ARGS(&shader)), S_OK);

  D3D12_SHADER_DESC whole{};
  ASSERT_EQ(shader->GetDesc(&whole), S_OK);
  EXPECT_EQ(whole.BoundResources, 4U);
  EXPECT_EQ(whole.TextureCompInstructions, 1U);
  D3D12_SHADER_INPUT_BIND_DESC binding{};
  EXPECT_EQ(shader->GetResourceBindingDescByName("absent", &binding), HRESULT_FROM_WIN32(ERROR_NOT_FOUND));
  ASSERT_EQ(shader->GetResourceBindingDescByName("maps", &binding), S_OK);
  EXPECT_EQ(binding.Dimension, D3D_SRV_DIMENSION_TEXTURE2DARRAY);
  EXPECT_EQ(binding.ReturnType, D3D_RETURN_TYPE_UNORM);
  D3D12_SIGNATURE_PARAMETER_DESC parameter{};
  ASSERT_EQ(shader->GetOutputParameterDesc(0, &parameter), S_OK);
  EXPECT_EQ(parameter.SystemValueType, D3D_NAME_TARGET);

  ID3D12ShaderReflectionVariable* lights = shader->GetConstantBufferByName("Frame")->GetVariableByName("lights");
  D3D12_SHADER_TYPE_DESC type{};
  ASSERT_EQ(lights->GetType()->GetMemberTypeByName("rotation")->GetDesc(&type), S_OK);
  EXPECT_EQ(type.Class, D3D_SVC_MATRIX_COLUMNS);
  EXPECT_EQ(type.Offset, 16U);
  EXPECT_EQ(shader->GetRequiresFlags() & ours::kRequiresEarlyDepth, ours::kRequiresEarlyDepth);
  shader->Release();
}

TEST(WindowsHeaders, TextMayBeInACodePageAndIsFreedByCom) {
  const auto result =
      ours::compileBuffer(ours::bufferOf("#error \x80", static_cast<ours::CodePage>(1252)), "-T ps_6_0");
  EXPECT_NE(ours::errorsOf(*result).find("\xE2\x82\xAC"), std::string::npos);
  char* version = nullptr;
  ours::must(ours::create<ours::IDxcVersionInfo3>(ours::kCompilerClass)->getVersionText(&version));
  CoTaskMemFree(version);
}
