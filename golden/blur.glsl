#version 450 core

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) uniform sampler2D source;
layout(binding = 1) uniform writeonly image2D result;

layout(std140, binding = 2) uniform Blur {
    int radius;
    int direction_x;
    int direction_y;
};

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec4 sum = vec4(0.0);
    for (int i = -radius; i <= radius; ++i) {
        sum += texelFetch(source, pixel + i * ivec2(direction_x, direction_y), 0);
    }
    imageStore(result, pixel, sum / float(2 * radius + 1));
}
