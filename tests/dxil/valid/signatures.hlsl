// args: -T vs_6_0
struct Layer { float2 uv; min16float weight; };
struct Out {
  float4 position : SV_Position;
  Layer layers[2] : LAYER;
  nointerpolation min16int material : MATERIAL;
};
float4 water;

Layer faded(Layer layer) {
  layer.weight /= 2;
  return layer;
}

[clipplanes(water)]
Out main(float4 position : POSITION, Layer layers[2] : LAYER, min16uint top : TOP) {
  Out result = {position, faded(layers[top]), layers[0], -(int)top};
  return result;
}
