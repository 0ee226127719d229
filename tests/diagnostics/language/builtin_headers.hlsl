// args: -T lib_6_9 --enable-16bit-types
#include <type_traits>
#include <vector_utils>
#include "enable_if"

static_assert(hlsl::is_same<uint, uint32_t>::value && !hlsl::is_same<int, uint>::value, "");
static_assert(hlsl::is_arithmetic<uint16_t>::value && !hlsl::is_arithmetic<bool>::value, "");
static_assert(hlsl::is_signed<half>::value && !hlsl::is_signed<uint64_t>::value, "");
static_assert(hlsl::is_vector<vector<int, 9> >::value && !hlsl::is_vector<int2x2>::value, "");
static_assert(hlsl::is_same<hlsl::strip_vector_type<double3>::type, double>::value, "");
static_assert(hlsl::is_arithmetic_vector<int2>::value && !hlsl::is_arithmetic_vector<bool2>::value, "");
static_assert(hlsl::is_same<hlsl::enable_if<true, int>::type, int>::value, "");

//--- -T lib_6_9
#include <dx\linalg.h>
using namespace dx::linalg;  // error[shader-model]: belongs to the preview of shader model 6.10
