// args: --target dxil -T lib_6_3 -exports absent
export void present() {}  // error@-1[export-missing]: 'absent'
//--- --target dxil -T lib_6_3
export float4 read(Texture2D image) { return image.Load(0); }  // error[export-signature]: cannot pass a 'Texture2D
//--- --target dxil -T lib_6_3
struct Bound { SamplerState smooth; };
void use(Bound bound);  // error[export-signature]: left for another library to define
static Bound bound;
[shader("raygeneration")] void main() { use(bound); }
//--- --target dxil -T lib_6_3
static void missing();
export void main() { missing(); }  // error[undefined-function]: 'missing'
//--- --target dxil -T lib_6_3
export void cut(float alpha) { if (alpha < 0.5) discard; }  // error[dxil-export]: 'cut' is exported
//--- --target dxil -T lib_6_3 -exports first=second;first
export void second() {}  // note: the other one
export void first() {}   // error[export-twice]: 'first'
//--- --target dxil -T lib_6_1
export void main() {}  // error[dxil-needs-model]: a library needs shader model 6.3
//--- --target dxil -T lib_6_3
uint depth;
RaytracingPipelineConfig config = {depth};            // error[subobject]: a constant
ProceduralPrimitiveHitGroup group = {"a", "b", ""};   // error[subobject]: not empty
TriangleHitGroup unset;                               // error[subobject]: two strings
//--- --target dxil -T lib_6_3
GlobalRootSignature root = {"RootFlags(LOCAL_ROOT_SIGNATURE)"};  // error[root-signature]: 'LocalRootSignature'
//--- --target dxil -T lib_6_8
[shader("node")] [NodeLaunch("thread")] void main() {}  // error[node-shader]: shader model 6.10 drops them
