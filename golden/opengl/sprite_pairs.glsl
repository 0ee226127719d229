#version 330 core

// What the vertex shader hands to the pixel shader.
struct Sprite {
    vec4 position;
    vec2 uv;
    uint layer;
};

layout(std140) uniform Frame {
    layout(row_major) mat4 viewProjection;
    float time;  // In seconds.
    float tint_x;
    float tint_y;
    float tint_z;
};

uniform sampler2DArray atlas;
uniform sampler2DShadow shadowMap;
uniform sampler2DArray atlas_sharply;

in Link_v_TEXCOORD0 { vec2 v_TEXCOORD0; };
in Link_v_LAYER0 { flat uint v_LAYER0; };
layout(location = 0) out vec4 out_target;

void main() {
    Sprite sprite;
    sprite.uv = v_TEXCOORD0;
    sprite.layer = v_LAYER0;
    vec3 place = vec3(sprite.uv, sprite.layer);
    float lit = textureLod(shadowMap, vec3(sprite.uv, 0.5), 0.0);
    out_target = vec4(texture(atlas, place).rgb * vec3(tint_x, tint_y, tint_z) * lit, texture(atlas_sharply, place).a);
}
