// args: -T ps_6_0
ByteAddressBuffer data;
float4 main(uint at : OFFSET) : SV_Target { return data.Load<float2>(at).xyxy; }

/* The pass:
-   return (.xyxy:float4 (RawLoad:float2 data at _))
+   return (.xyxy:float4 (sequence:float2
+     uint word# = (>>:uint at 2:uint) (Bitcast:float2 (construct:uint2 (index:uint data word#) (index:uint data (+:uint word# 1:uint))))))
*/
