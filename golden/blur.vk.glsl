#version 460
#extension GL_EXT_samplerless_texture_functions : require

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 0, binding = 100) uniform texture2D source;
layout(set = 0, binding = 301) uniform writeonly image2D result;

layout(std140, set = 0, binding = 2) uniform Blur {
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
