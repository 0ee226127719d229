// args: -T vs_6_0
float4 main(float4 position : POSITION) : SV_Position { return position; }

/* The pass:
+ output float4 out_position# : SV_Position
+ input float4 in_position# : POSITION
+ void main()
+   (=:float4 out_position# (call main:float4 in_position#))
*/
