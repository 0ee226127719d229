// expect result: 120 1 0 2 3 4 1 7 8 9 12 3 5 6 1 2 40 41 3 1
RWStructuredBuffer<int> result;

template <int N> struct Factorial { static const int value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static const int value = 1; };

template <typename A, typename B> struct IsSame { static const bool value = false; };
template <typename A> struct IsSame<A, A> { static const bool value = true; };

template <typename T> struct Rank { static const int value = 1; };
template <typename T, int N> struct Rank<vector<T, N> > { static const int value = 2; };
template <int N> struct Rank<vector<uint, N> > { static const int value = 3; };
template <typename T, uint N> struct Rank<T[N]> { static const int value = N; };

template <bool Condition, typename T = void> struct EnableIf {};
template <typename T> struct EnableIf<true, T> { using type = T; };
template <typename T> typename EnableIf<IsSame<T, float>::value, int>::type classify(T) { return 7; }
template <typename T> typename EnableIf<!IsSame<T, float>::value, int>::type classify(T) { return 8; }

template <typename T> using Triple = vector<T, 3>;
template <typename T> T last(Triple<T> v) { return v.z; }

template <typename T>
struct Counter {
  T total;
  void add(T amount);
  template <typename U> U as();
  static T one() { return 1; }
};
template <typename V> void Counter<V>::add(V amount) { total += amount; }
template <typename V> template <typename W> W Counter<V>::as() { return (W)total; }

template <typename T, int N> int countOf(T list[N]) { return N; }
template <typename T> T later(T value);
template <typename T> int pick(T) { return 1; }
template <typename T> int pick(Counter<T>) { return 2; }
template <uint N> uint offset() { return 40 + offset<N - 1>(); }
template <> uint offset<0>() { return 0; }
template <typename T> static const int kSize = sizeof(T);

template <template <typename> class Holder> struct OfInt { Holder<int> held; };

[numthreads(1, 1, 1)]
void main() {
  result[0] = Factorial<5>::value;
  result[1] = IsSame<uint, dword>::value;
  result[2] = IsSame<int, uint>::value;
  result[3] = Rank<float2>::value;
  result[4] = Rank<uint4>::value;
  result[5] = Rank<float[4]>::value;
  result[6] = Rank<float2x2>::value;
  result[7] = classify(1.5);
  result[8] = classify(true);
  result[9] = last(int3(3, 6, 9));

  Counter<float> counter = {10.5};
  counter.add(Counter<float>::one() + 1);
  result[10] = counter.as<int>();
  float list[3] = {1, 2, 3};
  result[11] = countOf(list);
  result[12] = later(5);
  result[13] = later<uint>(6.5f + result[2]);
  result[14] = pick(1);
  result[15] = pick(counter);
  result[16] = offset<1>();
  result[17] = 33 + kSize<float2>;
  OfInt<Counter> wrapped = {3.5f + result[2]};
  result[18] = wrapped.held.total;
  result[19] = std::is_same<float3, vector<float, 3> >::value && !std::is_same<int, uint>::value;
}

template <typename T> T later(T value) { return value; }
