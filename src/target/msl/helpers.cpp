#include "target/msl/helpers.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl2x::msl {
namespace {

struct Helper {
  llvm::StringLiteral name;
  llvm::StringLiteral text;
};

constexpr Helper kHelpers[] = {
    {"Descriptor", R"(template <typename T>
struct Descriptor {
    T value;
};)"},
    {"StructuredBuffer", R"(// As in Direct3D, past the end a read gives zero and a write does nothing.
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
};)"},
    {"RWStructuredBuffer", R"(template <typename T>
using RWStructuredBuffer = StructuredBuffer<T, device T*>;)"},
    {"BufferArray", R"(template <typename Buffer>
struct BufferArray {
    const device Descriptor<decltype(Buffer::data)>* table;
    constant uint* sizes;

    Buffer operator[](uint i) const { return Buffer{table[i].value, sizes[i]}; }
};)"},
    {"RayQuery", "using RayQuery = raytracing::intersection_query<raytracing::instancing, raytracing::triangle_data>;"},
    {"toRayParams", R"(static raytracing::intersection_params toRayParams(uint flags) {
    using namespace raytracing;
    intersection_params params;
    if (flags & 0x1) params.force_opacity(forced_opacity::opaque);
    if (flags & 0x2) params.force_opacity(forced_opacity::non_opaque);
    if (flags & 0x4) params.accept_any_intersection(true);
    if (flags & 0x10) params.set_triangle_cull_mode(triangle_cull_mode::back);
    if (flags & 0x20) params.set_triangle_cull_mode(triangle_cull_mode::front);
    if (flags & 0x40) params.set_opacity_cull_mode(opacity_cull_mode::opaque);
    if (flags & 0x80) params.set_opacity_cull_mode(opacity_cull_mode::non_opaque);
    if (flags & 0x100) params.set_geometry_cull_mode(geometry_cull_mode::triangle);
    if (flags & 0x200) params.set_geometry_cull_mode(geometry_cull_mode::bounding_box);
    return params;
})"},
    {"fenced", R"(// Only a fence keeps a thread's reads and writes of one texture in order.
template <typename Texture>
static Texture fenced(Texture texture) {
    texture.fence();
    return texture;
})"},
    {"withResidency", R"(template <typename T>
static T withResidency(sparse_color<T> texel, thread uint& status) {
    status = uint(texel.resident());
    return texel.value();
})"},
    {"compareExchange", R"(// Metal's own may fail although the values are equal.
template <typename Pointer, typename T>
static T compareExchange(Pointer place, T compare, T value) {
    T found = compare;
    while (!atomic_compare_exchange_weak_explicit(place, &found, value, memory_order_relaxed, memory_order_relaxed)) {
        if (found != compare) break;
    }
    return found;
})"},
    {"compareExchangeTexel", R"(// Metal's own may fail although the values are equal.
template <typename Texture, typename T, typename... Place>
static T compareExchangeTexel(Texture texture, T compare, T value, Place... place) {
    vec<T, 4> found = compare;
    while (!texture.atomic_compare_exchange_weak(place..., &found, value)) {
        if (found.x != compare) break;
    }
    return found.x;
})"},
    {"doubleToFloat",
     R"(// Metal has no double, so this rounds the bits of one to the nearest float, and a denormal to zero.
static float doubleToFloat(ulong bits) {
    ulong size = bits & ~(1ul << 63);
    long rounded = long((size + 0xFFFFFFFul + (size >> 29 & 1ul)) >> 29) - (896l << 23);
    uint result = size > 0x7FFul << 52 ? 0x7FC00000u : rounded < 0x800000l ? 0u : uint(min(rounded, 0x7F800000l));
    return as_type<float>(result | (uint(bits >> 32) & 0x80000000u));
})"},
    {"waveBallot", R"(// The bits past the last lane are undefined in Metal's own.
static uint4 waveBallot(bool vote, uint laneCount) {
    uint2 bits = as_type<uint2>(simd_vote::vote_t(simd_ballot(vote)));
    return uint4(bits.x & ~0u >> (32u - min(laneCount, 32u)), laneCount > 32u ? bits.y : 0u, 0u, 0u);
})"},
    {"remainderOf", R"(// Metal's % is undefined for negative operands.
template <typename T>
static T remainderOf(T a, T b) {
    return T(a - a / b * b);
})"},
    {"toInt", R"(// Direct3D clamps a float to the integer's range. Metal's conversion promises nothing outside it.
template <typename To, typename From>
static To toInt(From x) {
    return select(select(To(x), To(INT_MAX), x >= From(2147483648.0)), To(INT_MIN), x <= From(-2147483648.0));
})"},
    {"toUint", R"(// Direct3D clamps a float to the integer's range. Metal's conversion promises nothing outside it.
template <typename To, typename From>
static To toUint(From x) {
    return select(select(To(x), To(UINT_MAX), x >= From(4294967296.0)), To(0u), x <= From(0.0));
})"},
    {"toShort", R"(template <typename To, typename From>
static To toShort(From x) {
    To belowTop = select(To(x), To(32767), x >= From(32768.0));
    return select(belowTop, To(-32768), x <= From(-32768.0));
})"},
    {"toUshort", R"(template <typename To, typename From>
static To toUshort(From x) {
    To belowTop = select(To(x), To(65535), x >= From(65536.0));
    return select(belowTop, To(0), x <= From(0.0));
})"},
    {"toLong", R"(template <typename To, typename From>
static To toLong(From x) {
    To belowTop = select(To(x), To(~0ul >> 1), x >= From(9223372036854775808.0));
    return select(belowTop, To(1ul << 63), x <= From(-9223372036854775808.0));
})"},
    {"toUlong", R"(template <typename To, typename From>
static To toUlong(From x) {
    To belowTop = select(To(x), To(~0ul), x >= From(18446744073709551616.0));
    return select(belowTop, To(0ul), x <= From(0.0));
})"},
    {"cubeLevel", R"(// Apple's GPUs misread the gradients of a cube, so this gives the level that they stand for.
static float cubeLevel(uint size, float3 direction, float3 across, float3 down) {
    float3 reach = abs(direction);
    int axis = reach.z >= max(reach.x, reach.y) ? 2 : reach.y >= reach.x ? 1 : 0;
    float3 onFace = direction / direction[axis];
    float longest = max(length(across - onFace * across[axis]), length(down - onFace * down[axis]));
    return log2(max(longest / reach[axis] * 0.5 * float(size), FLT_MIN));
})"},
    {"memoryFence",
     R"(// Before MSL 3.2 there is no fence. A SIMD group's barrier orders memory too, and waits for no other group.
#if __METAL_VERSION__ >= 320
#define memoryFence(flags, scope) metal::atomic_thread_fence(flags, memory_order_seq_cst, scope)
#else
#define memoryFence(flags, scope) metal::simdgroup_barrier(flags)
#endif)"},
    {"preciseDot", R"(// The pragmas above may not reach the library's own products, which can be compiled already.
template <typename T, int N>
static T preciseDot(vec<T, N> a, vec<T, N> b) {
    T sum = a[0] * b[0];
    for (int i = 1; i < N; ++i) sum += a[i] * b[i];
    return sum;
})"},
    {"preciseCross", R"(template <typename T>
static T preciseCross(T a, T b) {
    return T(a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]);
})"},
    {"preciseMul", R"(template <typename T, int N, int M>
static vec<T, M> preciseMul(vec<T, N> v, matrix<T, N, M> m) {
    vec<T, M> sum = m[0] * v[0];
    for (int i = 1; i < N; ++i) sum += m[i] * v[i];
    return sum;
}
template <typename T, int N, int M>
static vec<T, N> preciseMul(matrix<T, N, M> m, vec<T, M> v) {
    return preciseMul(v, transpose(m));
}
template <typename T, int N, int K, int M>
static matrix<T, N, M> preciseMul(matrix<T, N, K> a, matrix<T, K, M> b) {
    matrix<T, N, M> product;
    for (int i = 0; i < N; ++i) product[i] = preciseMul(a[i], b);
    return product;
})"},
};

static_assert(std::size(kHelpers) <= HelperSet::kCapacity);

const Helper* find(llvm::StringRef name) {
  return llvm::find_if(kHelpers, [&](const Helper& helper) { return helper.name == name; });
}

}  // namespace

bool isHelperName(llvm::StringRef name) { return find(name) != std::end(kHelpers); }

void HelperSet::add(llvm::StringRef name) {
  if (const Helper* helper = find(name); helper != std::end(kHelpers)) used_.set(helper - kHelpers);
}

void HelperSet::write(target::TextBuffer& out) const {
  for (const auto [index, helper] : llvm::enumerate(kHelpers)) {
    if (!used_[index]) continue;
    out.blankLine();
    for (const llvm::StringRef line : llvm::split(helper.text, '\n')) {
      out << line;
      out.endLine();
    }
  }
}

}  // namespace hlsl2x::msl
