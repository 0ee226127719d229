/* HLSL2X_API marks what the shared library exports. A program that uses the library defines nothing. */
#ifndef HLSL2X_API_H
#define HLSL2X_API_H

#if !defined(_WIN32)
#define HLSL2X_API __attribute__((visibility("default")))
#elif defined(HLSL2X_EXPORTS)
#define HLSL2X_API __declspec(dllexport)
#else
#define HLSL2X_API
#endif

#endif
