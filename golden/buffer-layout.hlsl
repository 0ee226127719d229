// args: -T cs_6_0
// targets: vulkan-glsl glsl msl spirv reflection

struct Particle {
  float3 position;
  bool alive;
  float3 velocity;
};

cbuffer Frame : register(b0) {
  float timeStep;
  float3 gravity;
  float3x4 toWorld;
  float drag[2];
  uint count;
};

RWStructuredBuffer<Particle> particles : register(u0);

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
  if (id >= count) return;
  Particle particle = particles[id];
  particle.velocity += (gravity - drag[id & 1] * particle.velocity) * timeStep;
  particle.position += mul(toWorld, float4(particle.velocity, 0)) * timeStep;
  particles[id] = particle;
}
