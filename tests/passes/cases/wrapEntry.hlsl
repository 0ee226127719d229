// args: -T vs_6_0
float4 main(float4 position : POSITION) : SV_Position { return position; }

/* The pass:
+ output float4 out_position# : SV_Position
+ input float4 in_position# : POSITION
+ output float out_pointSize#
+ void main()
+   float4 mainResult# = (call main:float4 in_position#)
+   (=:float4 out_position# (construct:float4 (.x:float mainResult#) (-:float (.y:float mainResult#)) (.z:float mainResult#) (.w:float mainResult#)))
+   (=:float out_pointSize# 1:float)
*/
