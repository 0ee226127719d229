#version 450 core

layout(local_size_x = 64) in;

struct float_with_count {
    float value;
    uint count;
};

struct Particle_storage {
    float position[3];
    uint alive;
    float velocity[3];
};

struct Particle {
    vec3 position;
    bool alive;
    vec3 velocity;
};

layout(std140, binding = 0) uniform Frame {
    float timeStep;
    float gravity_x;
    float gravity_y;
    float gravity_z;
    layout(row_major) mat3x4 toWorld;
    float_with_count drag[2];
};

layout(std430, binding = 0) buffer particles_block {
    Particle_storage particles[];
};

Particle unpackParticle(Particle_storage stored) {
    return Particle(vec3(stored.position[0], stored.position[1], stored.position[2]), bool(stored.alive), vec3(stored.velocity[0], stored.velocity[1], stored.velocity[2]));
}

Particle particles_load(uint index) {
    bool inside = index < uint(particles.length());
    Particle value = unpackParticle(particles[inside ? index : 0u]);
    if (!inside) {
        value = Particle(vec3(0.0), false, vec3(0.0));
    }
    return value;
}

Particle_storage packParticle(Particle value) {
    Particle_storage stored;
    stored.position[0] = value.position.x;
    stored.position[1] = value.position.y;
    stored.position[2] = value.position.z;
    stored.alive = uint(value.alive);
    stored.velocity[0] = value.velocity.x;
    stored.velocity[1] = value.velocity.y;
    stored.velocity[2] = value.velocity.z;
    return stored;
}

void particles_store(uint index, Particle value) {
    if (index < uint(particles.length())) {
        particles[index] = packParticle(value);
    }
}

void main() {
    uint id = gl_GlobalInvocationID.x;
    if (id >= drag[1].count) {
        return;
    }
    Particle particle = particles_load(id);
    particle.velocity += (vec3(gravity_x, gravity_y, gravity_z) - drag[id & 1u].value * particle.velocity) * timeStep;
    particle.position += vec4(particle.velocity, 0.0) * toWorld * timeStep;
    particles_store(id, particle);
}
