// A method may use a member that is declared or defined after it, and that has a type's name.
// buffer result: 0*5
// expect result: 42 30 7 10 1
RWStructuredBuffer<int> result;
struct Light { int power; };

struct Scene {
  static const int kScale;
  static const int kTable[];
  int scaled() {
    const int twice = kScale * 2;
    return twice > 0 ? twice : -1;
  }
  int entry(int at) { return kTable[at]; }
  int power() { return Light.power; }
  int tinted();
  ::Light Light;
  int Tint;
};
const int Scene::kScale = 21;
const int Scene::kTable[] = {10, 20, 30};
struct Tint { int unused; };
int Scene::tinted() { return (Tint * 2); }

enum class Kind { Buffer, Texture, Last = Texture };

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
  Scene scene = {7, 5};
  result[0] = scene.scaled();
  result[1] = scene.entry(id + 2);
  result[2] = scene.power();
  result[3] = scene.tinted();
  result[4] = (int)Kind::Last;
}
