// Each thread writes one part of a tight element, and must leave its neighbours' bytes alone.
// buffer particles: 0.0*8 0*2  1.0..8.0 0 1
// expect particles: 1.0..8.0 0 1  30.0 2.0 10.0 5.0 5.0 12.0 7.0 -8.0 1 0
// expect points: 1.0..3.0 5.0..7.0
struct Particle { float3 position; float age; float3 velocity; float mass; bool2 flags; };
RWStructuredBuffer<Particle> particles;
RWStructuredBuffer<float3> points;

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
  particles[0] = particles[zero + 1];
  points[0] = particles[1].position;
  points[1] = particles[1].velocity;
  uint next = 1;
  particles[next++].position.zx = float2(10, 30);
  particles[--next].age++;
  particles[next].velocity[zero + 1] *= 2;
  particles[next].mass = -particles[next].mass;
  particles[next].flags = !particles[next].flags;
}
