// Needs Metal Shading Language 2.1 or later.
#if __METAL_VERSION__ >= 320
#pragma METAL fp math_mode(relaxed)
#endif
#include <metal_stdlib>
using namespace metal;

// As in Direct3D, past the end a read gives zero and a write does nothing.
template <typename T, typename Pointer = const device T*>
struct StructuredBuffer {
    Pointer data;
    uint size;

    uint length() const { return size / uint(sizeof(T)); }
    T operator[](uint i) const {
        if (i < length()) return data[i];
        return T{};
    }
    void store(uint i, T value) const {
        if (i < length()) data[i] = value;
    }
};

template <typename T>
using RWStructuredBuffer = StructuredBuffer<T, device T*>;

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
        device Particle_storage* particles_data [[buffer(1)]],
        constant uint* bufferSizes [[buffer(2)]]) {
    RWStructuredBuffer<Particle_storage> particles = {particles_data, bufferSizes[0]};
    uint id = dispatchThreadID.x;
    if (id >= frame.drag[1].count) {
        return;
    }
    Particle particle = unpackParticle(particles[id]);
    particle.velocity += (float3(frame.gravity) - frame.drag[id & 1u].value * particle.velocity) * frame.timeStep;
    particle.position += frame.toWorld * float4(particle.velocity, 0.0) * frame.timeStep;
    particles.store(id, packParticle(particle));
}
