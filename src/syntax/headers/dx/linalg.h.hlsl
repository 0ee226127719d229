#pragma once
// All of dx::linalg belongs to shader model 6.10. For an earlier one this header declares none of it, as DXC's does.
#include <enable_if>
#include <type_traits>
