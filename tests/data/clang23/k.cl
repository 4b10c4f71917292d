#pragma OPENCL EXTENSION cl_khr_fp16 : enable

static __attribute__((noinline)) half scale(half x, half y) { return x * y + x; }

static __attribute__((noinline)) half twice(half x, half y) { return scale(x, y) * scale(y, x); }

kernel void k(global half2* data) {
  local half shared[64];
  uint item = __builtin_amdgcn_workitem_id_x();
  half2 x = data[item];
  shared[item & 63] = x.x * x.y;
  __builtin_amdgcn_s_barrier();
  data[item] = (half2)(twice(shared[63 - (item & 63)], x.y), x.x + x.y);
}
