// args: -T ps_6_0 --target wgsl
float main(int kind : KIND) : SV_Target {
  float sum = 0;
  switch (kind) {
    case 1: sum += 1;
    case 2: return sum + 2;
  }
  return sum;
}

/* The pass:
-   case 1
+   case 1 2
+     if (==:bool kind 1:int)
-   case 2
+   default
*/
