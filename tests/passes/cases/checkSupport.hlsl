// args: -T ps_6_0 --target msl
float4 main(float2 uv : UV) : SV_Target { double wide = uv.x; return wide * wide; }

/* The pass:
line 2: conversion from 'double' to the smaller 'float4' may lose data
line 2: Metal has no 'double': one can only be copied, or converted to 'float'
*/
