// args: -T ps_6_0 --target glsl
#define ARM(n) if (i == n) level = n; else
#define ARMS(n) ARM(n) ARM(n + 1) ARM(n + 2) ARM(n + 3) ARM(n + 4) ARM(n + 5) ARM(n + 6) ARM(n + 7) ARM(n + 8)
float4 main(int i : INDEX) : SV_Target { float level; ARMS(0) ARMS(9) ARMS(18) ARMS(27) ARMS(36) ARMS(45) level = 0; return level; }

/* The pass:
+   block
+     bool unmatched# = 0:bool
+                                                                                 (=:bool unmatched# 1:bool)
+     if unmatched#
*/
