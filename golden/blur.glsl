#version 450 core

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) uniform sampler2D source;
layout(binding = 1) uniform writeonly image2D result;

layout(std140, binding = 2) uniform Blur {
    int radius;
    int direction_x;
    int direction_y;
};

vec4 source_load(ivec2 at) {
    bool inside = all(lessThan(uvec2(at), uvec2(textureSize(source, 0))));
    vec4 value = texelFetch(source, inside ? at : ivec2(0), 0);
    return inside ? value : vec4(0.0);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec4 sum = vec4(0.0);
    for (int i = -radius; i <= radius; ++i) {
        sum += source_load(pixel + i * ivec2(direction_x, direction_y));
    }
    imageStore(result, pixel, sum / float(2 * radius + 1));
}
