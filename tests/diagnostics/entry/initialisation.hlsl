// args: -T vs_6_0
struct Vertex { float4 position : SV_Position; float4 tint : COLOR; float2 uv : UV; };

float total(float4 values) {
  float sum;  // note: 'sum' is declared here
  for (int i = 0; i < 4; ++i) sum += values[i];  // warning[uninitialized]: 'sum' is read before
  return sum;
}
float largest(float4 values) {
  float best;  // note: 'best'
  for (int i = 0; i < 4; ++i) best = max(best, values[i]);  // warning[uninitialized]: 'best'
  return best;
}
float counted(float4 values) {
  int count;  // note: 'count'
  for (int i = 0; i < 4; ++i)
    if (values[i] > 0) ++count;  // warning[uninitialized]: 'count'
  return 1;
}
float parts(float x) {
  Vertex half_done;  // note: 'half_done'
  half_done.uv.x = x;
  return half_done.uv.x + half_done.uv.y;  // warning[uninitialized]: 'half_done.uv.y'
}

Vertex main(float4 p : POSITION) {
  Vertex result;  // warning[unwritten-output]: output 'result.tint' is never written
  result.position = p * total(p) * largest(p) * counted(p) * parts(p.x);
  result.uv.x = 0;
  return result;
}

//--- -T ps_6_0
// Right code is quiet.
struct Pair { float first, second; void clear() { first = second = 0; } };
struct Empty {};
Texture2D image;
void fill(out float value) { value = 1; }
float take(Pair pair, Empty tag) { return pair.first; }
float unused() { float never; return never; }

float4 main(float4 p : SV_Position) : SV_Target {
  float previous, change = 0;
  for (int i = 0; i < 4; ++i) {
    if (i > 0) change += p[i] - previous;
    previous = p[i];
  }
  float chosen;
  if (p.x > 0) chosen = 1;
  if (p.x > 0) change += chosen;
  float filled, width, height, table[4], disabled;
  fill(filled);
  image.GetDimensions(width, height);
  table[int(p.y)] = 1;
  if (false) change += disabled;
  Pair cleared, partial;
  cleared.clear();
  partial.first = 1;
  Empty tag;
  return change + filled + width + height + table[0] + take(cleared, tag) + take(partial, tag);
}

//--- -T gs_6_0
struct Vertex { float4 position : SV_Position; float size : SIZE; };
[maxvertexcount(1)] void main(point Vertex given[1], inout PointStream<Vertex> stream) {
  Vertex copy;  // warning[unwritten-output]: 'copy.size'
  copy.position = given[0].position;
  stream.Append(copy);
}

//--- -T ps_6_0
struct Targets { float4 colour : SV_Target0; float4 normal : SV_Target1; };
void main(out Targets targets) {  // warning[unwritten-output]: 'targets.normal'
  targets.colour = 1;
}

//--- -T cs_6_0
groupshared uint total = 7;  // warning[ignored-initializer]: group memory starts undefined
[numthreads(1, 1, 1)] void main() {}
