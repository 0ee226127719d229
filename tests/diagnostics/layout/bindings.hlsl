// args: -T cs_6_0 --target dxil
Buffer<uint> pair[2] : register(t0);         // note: 'pair' is declared here
Buffer<uint> second : register(t1);          // error[register-overlap]: overlaps 'pair' at t0
Buffer<uint> unused : register(t1);
Buffer<uint> table[] : register(t0, space1); // note: takes all later registers
Buffer<uint> later : register(t9, space1);   // error[register-overlap]: overlaps 'table'
Buffer<uint> homeless : register(space1);    // error[registers-exhausted]: space 1 has no t registers left
RWBuffer<uint> result;
[numthreads(1, 1, 1)] void main() { result[0] = pair[0][0] + second[0] + table[0][0] + later[0] + homeless[0]; }

//--- -T cs_6_0 --target spirv -fvk-t-shift 1 all
Buffer<uint> input : register(t0);     // note: shift their classes of registers apart
RWBuffer<uint> result : register(u1);  // error[binding-collision]: both land on binding 1 of set 0
[numthreads(1, 1, 1)] void main() { result[0] = input[0]; }

//--- dxc -T cs_6_0 -E main --target spirv -fvk-bind-register t0 0 1 0
Buffer<uint> named : register(t0);
Buffer<uint> unnamed : register(t1);  // error[bind-register-incomplete]: no -fvk-bind-register names
RWBuffer<uint> result;                // error[bind-register-incomplete]: needs a register
[numthreads(1, 1, 1)] void main() { result[0] = named[0] + unnamed[0]; }
