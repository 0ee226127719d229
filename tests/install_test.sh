#!/bin/sh
# Installs the build in $1, moves the result, and builds examples/library against it with Ninja and the compiler $2.
set -eux
source=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cmake --install "$1" --prefix "$scratch/first"
cd "$scratch"
mv first "a prefix"
"a prefix/bin/hlsl2x-dxc" --help | grep -q "DXC's flags"
grep -q '^\.TH HLSL2X' "a prefix/share/man/man1/hlsl2x.1"

cp -r "$source/examples" "my project"
echo 'hlsl2x_add_shaders(listed MANIFEST ../shaders.json)' >> "my project/library/CMakeLists.txt"
cmake -S "my project/library" -B build -G Ninja -DCMAKE_PREFIX_PATH="$scratch/a prefix" -DCMAKE_CXX_COMPILER="$2"
ninja -C build
build/from_cpp | grep -q 'uses Tint'
build/from_c | grep -q '#version 300 es'
test -s build/listed/out/blur.spv

# Nothing is rebuilt until a header changes, and then the shaders that include it are.
ninja -C build shaders | grep -q 'no work to do'
sed -i 's/saturate/abs/' "my project/include/lighting.hlsli"
ninja -C build shaders
grep -q 'abs(' build/shaders/lit.PixelMain.metal
