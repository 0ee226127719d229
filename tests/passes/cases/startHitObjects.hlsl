// args: -T lib_6_9
[shader("raygeneration")] void castRays() { dx::HitObject hit; dx::MaybeReorderThread(hit); }

/* The pass:
+   (HitObjectMakeNop:void hit)
*/
