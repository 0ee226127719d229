#pragma once
#include <enable_if>
#if __HLSL_VERSION >= 2021
namespace hlsl {

// `count` components from `first` on. There is no overload for any that the vector lacks.
template <int first, int count, typename T, int size>
typename enable_if<(first >= 0 && first + count <= size), vector<T, count> >::type slice(vector<T, size> whole) {
  vector<T, count> part;
  [unroll] for (int i = 0; i < count; ++i) part[i] = whole[first + i];
  return part;
}

template <int count, typename T, int size>
typename enable_if<(count <= size), vector<T, count> >::type slice(vector<T, size> whole) {
  return (vector<T, count>)whole;
}

}
#endif
