// Kernels that make the compiler use each kind of resource. They need no device library.
#define ITEM __builtin_amdgcn_workitem_id_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()
#define NOINLINE __attribute__((noinline))

typedef float float32 __attribute__((ext_vector_type(32)));
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void nothing(void) {}

kernel void saxpy(global float* y, global const float* x, float a, uint count) {
  uint i = GROUP * 256 + ITEM;
  if (i < count)
    y[i] += a * x[i];
}

kernel void grid(global uint* out, uint width, uint height) {
  uint y = __builtin_amdgcn_workgroup_id_y() * 8 + __builtin_amdgcn_workitem_id_y();
  uint z = __builtin_amdgcn_workgroup_id_z() * 2 + __builtin_amdgcn_workitem_id_z();
  out[(z * height + y) * width + GROUP * 8 + ITEM] = y / width;
}

__attribute__((reqd_work_group_size(256, 1, 1))) kernel void reduce(global double* data) {
  local double partial[256];
  partial[ITEM] = data[GROUP * 256 + ITEM];
  for (uint step = 128; step > 0; step /= 2) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
    if (ITEM < step)
      partial[ITEM] += partial[ITEM + step];
  }
  if (ITEM == 0)
    data[GROUP] = partial[0] / data[1];
}

// Too large for registers, and indexed at run time, so it lives in scratch.
kernel void histogram(global uint* out, global const uchar* in, uint count) {
  volatile uint bins[256];
  for (uint i = 0; i < 256; ++i)
    bins[i] = 0;
  for (uint i = 0; i < count; ++i)
    bins[in[i * 64 + ITEM]] += 1;
  out[ITEM] = bins[out[0] & 255];
}

kernel void pressure(global float16* data, uint rounds) {
  float16 a = data[ITEM], b = data[ITEM + 64], c = data[ITEM + 128], d = data[ITEM + 192];
  for (uint i = 0; i < rounds; ++i) {
    a = a * b + c;
    d = d * a.sfedcba9876543210 + b;
  }
  data[ITEM] = a + d;
}

static NOINLINE float leaf(float4 x) { return x.x * x.y + x.z / x.w; }

NOINLINE float exported(float x, global float4* table) {
  return leaf(table[(int)x]) + leaf(table[ITEM]);
}

kernel void calls_leaf(global float4* data) { data[ITEM].x = leaf(data[ITEM]); }

kernel void calls_nested(global float4* data, uint rounds) {
  float x = data[ITEM].y;
  for (uint i = 0; i < rounds; ++i)
    x = exported(x, data);
  data[ITEM].x = x;
}

#if __has_builtin(__builtin_amdgcn_mfma_f32_32x32x1f32)
kernel void matrix(global float32* c, global const float* a, uint steps) {
  float32 sum = c[ITEM];
  for (uint i = 0; i < steps; ++i)
    sum = __builtin_amdgcn_mfma_f32_32x32x1f32(a[i * 64 + ITEM], a[ITEM], sum, 0, 0, 0);
  c[ITEM] = sum;
}
#elif defined(__GFX13__) // clang 23 offers a builtin that it cannot compile.
#elif __has_builtin(__builtin_amdgcn_wmma_f32_16x16x32_f16)
kernel void matrix(global float8* c, global const half16* a) {
  c[ITEM] = __builtin_amdgcn_wmma_f32_16x16x32_f16(0, a[ITEM], 0, a[ITEM + 32], 0, c[ITEM], 0, 0);
}
#elif __has_builtin(__builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12)
kernel void matrix(global float8* c, global const half8* a) {
  c[ITEM] = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(a[ITEM], a[ITEM + 32], c[ITEM]);
}
#elif __has_builtin(__builtin_amdgcn_wmma_f32_16x16x16_f16_w32)
kernel void matrix(global float8* c, global const half16* a) {
  c[ITEM] = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(a[ITEM], a[ITEM + 32], c[ITEM]);
}
#endif

// Newer compilers keep 16-bit values in the halves of registers.
kernel void polynomial(global half* data, half a, half b) {
  half x = data[ITEM], y = data[ITEM + 64], z = data[ITEM + 128];
  data[ITEM] = (x * a + y) * x + z * b;
  data[ITEM + 64] = x < y ? x / z : -y;
}

kernel void convert(global half4* out, global const float4* in, global const short* scale) {
  float4 x = in[ITEM];
  half s = scale[ITEM] >> 2;
  out[ITEM] = (half4)((half)x.x * s, (half)x.y + s, (half)x.z, (half)(x.w * (float)s));
}
