struct Light {
  float3 direction;
  float power;
};

float shade(Light light, float3 normal, inout uint calls) {
  float facing = dot(light.direction, normal);  // sees light.1=2 normal=0,3,4; light.1=0.5
  calls += 1;                                   // sees facing=3 calls=0; facing=4 calls=1
  return facing * light.power;                  // sees calls=1 stack=main,main,shade; calls=2
}
