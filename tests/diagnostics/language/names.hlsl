struct Light { float3 colour; };
cbuffer Frame { float time; }
Texture2D image;
SamplerState linearSampler;
namespace sky { static float height; }

float4 shade(Light light, float2 position) {
  float a = postion.x;      // error[undeclared-name]: did you mean 'position'?
  float b = light.color.x;  // error[unknown-member]: no member named 'color' in 'Light'; did you mean 'colour'?
  float c = normalise(a);   // error[undeclared-name]: did you mean 'normalize'?
  float d = Frame.time;     // error[buffer-name-as-value]: 'Frame' names a buffer
  float e = sky::heigth;    // error[unknown-member]: no member named 'heigth' in 'sky'; did you mean 'height'?
  Ligth other;              // error[unknown-type]: did you mean 'Light'?
  other.colour = a + b;
  float f = shade;          // error[not-a-value]: 'shade' is a function
  return image.sample(linearSampler, position);  // error[unknown-member]: did you mean 'Sample'?
}

float twice;  // note: previous definition is here
int twice;    // error[redefinition]: redefinition of 'twice'

struct Counter {
  int count;
  static int peek() { return count; }  // error[no-object]: only in a method that is not static
};

void outer(int given) {
  struct Local {
    int get() { return given; }  // error[foreign-local]: 'given' is local to another function
  };
}

//--- -T lib_6_8
namespace sky {
struct Sun { float power; };
template <typename T> float weigh(T anything) { return 1; }
}
struct Dusk : sky::Sun {};
template <typename T> struct Box { T held; };
float byArgument(Dusk derived, Box<Box<sky::Sun> > boxed, Box<float> plain) {
  return weigh(derived) + weigh(boxed) + weigh(plain);  // error[undeclared-name]: 'weigh'
}
