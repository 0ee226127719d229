// args: --target dxil -T ps_6_0
[RootSignature("CBV(b0) SRV(t0)")]  // error[root-signature]: expected ',', found 'SRV'
float4 main() : SV_Target { return 1; }
//--- --target dxil -T ps_6_0
Texture2D image : register(t0);  // error[root-signature-binding]: needs a descriptor table
StructuredBuffer<float> weights : register(t1);  // error[root-signature-binding]: no binding for 'weights' (t1, space0)
Texture2D unused : register(t2);
// note@+2: the root signature is given here
// note@+1: the root signature is given here
[RootSignature("SRV(t0), SRV(t1, visibility = SHADER_VISIBILITY_VERTEX)")]
float4 main() : SV_Target { return image.Load(0) * weights[0]; }
