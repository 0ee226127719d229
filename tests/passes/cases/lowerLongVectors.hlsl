// args: -T cs_6_9
groupshared vector<float, 100> sums, weights;
[numthreads(1, 1, 1)] void main() { sums += max(weights * sums[0], 0); }

/* The pass:
- groupshared vector<float, 100> sums
- groupshared vector<float, 100> weights
+ groupshared float[100] sums
+ groupshared float[100] weights
-   (+=:vector<float, 100> sums (Max:vector<float, 100> (*:vector<float, 100> weights (splat:vector<float, 100> (index:float sums 0:int))) (splat:vector<float, 100> 0:float)))
+   (sequence:void
+     float sums# = (index:float sums 0:int)
+     for (<:bool i# 100:int) step (pre++:int i#)
+     setup
+       int i# = 0:int
+     body
+       (+=:float (index:float sums i#) (Max:float (*:float (index:float weights i#) sums#) 0:float)))
*/
