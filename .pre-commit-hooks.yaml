# Both hooks run the gpulint on PATH. Files are matched by extension, since pre-commit has no file
# type for HIP or OpenCL.
- id: gpulint
  name: gpulint
  description: Checks CUDA, HIP and OpenCL code.
  entry: gpulint --skip-unrelated
  language: system
  files: &files '(?i)\.(cu|cuh|hip|cl|ocl|opencl|c|cc|cpp|cxx|h|hh|hpp|hxx|inc|inl|ipp|tpp)$'
  require_serial: true
- id: gpulint-fix
  name: gpulint --fix
  description: Checks CUDA, HIP and OpenCL code, and applies the safe fixes.
  entry: gpulint --skip-unrelated --fix
  language: system
  files: *files
  require_serial: true
