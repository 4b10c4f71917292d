// Two kernels that need no ROCm. `faulty` names a register that the compiler does not know of.

#define GLOBAL __attribute__((global))

struct dim3 {
  unsigned x, y, z;
};
extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, decltype(sizeof 0), void*);

static __attribute__((device, always_inline)) void plant() {
  asm volatile("v_mov_b32 v200, 0"); // The fault.
}

extern "C" GLOBAL void sound(float* out) { out[__builtin_amdgcn_workitem_id_x()] = 1; }

extern "C" GLOBAL void faulty(float* out) {
  plant(); // The call.
  *out = 2;
}
