// args: -T vs_6_0 --target wgsl
float4 main(uint id : SV_VertexID) : SV_Position { return id; }

/* The pass:
- output float4 out_position# : SV_Position
- input uint in_vertexID# : SV_VertexID
- input uint in_startVertexLocation#
- void main()
-   const uint id : SV_VertexID = (-:uint in_vertexID# in_startVertexLocation#)
-   (=:float4 out_position# (splat:float4 (convert:float id)))
+ resource ConstantBuffer<DrawParameters> drawParameters#
+ VertexOutputs main(uint in_vertexID#)
+   const uint id : SV_VertexID = (-:uint in_vertexID# (.firstVertex:uint (contents:DrawParameters drawParameters#)))
+   VertexOutputs out#
+   (=:float4 (.position:float4 out#) (splat:float4 (convert:float id)))
+   return out#
*/
