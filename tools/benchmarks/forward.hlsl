// A clustered forward pass, of the size and kind that engines compile in thousands of permutations.
#include "scene.hlsli"
#include "shading.hlsli"

#ifndef CASCADES
#define CASCADES 4
#define PCF_TAPS 12
#define PARALLAX_STEPS 16
#define DETAIL_LAYERS 2
#define CLEAR_COAT 1
#define SHEEN 1
#define FOG 1
#define ALPHA_TEST 1
#endif

struct Fragment {
  float4 position : SV_Position;
  float3 world : POSITION;
  float3 normal : NORMAL;
  float4 tangent : TANGENT;
  float2 uv : TEXCOORD0;
  float4 detailWeights : COLOR0;
  bool isFront : SV_IsFrontFace;
};

struct Targets {
  float4 colour : SV_Target0;
  float2 motion : SV_Target1;
};

struct Surface {
  float3 world, normal, coatNormal, toEye, albedo, reflectance;
  float alpha, occlusion, opacity;

  Radiance shade(float3 toLight) {
    const float3 halfway = normalize(toLight + toEye);
    const float lit = saturate(dot(normal, toLight)), seen = abs(dot(normal, toEye)) + 1e-4;
    const float peak = saturate(dot(normal, halfway)), grazing = saturate(dot(toEye, halfway));
    Radiance result;
    result.diffuse = albedo / kPi;
    result.specular = brdf::fresnel(reflectance, grazing) * brdf::distribution(peak, alpha) * brdf::visibility(lit, seen, alpha);
#if SHEEN
    result.specular += sheenColour * brdf::cloth(peak, alpha) / (4 * (lit + seen - lit * seen));
#endif
#if CLEAR_COAT
    const float coat = coatStrength * brdf::fresnel(0.04, grazing).x;
    result = result * (1 - coat);
    result.specular += coat * brdf::distribution(saturate(dot(coatNormal, halfway)), squared(coatRoughness)) /
                       max(4 * squared(grazing), 1e-3);
#endif
    return result * lit;
  }
};

float2 displace(float2 uv, float3 toEye) {
#if PARALLAX_STEPS
  const float2 dx = ddx(uv), dy = ddy(uv);
  const float2 stride = toEye.xy * heightScale / (max(toEye.z, 0.1) * PARALLAX_STEPS);
  float above = 0;
  [loop] for (int i = 0; i < PARALLAX_STEPS; ++i) {
    const float gap = 1 - float(i) / PARALLAX_STEPS - surfaceMap.SampleGrad(wrapped, uv, dx, dy).a;
    if (gap < 0) return uv + stride * gap / (gap - above);
    above = gap;
    uv -= stride;
  }
#endif
  return uv;
}

Surface readSurface(Fragment fragment) {
  Surface surface;
  surface.world = fragment.world;
  surface.toEye = normalize(eye - fragment.world);
  surface.coatNormal = normalize(fragment.isFront ? fragment.normal : -fragment.normal);
  const float3 tangent = normalize(fragment.tangent.xyz);
  const float3x3 basis = float3x3(tangent, cross(surface.coatNormal, tangent) * fragment.tangent.w, surface.coatNormal);
  const float2 uv = displace(fragment.uv, mul(basis, surface.toEye));

  float4 base = baseMap.Sample(wrapped, uv) * baseTint;
  float3 bump = unpackNormal(normalMap.Sample(wrapped, uv));
  const float3 packed = surfaceMap.Sample(wrapped, uv).rgb;
#if DETAIL_LAYERS
  [unroll] for (int layer = 0; layer < DETAIL_LAYERS; ++layer) {
    const float4 detail = details.Sample(wrapped, float3(uv * detailScales[layer], layer));
    base.rgb *= lerp(1, 2 * detail.z, fragment.detailWeights[layer]);
    bump.xy += unpackNormal(detail.xy).xy * fragment.detailWeights[layer];
  }
#endif
  surface.normal = normalize(mul(bump, basis));
  surface.albedo = base.rgb * (1 - packed.b);
  surface.reflectance = lerp(0.04, base.rgb, packed.b);
  surface.alpha = clamp(squared(packed.g) + length(fwidth(surface.normal)) / 4, 0.002, 1);
  surface.occlusion = packed.r;
  surface.opacity = base.a;
  return surface;
}

float filterShadow(Texture2DArray<float> map, SamplerComparisonState test, float4 place, float turn) {
  float sum = 0;
  [unroll] for (int tap = 0; tap < PCF_TAPS; ++tap)
    sum += map.SampleCmpLevelZero(test, float3(place.xy + spiral(tap, PCF_TAPS, turn) * 2 * shadowTexel, place.w), place.z);
  return sum / PCF_TAPS;
}

float sunShadow(Surface surface, float dither) {
#if CASCADES
  const float depth = distance(eye, surface.world) * (1 + 0.05 * dither);
  for (uint cascade = 0; cascade < CASCADES; ++cascade) {
    if (depth > cascadeEnds[cascade]) continue;
    const float3 place = mul(worldToCascade[cascade], float4(surface.world + surface.coatNormal * 0.02, 1)).xyz;
    return filterShadow(cascades, nearer, float4(place, cascade), dither);
  }
#endif
  return 1;
}

Radiance shadeLight(Surface surface, Light light) {
  float3 offset = light.position - surface.world, colour = light.colour;
  switch (light.kind) {
    case LightKind::Tube:
      offset -= light.axis * clamp(dot(offset, light.axis), -light.halfLength, light.halfLength);
      break;
    case LightKind::Spot:
      colour *= smoothstep(light.cone.x, light.cone.y, dot(normalize(-offset), light.axis));
      if (light.cookie >= 0) colour *= cookies.SampleLevel(clamped, float3(normalize(offset).xz / 2 + 0.5, light.cookie), 0);
      break;
    default:
      break;
  }
  const float distance2 = max(dot(offset, offset), squared(light.radius));
  const float window = squared(saturate(1 - squared(distance2 / squared(light.range))));
  return surface.shade(normalize(offset)) * (colour * window / distance2);
}

Radiance shadeCluster(Surface surface, float4 position) {
  const float3 place = float3(position.xy * inverseViewport, log2(distance(eye, surface.world)) * depthToSlice.x + depthToSlice.y);
  const uint3 cell = min(uint3(saturate(place) * clusterCounts), clusterCounts - 1);
  const uint address = ((cell.z * clusterCounts.y + cell.y) * clusterCounts.x + cell.x) * 16;
  const uint4 masks = clusters.Load4(address);
  Radiance sum = (Radiance)0;
  for (uint word = 0; word < 4; ++word) {
    for (uint mask = masks[word]; mask != 0; mask &= mask - 1)
      sum = sum + shadeLight(surface, lights[word * 32 + firstbitlow(mask)]);
  }
  return sum;
}

Radiance shadeAmbient(Surface surface) {
  const float3 n = surface.normal, mirrored = reflect(-surface.toEye, n);
  const float harmonics[9] = {1, n.y, n.z, n.x, n.x * n.y, n.y * n.z, 3 * n.z * n.z - 1, n.x * n.z, n.x * n.x - n.y * n.y};
  Radiance sum = (Radiance)0;
  [unroll] for (int band = 0; band < 9; ++band) sum.diffuse += irradiance[band].rgb * harmonics[band] * surface.albedo;

  float remaining = 1;
  for (uint index = 0; index < probeCount && remaining > 0.01; ++index) {
    const Probe probe = probes[index];
    const float weight = remaining * saturate(smallest(min(surface.world - probe.low, probe.high - surface.world)) / probe.blend);
    const float reach = smallest((select(mirrored > 0, probe.high, probe.low) - surface.world) / mirrored);
    const float4 direction = float4(surface.world + mirrored * reach - probe.centre, probe.slice);
    sum.specular += reflections.SampleLevel(clamped, direction, 7 * sqrt(surface.alpha)) * probe.strength * weight;
    remaining -= weight;
  }
  const float2 terms = splitSumMap.SampleLevel(clamped, float2(dot(n, surface.toEye), surface.alpha), 0);
  sum.specular *= surface.reflectance * terms.x + terms.y;
  return sum * surface.occlusion;
}

float2 project(float4x4 transform, float3 world) {
  const float4 clip = mul(transform, float4(world, 1));
  return clip.xy / clip.w * float2(0.5, -0.5);
}

Targets main(Fragment fragment) {
  Surface surface = readSurface(fragment);
  const float dither = noise(uint2(fragment.position.xy), frame);
#if ALPHA_TEST
  clip(surface.opacity - alphaCutoff * dither);
#endif
  const Radiance light = surface.shade(-sunDirection) * (sunColour * sunShadow(surface, dither)) +
                         shadeCluster(surface, fragment.position) + shadeAmbient(surface);
  float3 colour = light.diffuse + light.specular + emission;
#if FOG
  const float rise = (surface.world.y - eye.y) * fogFalloff;
  const float thickness = fogDensity * exp(-eye.y * fogFalloff) * (abs(rise) > 1e-3 ? (1 - exp(-rise)) / rise : 1);
  colour = lerp(fogColour, colour, exp(-thickness * distance(eye, surface.world)));
#endif
  Targets targets;
  targets.colour = float4(colour * exposure / (1 + largest(colour) * exposure), surface.opacity);
  targets.motion = project(worldToClip, surface.world) - project(previousWorldToClip, surface.world);
  return targets;
}
