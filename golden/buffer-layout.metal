// Needs Metal Shading Language 2.1 or later.
#include <metal_stdlib>
using namespace metal;

struct float_with_count {
    float value;
    uint count;
    array<uint, 2> pad8;
};

struct Frame {
    float timeStep;
    packed_float3 gravity;
    float4x3 toWorld;
    array<float_with_count, 2> drag;
};

struct Particle_storage {
    packed_float3 position;
    uint alive;
    packed_float3 velocity;
};

struct Particle {
    float3 position;
    bool alive;
    float3 velocity;
};

static Particle unpackParticle(Particle_storage stored) {
    return Particle{float3(stored.position), bool(stored.alive), float3(stored.velocity)};
}

static Particle_storage packParticle(Particle value) {
    Particle_storage stored;
    stored.position = value.position;
    stored.alive = uint(value.alive);
    stored.velocity = value.velocity;
    return stored;
}

// Dispatch with threadgroups of 64 x 1 x 1.
[[max_total_threads_per_threadgroup(64)]]
kernel void main0(
        uint3 dispatchThreadID [[thread_position_in_grid]],
        constant Frame& frame [[buffer(0)]],
        device Particle_storage* particles [[buffer(1)]],
        constant uint* bufferSizes [[buffer(2)]]) {
    uint id = dispatchThreadID.x;
    uint particles_length = bufferSizes[0u] / 28u;
    if (id >= frame.drag[1].count) {
        return;
    }
    Particle particle;
    if (id < particles_length) {
        particle = unpackParticle(particles[id]);
    } else {
        particle = Particle{};
    }
    particle.velocity += (float3(frame.gravity) - frame.drag[id & 1u].value * particle.velocity) * frame.timeStep;
    particle.position += frame.toWorld * float4(particle.velocity, 0.0) * frame.timeStep;
    if (id < particles_length) {
        particles[id] = packParticle(particle);
    }
}
