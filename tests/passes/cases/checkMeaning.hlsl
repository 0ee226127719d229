// args: -T ps_6_0 --target essl --glsl-version 300
float4 main(float3 v : V) : SV_Target {
  precise float sum = v.x * v.y + v.z;
  return sum;
}

/* The pass:
line 3: a precise value depends on this operation, but ESSL 3.00 has no 'precise' and may fuse or reorder it [-Wprecise-lost]
*/
