// args: -T ps_6_0 -force-rootsig-ver rootsig_1_0
min16float4 tint;

[RootSignature("CBV(b0), DescriptorTable(SRV(t0, numDescriptors = 2)), StaticSampler(s0)")]
float4 main(float x : X) : SV_Target { return tint * x; }
