// args: -T ps_6_0 --target dxil
float4 main(float level : LEVEL) : SV_Target { return level * log10(1000.0f); }
