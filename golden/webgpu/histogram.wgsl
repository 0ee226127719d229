struct Bin_storage_atomic {
    count: atomic<u32>,
    colour: array<f32, 3>,
}

@group(0) @binding(300) var<storage, read_write> bins: array<Bin_storage_atomic>;
@group(0) @binding(301) var heat: texture_storage_2d<rgba8unorm, write>;

var<workgroup> pending: atomic<u32>;
var<workgroup> hlsl_agreed: u32;
var<private> local_invocation_index: u32;

fn hlsl_uniform(value: u32) -> u32 {
    if (local_invocation_index == 0u) {
        hlsl_agreed = value;
    }
    return workgroupUniformLoad(&hlsl_agreed);
}

@compute @workgroup_size(8, 8, 1)
fn main(
        @builtin(global_invocation_id) in_dispatchThreadID: vec3u,
        @builtin(local_invocation_index) in_local_invocation_index: u32) {
    local_invocation_index = in_local_invocation_index;
    let pixel = in_dispatchThreadID.xy;
    atomicMax(&pending, pixel.x % 4u);
    workgroupBarrier();
    let rounds = atomicLoad(&pending);
    for (var i = 0u; bool(hlsl_uniform(u32(i < rounds))); i++) {
        if (i < arrayLength(&bins)) {
            atomicAdd(&bins[i].count, 1u);
        }
        storageBarrier();
    }
    textureStore(heat, pixel, vec4f(vec3f(bins[0].colour[0], bins[0].colour[1], bins[0].colour[2]), 1.0));
}
