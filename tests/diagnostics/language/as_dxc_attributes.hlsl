// args: dxc -T lib_6_5 -spirv
struct Frame { float time; };
[[vk::push_constant]] cbuffer Pushed { float scale; }  // error[attribute]: global structs
[[vk::push_constant]] Frame first;
[[vk::push_constant]] Frame second;  // error[attribute]: only one push constant
[[vk::shader_record_ext]] Frame record;  // error[attribute]: a cbuffer or a ConstantBuffer
[[vk::binding(0)]] float loose;  // error[attribute]: $Globals
cbuffer Placed { [[vk::offset(16)]] float late; }  // error[attribute]: the fields of structs
[[vk::image_format("rgba8")]] Texture2D sampled;  // error[attribute]: writable textures
[[vk::image_format("r32ui")]] RWTexture2D<int> counts;  // error[attribute]: does not hold texels of type 'int'
[[vk::image_format("r32i")]] RWTexture2D<int> sums;
[[vk::combinedImageSampler]] Texture2D layers[2];  // error[attribute]: a single global
[[vk::input_attachment_index(0)]] SubpassInput inputs[2];  // error[attribute]: a single global
struct Lists { [[vk::counter_binding(1)]] RWStructuredBuffer<int> list; };  // error[attribute]: global structured buffers
[[vk::aliased_pointer]] void aliased() {}  // error[attribute]: variables
void statements(bool flag) {
  [[vk::location(0)]] if (flag) {}  // error[attribute]: declarations
  [unroll(UNDEFINED)] for (int i = 0; i < 2; ++i) {}  // warning[attribute-type]
}

//--- dxc -T lib_6_7 -spirv
struct Plain { float depth; };
struct [raypayload] Marked { float depth : write(miss) : read(caller); };
RaytracingAccelerationStructure scene;
[shader("miss")] void plain(inout Plain payload) {}  // error[payload-qualifiers]: struct [raypayload] Plain
[shader("miss")] void marked(inout Marked payload) { payload.depth = 1; }
[shader("raygeneration")] void trace() {
  Plain payload;  // error[payload-qualifiers]: struct [raypayload] Plain
  TraceRay(scene, 0, 0, 0, 0, 0, (RayDesc)0, payload);
}

//--- dxc -T lib_6_7 -spirv
// Other mistakes come first.
struct Plain { float depth; };
[shader("miss")] int plain(inout Plain payload) { return 0; }  // error[entry-result]

//--- dxc -T lib_6_6 -spirv -enable-payload-qualifiers
struct Plain { float depth; };
[shader("miss")] void plain(inout Plain payload) {}  // error[payload-qualifiers]

//--- dxc -T lib_6_7 -spirv -disable-payload-qualifiers -enable-payload-qualifiers
struct Plain { float depth; };
[shader("miss")] void plain(inout Plain payload) {}

//--- dxc -T lib_6_7
struct [raypayload] Marked { float depth; };  // error[payload-qualifiers]: field 'depth'
[shader("miss")] void marked(inout Marked payload) {}

//--- dxc -T ps_6_8
struct Item { uint id; };
[NodeLaunch("sometimes")] void launch() {}  // error[node-attribute]: "broadcasting"
[NodeDispatchGrid(0, 1, 1)] void empty() {}  // error[node-attribute]: from 1 to 65535
[NodeMaxDispatchGrid(4096, 4096, 1)] void vast() {}  // error[node-attribute]: 16777215
[NodeMaxRecursionDepth(33)] void deep() {}  // error[node-attribute]: at most 32
[shader("node")] [numthreads(1, 1, 1)] void gridless() {}  // error[node-attribute]: 'nodedispatchgrid'
[shader("node")] [NodeLaunch("coalescing")] void groupless() {}  // error[node-attribute]: 'numthreads'
[shader("node")] [NodeLaunch("thread")]
[numthreads(2, 1, 1)]  // error[node-attribute]: (1, 1, 1)
[NodeDispatchGrid(1, 1, 1)]  // error[node-attribute]: only to a broadcasting node
void single([MaxRecords(2)] ThreadNodeInputRecord<Item> item,  // error[node-attribute]: coalescing
            [NodeArraySize(2)] NodeOutput<Item> next,  // error[node-attribute]: an array of outputs
            [MaxRecordsSharedWith(item)] NodeOutput<Item> other,  // error[node-attribute]: must name an output
            RWThreadNodeInputRecord<Item> again) {}  // error[node-signature]: a second input
[shader("node")] [NodeLaunch("thread")] void lone(uint id : SV_GroupIndex) {}  // error[node-signature]: in a thread node
[shader("node")] [numthreads(1, 1, 1)] [NodeMaxDispatchGrid(4, 1, 1)]
void unsized(DispatchNodeInputRecord<Item> item) {}  // error[node-attribute]: SV_DispatchGrid
[shader("node")] [NodeLaunch("thread")]
int wrong(  // error[node-signature]: must return void
    DispatchNodeInputRecord<Item> item) { return 0; }  // error[node-signature]: of a broadcasting node
void main() {}
