// args: -T cs_6_0
cbuffer Overlapping {
  float weights[2] : packoffset(c0);  // note: 'weights' is declared here
  float inside : packoffset(c0.z);    // error[offset-overlap]: at byte 8 overlaps 'weights', which takes bytes 0 to 19
  float inTail : packoffset(c1.y);
};
cbuffer Misplaced {
  float3 colour : packoffset(c0.z);    // error[packoffset-crosses-register]: at component 'z'
  float list[2] : packoffset(c2.y);    // error[packoffset-inside-register]: must be the start of a register
  double wide : packoffset(c4.y);      // error[offset-misaligned]: multiples of 8
};
struct Huge { [[vk::offset(0x40000000)]] float far; };
StructuredBuffer<Huge> huge;  // error[buffer-size-limit]: larger than the limit
[numthreads(1, 1, 1)] void main() {}

//--- -T cs_6_0 --target dxil
cbuffer Large { float4 values[4097]; };  // error[cbuffer-size]: takes 65552 bytes
struct Element { float values[513]; };
RWStructuredBuffer<Element> elements;    // error[structured-element-size]: takes 2052 bytes
[numthreads(1, 1, 1)] void main() { elements[0].values[0] = values[0].x; }
