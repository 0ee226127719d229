void fill(out float x) { x = 1; }  // note: this one takes 1 argument
void both(int a, float b) {}       // note: this one fits
void both(float a, int b) {}       // note: this one fits
Texture2D<uint> ids;
Texture2D image;
TextureCube sky;
SamplerState plain;
RWStructuredBuffer<float> floats;
ByteAddressBuffer bytes;

void call(float3 v, int i) {
  fill();                            // error[no-matching-function]: no version of 'fill' takes ()
  fill(2.0);                         // error[not-assignable]: this is a value
  both(i, i);                        // error[ambiguous-call]: several versions of 'both' take (int, int) equally well
  i(1);                              // error[not-callable]: a 'int' cannot be called
  dot(v);                            // error[argument-count]: 'dot' takes 2 arguments, not 1
  cross(v.xy, v.xy);                 // error[no-matching-function]: no version of 'cross' takes (float2, float2)
  asuint(true);                      // error[argument-type]: must be made of 32-bit numbers
  tex2D(plain, v.xy);                // error[unsupported-intrinsic]: use the methods of a texture
  image.SampleCmp(plain, v.xy, 0);   // error[argument-type]: argument 1 of 'SampleCmp' must be 'SamplerComparisonState'
  image.Load(int2(0, 0));            // error[argument-type]: must be 'int3'
  image.GetDimensions(i);            // error[argument-count]: takes 2 or 4 arguments, not 1
  sky[v];                            // error[subscript]: has no subscript
  bytes.Store(0, 1);                 // error[unknown-member]: no member named 'Store' in 'ByteAddressBuffer'
  InterlockedAdd(i, 1);              // error[atomic-destination]: only on groupshared memory and writable resources
  InterlockedAdd(floats[0], 1);      // error[argument-type]: a 32- or 64-bit integer
  Barrier(GROUP_SHARED_MEMORY, 8);  // error[barrier-flags]: 8 is not a combination
  ResourceDescriptorHeap[0].Load(0);  // error[heap-element]: assign an element of a descriptor heap to a resource
}

//--- -T lib_6_8
float saturate(float x) { return 0; }  // note: this one is not called
float limit(float x) { return saturate(x); }  // warning[hidden-overload]: this calls the built-in 'saturate'

//--- -T lib_6_6
Texture2D<uint> ids;
SamplerState plain;
uint filter() { return ids.SampleLevel(plain, 0, 0); }  // error[texture-element]: before shader model 6.7
