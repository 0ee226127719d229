// args: -T ps_6_2 --target wgsl -enable-16bit-types
ByteAddressBuffer data;
float main(uint at : AT) : SV_Target { return data.Load<half>(at); }

/* The pass:
-   return (convert:float (Bitcast:half (index:uint16_t data (>>:uint at 1:uint))))
+   return (convert:float (sequence:half
+     uint value# = (>>:uint at 1:uint) (convert:half (F16ToF32:float (>>:uint (index:uint data (/:uint value# 2:uint)) (*:uint (%:uint value# 2:uint) 16:uint))))))
*/
