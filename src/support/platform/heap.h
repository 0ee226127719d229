// Settings for the C library's allocator. They belong to a whole process, so only a program may make them.
#pragma once

namespace hlsl2x::platform {

/// Keeps freed memory for the next compile, instead of returning it to the system and faulting it in again. Where
/// address space is limited, it keeps the heap small instead.
void keepFreedMemory();

/// For a process that runs one compile, whose page faults would otherwise take about as long as its work: all threads
/// share one heap, in huge pages where the system has them. Needs keepFreedMemory.
void useHugePages();

/// Says that this thread is about to keep tens of megabytes, which then come in huge pages. It does nothing unless the
/// program has called keepFreedMemory, so a library may call it.
void expectLargeHeap();

}  // namespace hlsl2x::platform
