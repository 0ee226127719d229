// Shows the rasteriser's own values as a colour.
struct Reading {
  float4 position : SV_Position;
  float height : HEIGHT;
};

Reading Place(float4 clip : POSITION, float kept : TEXCOORD0, out float distance : SV_ClipDistance) {
  distance = kept;
  Reading reading = {clip, clip.y};
  return reading;
}

void Show(Reading reading, bool front : SV_IsFrontFace, out float4 colour : SV_Target0, out float4 glow : SV_Target1) {
  bool rowsGoDown = ddy(reading.height) < 0;
  colour = float4(reading.position.z, reading.position.w / 8, front && rowsGoDown, 1);
  glow = 0;
}
