// The most specialised pattern wins, however it is spelled and wherever it stands.
namespace n {
template <uint N, uint W> struct Size {};
template <uint W> using Single = Size<1, W>;
template <typename A, typename B = int> struct Pair {};
}
template <typename T, typename U = void> struct Pick { static const int which = 0; };
template <uint W> struct Pick<n::Single<W> > { static const int which = 1; };
template <uint N, uint W> struct Pick<n::Size<N, W> > { static const int which = 2; };
template <typename T> struct Pick<::n::Pair<T, T> > { static const int which = 3; };
template <typename A, typename B> struct Pick<n::Pair<A, B> > { static const int which = 4; };
template <typename T> struct Pick<n::Pair<vector<T, 3> > > { static const int which = 5; };
template <typename T, int N> struct Pick<n::Pair<vector<T, N>, int> > { static const int which = 6; };
template <typename T, int N> struct Pick<const T[N]> { static const int which = 7; };
template <typename T> struct Pick<const T> { static const int which = 8; };
template <typename T, int N> struct Pick<T[N]> { static const int which = 9; };
template <int N> struct Pick<bool[N]> { static const int which = 12; };
template <typename U> struct Pick<int2, U> { static const int which = 10; };
template <typename T, typename U> struct Pick<vector<T, 2>, U> { static const int which = 11; };
_Static_assert(Pick<n::Size<1, 6> >::which == 1 && Pick<n::Size<2, 6> >::which == 2, "");
_Static_assert(Pick<n::Pair<float, float> >::which == 3 && Pick<n::Pair<float> >::which == 4, "");
_Static_assert(Pick<n::Pair<float3> >::which == 5 && Pick<n::Pair<float2> >::which == 6, "");
_Static_assert(Pick<const int[2]>::which == 7 && Pick<const int>::which == 8 && Pick<int[2]>::which == 9, "");
_Static_assert(Pick<int2>::which == 10 && Pick<float2>::which == 11 && Pick<bool[2]>::which == 12, "");

template <uint W> int2 take(n::Size<1, W>);
template <uint N, uint W> int3 take(n::Size<N, W>);
template <typename T> int4 take(T, int spare = 0);
static n::Size<1, 2> one;
static n::Size<2, 2> two;
_Static_assert(sizeof(take(one)) == 8 && sizeof(take(two)) == 12 && sizeof(take(1.0f)) == 16, "");

//--- -T lib_6_8
template <typename A, typename B> struct Both {};
template <typename A> struct Both<A, int> {};  // note: this one fits
template <typename B> struct Both<int, B> {};  // note: this one fits
static Both<int, int> both;  // error[specialisation]: several specialisations of 'Both' fit <int, int> equally well
template <typename T> void mix(T, int2);  // note: this one fits
template <typename T> void mix(int2, T);  // note: this one fits
void use(int2 v) { mix(v, v); }  // error[ambiguous-call]: several versions

//--- -T lib_6_8
// A member that is defined outside belongs to one specialisation, and a static one is made by its first use.
struct Sized { static const uint kCount = 2; static const int sizes[kCount]; };
const int Sized::sizes[kCount] = {1, kCount};
template <typename T> struct Pair { T a, b; };
template <typename T> struct Unit { static const int value; static const Pair<T> pair; };
template <typename T> const int Unit<T>::value = T::missing;
template <> const int Unit<float>::value = 2;
template <> const Pair<int> Unit<int>::pair = {3, 4};
template <typename T, int N> struct Unit<vector<T, N> > { static const int value; };
template <typename T> struct Unit<vector<T, 2> > { static const int value; };
template <typename T, int N> const int Unit<vector<T, N> >::value = 5;
template <typename T> const int Unit<vector<T, 2> >::value = 6;
_Static_assert(Unit<float>::value == 2 && Unit<int3>::value == 5 && Unit<int2>::value == 6, "");

//--- -T lib_6_8 -enable-16bit-types
template <int16_t N> struct Narrow { static const int value = N; };
_Static_assert(Narrow<0u - 2>::value == -2, "");  // warning[constant-conversion]: 4294967294 does not fit

//--- -T lib_6_8
template <typename T> struct Void { using type = void; };
template <typename T, typename = void> struct IsReference { static const int value = 1; };
template <typename T> struct IsReference<T, typename Void<T[1]>::type> { static const int value = 0; };
template <typename T> struct IsConst { static const int value = 0; };
template <typename T> struct IsConst<const T> { static const int value = 1; };
#define EXPECT(e, reference, constant) \
  _Static_assert(IsReference<__decltype(e)>::value == reference && IsConst<__decltype(e)>::value == constant, #e)
struct Thing { float field; static const int kShared = 1; };
Texture2D image;
RWStructuredBuffer<Thing> things;
float loose;
void check(float4 v, const Thing thing, inout float changed, inout Thing other, float2x2 m) {
  EXPECT(v, 0, 0);
  EXPECT((v), 1, 0);
  EXPECT(v.x, 1, 0);
  EXPECT(v.xx, 0, 0);
  EXPECT(m._m00, 1, 0);
  EXPECT((float2)v, 1, 0);
  EXPECT(+v, 0, 0);
  EXPECT(v = v, 0, 0);
  EXPECT(v += v, 1, 0);
  EXPECT(loose ? v : v, 1, 0);
  EXPECT(other, 0, 0);
  EXPECT(changed, 1, 0);
  EXPECT(thing, 0, 1);
  EXPECT(thing.field, 0, 0);
  EXPECT(thing.kShared, 1, 0);
  EXPECT(Thing::kShared, 0, 1);
  EXPECT(image, 0, 0);
  EXPECT(loose, 0, 1);
  EXPECT(things[0], 1, 0);
  EXPECT(things[0].field, 0, 0);
}

//--- -T lib_6_8
// `unorm` and `row_major` never choose a specialisation, and a scalar has no components to ask for.
template <typename T> struct Texels { static const int count = 0; };
template <typename T, int N> struct Texels<RWTexture2D<vector<T, N> > > { static const int count = N; };
template <typename T> struct Texels<StructuredBuffer<T> > { static const int count = 5; };
template <> struct Texels<float> { static const int count = 1; };
_Static_assert(Texels<RWTexture2D<unorm float4> >::count == 4 && Texels<snorm float>::count == 1, "");
_Static_assert(Texels<StructuredBuffer<row_major float2x2> >::count == 5, "");
template <typename T> void put(RWTexture2D<T> image, T texel) { image[uint2(0, 0)] = texel; }
RWTexture2D<unorm float4> image;
void use(float4 colour) { put(image, colour); }

template <typename T> T make();
template <typename T> struct Void { using type = void; };
template <typename T, typename = void> struct HasX { static const bool value = false; };
template <typename T> struct HasX<T, typename Void<__decltype(make<T>().x)>::type> { static const bool value = true; };
_Static_assert(HasX<float1>::value && !HasX<float>::value, "");

//--- -T lib_6_8
// What an instance holds is made when it is needed, so it can still be replaced.
template <typename T> struct Outer {
  struct Unused { typename T::missing field; };
  struct Holder { Outer<T> whole; };
  struct Plain { static const int which = 0; };
  template <typename U> struct Inner { static const int which = 0; };
  T value;
};
template <> struct Outer<int>::Plain { static const int which = 1; };
template <> template <typename U> struct Outer<int>::Inner { static const int which = 2; };
_Static_assert(Outer<int>::Plain::which == 1 && Outer<int>::Inner<bool>::which == 2, "");
_Static_assert(Outer<float>::Inner<bool>::which == 0 && sizeof(Outer<float2>::Holder) == 8, "");

template <typename A, typename B = int> struct Defaults;
template <typename A = float2, typename B> struct Defaults { A a; B b; using First = A; };
static Defaults bare;
static __decltype(bare)::First first;
template <typename T> T second(T a, __decltype(a) b) { return b; }
_Static_assert(sizeof(bare) == 12 && sizeof(second(first, 1)) == 8, "");

//--- -T lib_6_8
// A computed argument is more specialised than a parameter.
template <bool> struct If {};
template <> struct If<true> { using type = void; };
template <typename T, typename = void> struct Size { int get(); };
template <typename T, typename U> struct Size<vector<T, 2>, U> { static const int which = 1; };
template <typename T> struct Size<vector<T, 2>, typename If<sizeof(T) == 4>::type> {
  static const int which = 2;
  int get();
};
template <typename T, typename U> int Size<T, U>::get() { return 0; }
template <typename T> int Size<vector<T, 2>, typename If<sizeof(T) == 4>::type>::get() { return which; }
_Static_assert(Size<double2>::which == 1 && Size<int2>::which == 2, "");
int use(Size<int> one, Size<int2> two) { return one.get() + two.get(); }
