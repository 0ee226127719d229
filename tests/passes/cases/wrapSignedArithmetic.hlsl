// args: -T ps_6_0 --target msl
int4 main(int n : N) : SV_Target { return int4(n * 3 + 1, (n & 255) * 3, n % 4, 0); }

/* The pass:
-   (=:int4 out_target# (construct:int4 (+:int (*:int n 3:int) 1:int) (*:int (&:int n 255:int) 3:int) (%:int n 4:int) 0:int))
+   (=:int4 out_target# (construct:int4 (convert:int (+:uint (*:uint (convert:uint n) 3:uint) 1:uint)) (*:int (&:int n 255:int) 3:int) (Fmod:int n 4:int) 0:int))
*/
