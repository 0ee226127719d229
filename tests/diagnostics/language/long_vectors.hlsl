// args: -T lib_6_9
typedef vector<float, 8> Eight;
struct Holder { Eight values; };

vector<float, 1025> tooLong();       // error[component-count]: from 1 to 1024, not 1025
matrix<float, 5, 1> tooTall();       // error[component-count]: from 1 to 4, not 5
Eight loose;                         // error[long-vector]: a constant buffer cannot hold
cbuffer Frame { Holder held[2]; }    // error[long-vector]: a constant buffer cannot hold
ConstantBuffer<Holder> constants;    // error[long-vector]: ConstantBuffer cannot hold
Buffer<Eight> typed;                 // error[long-vector]: Buffer cannot hold
void patch(InputPatch<Holder, 3> points);  // error[long-vector]: InputPatch cannot hold
StructuredBuffer<Holder> allowed;

void use(Eight v, vector<float, 9> longer) {
  v.x;                               // error[swizzle]: 'vector<float, 8>' has more than four components
  v[8];                              // error[index-out-of-range]: outside 'vector<float, 8>'
  longer = v;                        // error[conversion]: cannot convert
  v = longer;                        // warning[conversion]: implicit truncation
  NonUniformResourceIndex(v);        // error[no-matching-function]: no version
  Holder data;
  CallShader(0, data);               // error[long-vector]: what passes between shaders cannot hold
}

//--- -T ps_6_9
float main(vector<float, 5> v : V) : SV_Target { return v[0]; }  // error[parameter-type]: more than four components

//--- -T lib_6_9
struct Payload { vector<int, 5> values; };
[shader("miss")] void sky(inout Payload payload) {}  // error[parameter-type]: more than four components

//--- -T lib_6_8
vector<float, 5> early();            // error[component-count]: needs shader model 6.9
