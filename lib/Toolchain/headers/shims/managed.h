// Clang ignores its `managed` attribute in CUDA, which would make these host variables.
#pragma once
#pragma clang system_header

#undef __managed__
#define __managed__ __attribute__((device, annotate("managed")))
