// args: -T vs_6_8
void unreached() { Barrier(NODE_OUTPUT_MEMORY, GROUP_SCOPE); }
void main() {
  Barrier(ALL_MEMORY, DEVICE_SCOPE);
  Barrier(GROUP_SHARED_MEMORY, 0);  // error[hlsl-barrier]: a vertex shader has no group memory
  Barrier(NODE_INPUT_MEMORY, 0);    // error[hlsl-barrier]: no node memory
  Barrier(0, DEVICE_SCOPE);         // error[hlsl-barrier]: DEVICE_SCOPE needs a kind of memory
}

//--- -T lib_6_7
Texture2D image;
SamplerComparisonState comparison;
void order() { Barrier(UAV_MEMORY, DEVICE_SCOPE); }  // error[hlsl-availability]: 'Barrier' needs shader model 6.8
export void ordered() { order(); }  // note: reached from
export float level() {
  return image.CalculateLevelOfDetail(comparison, 0);  // error[hlsl-availability]: with a SamplerComparisonState
}
export void endless() {  // error[recursion]: 'endless'
  endless();  // note: the call is here
}

//--- -T lib_6_8
[outputcontrolpoints(0)] void none() {}   // error[attribute-arguments]: from 1 to 32
[partitioning("even")] void uneven() {}   // error[attribute-arguments]: "fractional_even"
[RootSignature(1)] void numbered() {}     // error[attribute-arguments]: must be a string
[numthreads("8", 1, 1)] void quoted() {}  // error[attribute-arguments]: an integer constant
