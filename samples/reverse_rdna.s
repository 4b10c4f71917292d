// Reverses each run of 256 words through LDS, on RDNA3 (RX 7800), in waves of 32.
.amdgcn_target "amdgcn-amd-amdhsa--gfx1101"

.macro barrier
  s_waitcnt lgkmcnt(0)
  s_barrier
.endm

.text
.globl reverse
.p2align 8
.type reverse,@function
reverse:
  s_load_b64 s[0:1], s[0:1], 0x0              // data
  v_lshlrev_b32 v0, 2, v0                     // The word's place in the run, in bytes.
  v_lshl_add_u32 v1, s2, 10, v0               // Its place in the data.
  s_waitcnt lgkmcnt(0)
  global_load_b32 v2, v1, s[0:1]
  v_sub_nc_u32 v3, 1020, v0
  s_waitcnt vmcnt(0)
  ds_store_b32 v0, v2
  barrier
  ds_load_b32 v2, v3
  s_waitcnt lgkmcnt(0)
  global_store_b32 v1, v2, s[0:1]
  s_endpgm

.rodata
.p2align 6
.amdhsa_kernel reverse
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_kernarg_size 8
  .amdhsa_group_segment_fixed_size 1024
  .amdhsa_wavefront_size32 1
  .amdhsa_next_free_vgpr 4
  .amdhsa_next_free_sgpr 3
.end_amdhsa_kernel

.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: reverse
    .symbol: reverse.kd
    .kernarg_segment_size: 8
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 1024
    .private_segment_fixed_size: 0
    .wavefront_size: 32
    .vgpr_count: 4
    .sgpr_count: 3
    .max_flat_workgroup_size: 256
    .reqd_workgroup_size: [256, 1, 1]
    .args:
      - {.offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global}
...
.end_amdgpu_metadata
