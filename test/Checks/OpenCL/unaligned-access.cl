// RUN: %check %s --checks 'cl-*' --fix

static float4 quad(__global const float *p) {
  return *(__global const float4 *)p; // EXPECT: warning cl-unaligned-access never a multiple
  // FIXED: return vload4(0, p);
}

__kernel void offsets(__global float *v, __global float4 *out) {
  const size_t i = get_global_id(0), odd = 4 * i + 1;
  out[0] = *(__global float4 *)(v + odd); // EXPECT: error cl-unaligned-access
  // FIXED: out[0] = vload4(0, v + odd);
  ((__global float2 *)&v[3])[i] = 0.0f; // EXPECT: error cl-unaligned-access
  // FIXED: vstore2((float2)(0.0f), i, &v[3]);
  for (int k = 2; k < 64; k += 4)
    *(__global float4 *)(v + k) += out[k]; // EXPECT: error cl-unaligned-access
  // FIXED: vstore4(vload4(0, v + k) + (out[k]), 0, v + k);
  __global float4 *shifted = (__global float4 *)(v + 2); // EXPECT: error cl-unaligned-access
  out[1] = shifted[i] + quad(v + 6); // EXPECT: note accessed here
}

__kernel void arrays(__global float4 *out) {
  __local float tile[4][16];
  // FIXED: tile[4][16] __attribute__((aligned(32)));
  float own[4] = {1, 2, 3, 4};
  // FIXED: own[4] __attribute__((aligned(16))) = {1, 2, 3, 4};
  __local float *cells = tile[1];
  out[0] = ((__local float4 *)cells)[1]; // EXPECT: warning cl-unaligned-access 'tile' is aligned to 4
  out[1] = (*(__local float8 *)tile).lo; // EXPECT: warning cl-unaligned-access
  out[2] = *(float4 *)own; // EXPECT: warning cl-unaligned-access
}

__kernel void clean(__global float *v, __global char *bytes, __global float4 *out, int offset) {
  __local float4 storage[4];
  __local float row[16] __attribute__((aligned(16)));
  __local float unread[16];
  __local float *cells = (__local float *)storage;
  __local float4 *never = (__local float4 *)unread;
  const size_t i = get_global_id(0);
  out[0] = *(__local float4 *)&cells[4 * i] + *(__local float4 *)(row + 8);
  out[1] = *(__global float4 *)(v + offset + 1) + *(__global float4 *)(bytes + offset);
  out[2] = *(__global float4 *)(v + (i << 2) + 4) + vload4(0, v + 1);
  __global float *moved = v + 1;
  moved += 3;
  out[3] = *(__global float4 *)moved;
}
