// A struct may carry a resource that its flag says not to use.
// args: -WX
// buffer heights: 7
// buffer result: 0
// expect result: 7
StructuredBuffer<uint> heights;
RWStructuredBuffer<uint> result;

struct Terrain {
  StructuredBuffer<uint> coarse, fine;
  bool hasFine;
  uint heightAt(uint at) {
    if (hasFine) return fine[at];
    return coarse[at];
  }
};

[numthreads(1, 1, 1)]
void main() {
  Terrain terrain;
  terrain.coarse = heights;
  terrain.hasFine = false;
  result[0] = terrain.heightAt(0);
}
