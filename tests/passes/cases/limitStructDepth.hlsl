// args: -T ps_6_0 --target essl --glsl-version 300
struct A { float value; };
struct B { A a; };
struct C { B b; };
struct D { float first; C c; };
cbuffer Frame { D d; float last; };
float4 main() : SV_Target { D whole = d; return whole.first + d.c.b.a.value + last; }

/* The pass:
-   D whole = (call unpackD:D (.d:D_storage (contents:Frame Frame)))
-   return (splat:float4 (+:float (+:float (.first:float whole) (.value:float (.a:A_storage (.b:B_storage (.c:C_storage (.d:D_storage (contents:Frame Frame))))))) (.last:float (.a:A_storage (.b:B_storage (.c:C_storage (.d:D_storage (contents:Frame Frame))))))))
+   D whole = (call unpackD:D (construct:D_storage (.d_first:float (contents:Frame Frame)) (.d_c:C_storage (contents:Frame Frame))))
+   return (splat:float4 (+:float (+:float (.first:float whole) (.value:float (.a:A_storage (.b:B_storage (.d_c:C_storage (contents:Frame Frame)))))) (.last:float (.a:A_storage (.b:B_storage (.d_c:C_storage (contents:Frame Frame)))))))
*/
