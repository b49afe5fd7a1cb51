// Clang's CUDA wrapper includes this header of cuRAND, which a minimal toolkit lacks.
