// args: dxc -T lib_6_8 -spirv
// What DXC refuses although its meaning is clear.
struct Light {
  static int Light;  // error[member-name]: has the name of its struct
  static int count = 1;  // error[static-member]: 'count' is not a const scalar
  float power() const { return 1; }  // error[modifier]: no 'const' after
  void reset();
  void reset() {}  // error[conflicting-declaration]: already declared
  Light operator+(Light a, Light b) { return a; }  // error[operator]: cannot take 3 operands
  static void shared_by_all();
};
static void Light::shared_by_all() {}
struct Named { void Named::call() {} };  // error[qualified-name]: without a qualifier // error[conflicting-declaration]
interface Shape { float area; };  // error[interface]: only methods
void late(float out value) { value = 1; }  // error[modifier]: 'out' must come before the type
void twice(int a, int a);  // error[redefinition]: parameter 'a'
void external();
static void external() {}  // error[conflicting-declaration]: without 'static'
typedef int Count = 1;  // error[misplaced-declaration]: cannot have an initialiser
enum Light wrong_tag;  // error[not-a-type]: not declared with 'enum'
cbuffer Frame : register(ps, b0) { float time; }  // error[register-class]: cannot name a stage
Texture2D image : register(t0) : register(ps, t1);  // error[register-conflict]: 'image'
namespace text { string title = "sky"; }  // error[misplaced-declaration]: outside every namespace
TriangleHitGroup lonely = {"anyHit"};  // error[subobject]: two strings
RaytracingShaderConfig sizes = {16, 8};

void statements(int count) {
  struct Local { static int shared_count; };  // error[static-member]: local to a function
  switch (count) { default: }  // error[misplaced-statement]: add 'break;'
  [unroll(count + 1)] for (int i = 0; i < 2; ++i) {}  // error[not-constant]: count of 'unroll'
  WaveActiveBitAnd(1.5f);  // error[argument-type]: an unsigned integer
  GetAttributeAtVertex(count, 0);  // error[argument-type]: 'nointerpolation'
}

//--- dxc -T lib_6_8 -spirv
template <typename T> struct Box { using Item = T; template <int N> struct Slot {}; };
template <typename T> struct Shelf {
  using Own = int;
  Shelf<T>::Own known;
  typename Box<T>::Item right;
  typename Box<T>::template Slot<1> also_right;
  Box<T>::Item item;  // error[dependent-name]: write 'typename'
  typename Box<T>::Slot<1> slot;  // error[dependent-name]: write 'template'
};
template <typename T> void hides() { int T; }  // error[template-parameter]: 'T' hides
template <typename T = int, typename U> struct Gap {};  // error[template-parameter]: needs a default
template <float Scale> struct Scaled {};  // error[template-parameter]: not 'float'

//--- dxc -T ps_6_6 -spirv
// A function that is marked with a stage keeps that stage's rules, though it is not the entry point.
[shader("geometry")] void expand() {}  // error[missing-attribute]: 'maxvertexcount'
[shader("miss")] void missed() {}  // error[ray-parameters]: one 'inout' parameter
[shader("vertex")] [WaveSize(32)] void wide() {}  // error[attribute-stage]: 'wavesize'
[domain("TRI")] void shouted() {}  // error[attribute-arguments]: "tri"
[WaveSize(8, 8)] void range() {}  // error[attribute-statement]: one wave size
void main() {}

//--- dxc -T ms_6_5
struct Vertex { float4 position : SV_Position; };
[numthreads(1, 1, 1)] [outputtopology("line")] void main(out vertices Vertex points[2], out indices uint2 lines[1]) {
  lines[0].x = 0;  // error[mesh-indices]: written together
}

//--- dxc -T cs_6_0 -HV 202x -spirv
RWStructuredBuffer<uint> result;
struct Finder { void find(out uint address) { address = 4; } };
[numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
  const uint address;
  Finder finder;
  finder.find(address);
  result[0] = id > 1 ? address : 2u;  // warning[conversion]: truncation
}

//--- -T lib_6_8
// Our own command line takes what has one meaning.
struct Light { float power() const { return 1; } static int count = 1; };
void late(float out value) { value = 1; }
template <typename T> struct Shelf { T::Item item; };

//--- dxc -T lib_6_5 -spirv
interface Shape { float area(); };
Shape any_shape;  // error[interface]: nothing can have that type
struct Limits { static const float2 size = float2(1, 2); };  // error[static-member]: not a const scalar
namespace { static int hidden; }  // error[misplaced-declaration]: a namespace without a name
enum Later : int;  // error[misplaced-declaration]: an enum before its definition
static int float4;  // error[redefinition]: 'float4' is a built-in type
template <typename T> struct Unused {
  const T fixed;  // error[modifier]: a field cannot be 'const'
  T twice, twice;  // error[redefinition]: 'twice'
};
enum class Side { Left, Right };
ByteAddressBuffer bytes;
RWStructuredBuffer<float2> points;

void statements(Side side, uint2 pair) {
  for (int i = 0; i < 2; ++i) { int i = 3; }  // error[redefinition]: 'i' // note: previous
  switch (side) { case 0: break; }  // error[conversion]: the 'switch' is on a 'Side'
  bool before = side < Side::Right;  // error[operand-type]: not 'Side'
  bytes.Load(pair);  // error[argument-type]: must be 'uint', not 'uint2'
  Texture2D image = ResourceDescriptorHeap[0];  // error[shader-model]: 6.6
  float one[1];
  one[1] = 0;  // error[index-out-of-range]: index 1
  points.Load(0).x = 1;
}

//--- dxc -T ps_6_1 -spirv
void main(float first : SIZE,  // note: the other one
          float second : SIZE,  // error[semantic-repeated]: 'SIZE
          linear int count : COUNT,  // error[interpolation]: an integer cannot be interpolated
          nointerpolation float3 weights : SV_Barycentrics,  // error[interpolation]: 'nointerpolation'
          int4 position : SV_Position) {}  // error[semantic-type]: a float4

//--- dxc -T ms_6_5 -spirv
[numthreads(1, 1, 1)] [outputtopology("line")]
void main(  // error[parameter-missing]: 'out vertices'
    out indices int2 lines[1]) {}  // error[parameter-type]: made of uints

//--- dxc -T lib_6_5 -spirv
[shader("raygeneration")] void trace(RWBuffer<int> hits) {}  // error[ray-parameters]: no parameters

//--- dxc -T vs_6_0 -spirv
[[vk::input_attachment_index(0)]] SubpassInput colour;
void main() { colour.SubpassLoad(); }  // error[intrinsic-stage]: 'SubpassLoad' cannot be used in a vertex shader

//--- dxc -T lib_6_5 -spirv
AppendStructuredBuffer<uint> list;
RWTexture2D<float> image;
void store(uint2 pair) {
  list.Append(pair);  // warning[conversion]: truncation
  image[0] = 1;       // error[subscript]: cast the scalar to 'uint2'
}
