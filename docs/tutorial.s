// The kernel of docs/tutorial.md. It has three faults on purpose, and still assembles.
// Each workgroup of 256 work-items reverses its own 256 floats in place, by way of LDS.
// At launch, s[0:1] points to the arguments, s2 is the workgroup id and v0 is the work-item id.
.amdgcn_target "amdgcn-amd-amdhsa--gfx942"

.text
.globl reverse
.p2align 8
.type reverse,@function
reverse:
  s_load_dwordx2 s[4:5], s[0:1], 0x0      // The address of the array
  s_lshl_b32 s2, s2, 10                   // The offset of this workgroup's floats
  v_lshlrev_b32 v0, 2, v0                 // The offset of this work-item's float
  s_waitcnt lgkmcnt(0)
  s_add_u32 s4, s4, s2
  s_add_u32 s5, s5, 0
  global_load_dword v1, v0, s[4:5]
  v_sub_u32 v2, 1020, v0                  // The offset of the opposite float
  s_waitcnt vmcnt(1)
  ds_write_b32 v0, v1
  s_waitcnt lgkmcnt(0)
  ds_read_b32 v1, v2
  s_waitcnt lgkmcnt(0)
  global_store_dword v0, v1, s[4:5]
  s_endpgm

.rodata
.p2align 6
.amdhsa_kernel reverse
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_kernarg_size 8
  .amdhsa_group_segment_fixed_size 1024
  .amdhsa_next_free_vgpr 3
  .amdhsa_next_free_sgpr 6
  .amdhsa_accum_offset 4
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
    .wavefront_size: 64
    .vgpr_count: 3
    .sgpr_count: 12
    .max_flat_workgroup_size: 256
    .reqd_workgroup_size: [256, 1, 1]
    .args:
      - {.offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global}
...
.end_amdgpu_metadata
