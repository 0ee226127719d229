// args: -T gs_6_0
struct Vertex { float4 position : SV_Position; };
[maxvertexcount(1)]
void main(point Vertex input[1], inout PointStream<Vertex> stream) { stream.Append(input[0]); }

/* The pass:
-   (StreamAppend:void stream# (index:Vertex input 0:int))
+   (call appendTo_stream:void (index:Vertex input 0:int))
+ void appendTo_stream(Vertex v#)
+   (=:float4 out_position# (construct:float4 (.x:float (.position:float4 v#)) (-:float (.y:float (.position:float4 v#))) (.z:float (.position:float4 v#)) (.w:float (.position:float4 v#))))
+   (EmitVertex:void 0:uint)
*/
