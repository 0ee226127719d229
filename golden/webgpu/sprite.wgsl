diagnostic(off, derivative_uniformity);

struct Sprite_t {
    tint: vec3f,
    cutoff: f32,  // Texels below it are holes.
    weights: array<vec4f, 2>,
    turn: array<vec4f, 2>,
}

struct FragmentOutputs {
    @location(0) target_: vec4f,
}

struct Varyings {
    position: vec4f,
    uv: vec2f,
    layer: u32,
}

@group(0) @binding(0) var<uniform> Sprite: Sprite_t;
@group(0) @binding(100) var atlas: texture_2d<f32>;
@group(0) @binding(101) var shadows: texture_depth_2d;
@group(0) @binding(200) var smoothly: sampler;
@group(0) @binding(201) var nearer: sampler_comparison;

fn darken(colour: ptr<function, vec3f>, light: f32) {
    *colour *= light;
}

@fragment
fn PixelMain(
        @builtin(position) in_position: vec4f,
        @location(0) in_uv: vec2f,
        @location(1) @interpolate(flat) in_layer: u32) -> FragmentOutputs {
    var input: Varyings;
    input.position = in_position;
    input.uv = in_uv;
    input.layer = in_layer;
    var texel = textureSample(atlas, smoothly, mat2x2f(Sprite.turn[0].xy, Sprite.turn[1].xy) * input.uv);
    if (texel.a - Sprite.cutoff < 0.0) {
        discard;
    }

    // Only the upper layers take shadows.
    if (input.layer > 0u) {
        var colour = texel.rgb;
        darken(&colour, textureSampleCompare(shadows, nearer, input.uv, input.position.z));
        texel = vec4f(colour, texel.w);
    }
    texel = vec4f(texel.rgb * select(vec3f(Sprite.weights[1].x), Sprite.tint, input.layer == 2u), texel.w);
    var out: FragmentOutputs;
    out.target_ = texel;
    return out;
}
