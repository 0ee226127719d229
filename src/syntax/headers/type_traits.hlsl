#pragma once
#if __HLSL_VERSION >= 2021
namespace hlsl {
namespace detail {

template <bool answer> struct Answer { static const bool value = answer; };

}

template <typename First, typename Second> struct is_same : detail::Answer<false> {};
template <typename T> struct is_same<T, T> : detail::Answer<true> {};

namespace detail {

template <typename T, typename Wide, typename Plain, typename Narrow>
struct IsOneOf : Answer<is_same<T, Wide>::value || is_same<T, Plain>::value || is_same<T, Narrow>::value> {};

#if __HLSL_ENABLE_16_BIT
template <typename T> struct IsSignedInteger : IsOneOf<T, int64_t, int, int16_t> {};
template <typename T> struct IsUnsignedInteger : IsOneOf<T, uint64_t, uint, uint16_t> {};
#else
template <typename T> struct IsSignedInteger : IsOneOf<T, int64_t, int, int> {};
template <typename T> struct IsUnsignedInteger : IsOneOf<T, uint64_t, uint, uint> {};
#endif
template <typename T> struct IsFloat : IsOneOf<T, double, float, half> {};

}

// True for the scalar integers and floats of exact precision.
template <typename T>
struct is_arithmetic
    : detail::Answer<detail::IsFloat<T>::value || detail::IsSignedInteger<T>::value ||
                     detail::IsUnsignedInteger<T>::value> {};

// False only for the scalar unsigned integers.
template <typename T> struct is_signed : detail::Answer<!detail::IsUnsignedInteger<T>::value> {};

template <typename T> struct is_vector : detail::Answer<false> {};
template <typename T, int size> struct is_vector<vector<T, size> > : detail::Answer<true> {};

// The component of a vector; any other type itself.
template <typename T> struct strip_vector_type { using type = T; };
template <typename T, int size> struct strip_vector_type<vector<T, size> > { using type = T; };

// True for an arithmetic scalar too.
template <typename T> struct is_arithmetic_vector : is_arithmetic<typename strip_vector_type<T>::type> {};

}
#endif
