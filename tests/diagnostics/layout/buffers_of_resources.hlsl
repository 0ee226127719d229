// args: -T ps_6_6
struct Material { Texture2D map; float4 tint; };
struct Holder { ConstantBuffer<Material> material; };
ConstantBuffer<Material> several[2];  // error[resource-element]: in an array
Holder holder;                        // error[resource-element]: a struct
StructuredBuffer<Material> list;      // error[resource-element]: not plain data
ConstantBuffer<Material> single;

float4 main() : SV_Target {
  ConstantBuffer<Material> chosen = ResourceDescriptorHeap[0];
  return chosen.tint;  // error[resource-element]: only a single global
}
