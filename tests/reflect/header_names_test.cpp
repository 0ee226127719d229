// A header compiles whatever the shader and its parts are called, beside the headers that programs include.
#include <gmock/gmock.h>

#include "tests/reflect/needs.h"
#include "tests/support/files.h"

namespace hlsl2x::test {
namespace {

constexpr const char* kOtherHeaders = R"(
#include <cerrno>
#include <cinttypes>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
// As windows.h has them.
#define near
#define far
#define small char
#define ERROR 0
#define OPAQUE 2
#define min(a, b) ((a) < (b) ? (a) : (b))
int Rectangle(int);
)";

void expectCompiles(const TemporaryFolder& folder, const std::string& program) {
  const ProgramRun build = runProgram({HLSL2X_CXX_COMPILER, "-std=gnu++20", "-Wall", "-Wextra", "-Werror",
                                       "-fsyntax-only", folder.write("main.cpp", kOtherHeaders + program)});
  EXPECT_EQ(build.status, 0) << build.errors;
}

TEST(HeaderNames, OfTheNamespace) {
  const Reflection reflection = reflect("cbuffer B { float4 k; }; float4 main() : SV_Target { return k; }");
  const TemporaryFolder folder;
  std::string program;
  unsigned number = 0;
  for (const char* name :
       {"main", "log", "logf",  "time", "gamma", "index", "y0",  "tm",        "FILE",      "FP_NAN",  "size_t", "stdin",
        "EOF",  "std", "class", "2d",   "",      "__asm", "far", "Rectangle", "exit::log", "sky box", "lit"})
    program += "#include \"" + folder.write(std::to_string(++number) + ".h", toCppHeader(reflection, {name})) + "\"\n";
  expectCompiles(folder, program + "lit::B b; log_::B c; exit_::log::B d; int main() { return int(log(2.0)) + EOF; }");
}

TEST(HeaderNames, OfStructsMembersAndBindings) {
  const Reflection reflection = reflect(R"(
    struct std { float xor_; float xor; };
    struct module { uint std : 3; uint and : 2; };
    struct padding4 { float x; };
    struct StridedArray { float values[2]; };
    cbuffer bindings {
      float first;
      float4 padding4_bytes;
      float near, far, small, min, ERROR, OPAQUE, M_PI, EOF, errno, stdin, PRId32, sa_handler, typeof;
      float compl, compl_, __asm, _asm, _Bool;
      std a;
      module b;
      padding4 c;
      StridedArray kCode;
    };
    Texture2D stdout, NAN, kSize;
    [[vk::constant_id(0)]] const int EINVAL = 1;
    float4 main(float4 p : M_SQRT2) : SV_Position { return p * first * EINVAL; })");
  const TemporaryFolder folder;
  folder.write("shader.h", toCppHeader(reflection));
  expectCompiles(folder, R"(
    #include "shader.h"
    static_assert(offsetof(shader::bindings_, compl_) == offsetof(shader::bindings_, compl_2) + 4);
    static_assert(ERROR == 0 && sizeof(small) == 1 && M_PI > 3);
    #undef near
    float distance(const shader::bindings_& buffer) { return buffer.near + buffer.min; })");
}

}  // namespace
}  // namespace hlsl2x::test
