// args: -T lib_6_9
dx::HitObject nothing() { return dx::HitObject::MakeNop(); }
[shader("raygeneration")] void castRays() { dx::MaybeReorderThread(nothing().GetHitKind(), 8); }

/* The pass:
- dx::HitObject nothing()
-   return (sequence:dx::HitObject
-     dx::HitObject hit#
+ void nothing(dx::HitObject hit#)
+   (sequence:dx::HitObject
+   return
-   (ReorderThread:void _ (HitObjectHitKind:uint (call nothing:dx::HitObject)) 8:uint)
+   (ReorderThread:void _ (sequence:uint
+     dx::HitObject hit#
+     (call nothing:void hit#) (?::uint (HitObjectIsHit:bool hit#) (HitObjectHitKind:uint hit#) 0:uint)) 8:uint)
*/
