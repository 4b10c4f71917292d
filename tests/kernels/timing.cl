// Kernels for which a compiler has to wait and to pad. None has a barrier, an atomic or a call, so
// each of their waits guards a register.

#define ID __builtin_amdgcn_workitem_id_x()

kernel void gather(global const int* index, global const float4* in, global float4* out, int n) {
  float4 sum = 0;
  for (int i = ID; i < n; i += 256)
    sum += in[index[i]] * in[index[i + 64]].x + in[index[i + 128]].y * in[i];
  out[ID] = sum;
}

kernel void tile(global const float* in, global float* out, local float* shared, int n) {
  float sum = 0;
  for (int i = 0; i < n; ++i) {
    shared[ID] = in[i * 64 + ID];
    sum += shared[ID * 3 + 1] * shared[ID * 5 + i] - shared[ID * 7 + n] * shared[ID ^ i];
  }
  out[ID] = sum;
}

kernel void narrow(global const short* in, global short2* out, constant int* table, int n) {
  short2 pair = (short2)(in[ID * 2], in[ID * 3 + n]);
  if (table[n] > table[n * 2 + 5])
    pair += (short2)(in[ID * 5], in[ID * 7]);
  out[ID] = pair;
}

kernel void divide(global double* wide, global float* out, float x) {
  wide[ID] = wide[ID + 64] / wide[ID + 128];
  const float y = out[ID];
  out[ID] = __builtin_amdgcn_rcpf(y) * x + __builtin_amdgcn_sqrtf(y + x) + x / y;
}

kernel void lanes(global int* data, global int4* wide) {
  const int value = data[ID] + 3;
  const int lane = __builtin_amdgcn_readfirstlane(value);
  const int picked = __builtin_amdgcn_readlane(value * 5, lane);
  global int* row = (global int*)(((ulong)__builtin_amdgcn_readfirstlane(value ^ 9) << 32) |
                                  (uint)__builtin_amdgcn_readfirstlane(value ^ 5));
  row[ID] = picked;
  for (int i = 0; i < 4; ++i)
    wide[ID * (i + 1)] = (int4)(value, picked, lane, 1) * (i + value);
}

#if !defined(__GFX6__) && !defined(__GFX7__)
kernel void reduce(global int* data) {
  int sum = data[ID] * 3;
  sum += __builtin_amdgcn_update_dpp(0, sum, 0x111, 0xf, 0xf, true);
  sum += __builtin_amdgcn_update_dpp(0, sum, 0x112, 0xf, 0xf, true);
  sum += __builtin_amdgcn_update_dpp(0, sum, 0x114, 0xf, 0xe, false);
  sum += __builtin_amdgcn_update_dpp(0, sum, 0x118, 0xf, 0xc, false);
  data[ID] = __builtin_amdgcn_ds_bpermute(ID * 8, sum) + __builtin_amdgcn_readlane(sum, 15);
}
#endif

#if __has_builtin(__builtin_amdgcn_sdot4)
kernel void dot(global int4* data, global float* out) {
  const int4 a = data[ID];
  out[ID] = __builtin_amdgcn_sdot4(a.x, a.y, __builtin_amdgcn_sdot4(a.z, a.w, 0, false), false);
}
#endif

#if __has_builtin(__builtin_amdgcn_mfma_f32_16x16x16f16)
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void matrix(global half4* in, global float4* out, global float16* large, int n) {
  float4 sum = 0;
  for (int i = 0; i < n; ++i) {
    sum = __builtin_amdgcn_mfma_f32_16x16x16f16(in[ID + i] * 2, in[ID * i], sum, 0, 0, 0);
    sum = __builtin_amdgcn_mfma_f32_4x4x1f32(sum.x, sum.y, sum * 3, 0, 0, 0);
    sum = __builtin_amdgcn_mfma_f32_16x16x4f32(sum.z + 1, 2, sum, 0, 0, 0);
  }
  out[ID] = sum;
  large[ID] = __builtin_amdgcn_mfma_f32_32x32x8f16(in[ID], in[n], large[ID + 64], 0, 0, 0) * sum.x;
}
#endif

#if defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__)
kernel void doubles(global double4* data) {
  const double4 a = data[ID];
  const double4 b = __builtin_amdgcn_mfma_f64_16x16x4f64(a.x + 1, a.y, a, 0, 0, 0);
  data[ID] = __builtin_amdgcn_mfma_f64_16x16x4f64(b.x, b.y * 3, b, 0, 0, 0);
  data[ID + 64].x = __builtin_amdgcn_mfma_f64_4x4x4f64(b.z, b.w, a.z, 0, 0, 0);
}
#endif

#if defined(__GFX12__)
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#if __has_builtin(__builtin_amdgcn_wmma_f32_16x16x32_f16)
typedef half16 Factor;
#define WMMA(a, b, c) __builtin_amdgcn_wmma_f32_16x16x32_f16(0, a, 0, b, 0, c, false, false)
#else
typedef half8 Factor;
#define WMMA(a, b, c) __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(a, b, c)
#endif
kernel void wmma(global Factor* in, global float8* out, int n) {
  float8 sum = 0;
  for (int i = 0; i < n; ++i) {
    sum = WMMA(in[ID + i] * 2, in[ID * i], sum);
    sum = WMMA(in[ID + n], (Factor)(half)sum.s0, sum * 3);
    sum = WMMA((Factor)(half)sum.s3, in[i], sum + sum.s7);
  }
  out[ID] = sum * sum.s1;
}
#endif
