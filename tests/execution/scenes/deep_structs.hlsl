// WebGL 2 takes four levels of structs, and a uniform block is one of them.
// draw: 8x8 3
// buffer Frame: 0.5..27.5
// expect pixels: _
struct Ramp { float start; };
struct Sun { float power; Ramp ramp; float size; };
struct Sky { float haze; Sun sun; };
struct Weather { float wind; Sky sky; float rain; };
struct World { Weather weather; };
cbuffer Frame { World world; };

void brighten(inout Sky sky, float amount) { sky.sun.power += amount; }
void blow(inout Weather weather, inout float2 at) { at += weather.wind++; }

float4 vertexMain(uint id : SV_VertexID) : SV_Position { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1); }

float4 pixelMain(float4 position : SV_Position) : SV_Target {
  World copy = world, other = (World)position.x;
  brighten(copy.weather.sky, position.y);
  float2 at = position.xy;
  for (int i = 0; i < 2; ++i, blow(other.weather, at)) at *= 0.5;
  other.weather = copy.weather;
  return float4(at + world.weather.rain, other.weather.sky.sun.power + world.weather.sky.sun.size,
                copy.weather.sky.sun.ramp.start * world.weather.sky.haze);
}
