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

vec4 source_load(ivec2 at) {
    bool inside = all(lessThan(uvec2(at), uvec2(textureSize(source, 0))));
    vec4 value = texelFetch(source, inside ? at : ivec2(0), 0);
    return inside ? value : vec4(0.0);
}

void result_store(ivec2 at, vec4 value) {
    if (all(lessThan(uvec2(at), uvec2(imageSize(result))))) {
        imageStore(result, at, value);
    }
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec4 sum = vec4(0.0);
    for (int i = -radius; i <= radius; ++i) {
        sum += source_load(pixel + i * ivec2(direction_x, direction_y));
    }
    result_store(pixel, sum / float(2 * radius + 1));
}
