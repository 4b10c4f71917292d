// One wave multiplies 16x4 by 4x16 tiles on the matrix cores of CDNA3 (MI300), and sums `steps`
// of the products. The sum lives in AGPRs, which follow the VGPRs in one register file.
.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
.set vgprs, 4
.set agprs, 4

.text
.globl tile_product
.p2align 8
.type tile_product,@function
tile_product:
  s_load_dwordx4 s[4:7], s[0:1], 0x0          // a, b
  s_load_dwordx2 s[8:9], s[0:1], 0x10         // c
  s_load_dword s2, s[0:1], 0x18               // steps, at least 1
  v_lshlrev_b32 v1, 2, v0
  .irp index, 0, 1, 2, 3
    v_accvgpr_write_b32 a\index, 0
  .endr
  s_waitcnt lgkmcnt(0)
.Lstep:
  global_load_dword v2, v1, s[4:5]
  global_load_dword v3, v1, s[6:7]
  v_add_u32 v1, 256, v1
  s_sub_u32 s2, s2, 1
  s_cmp_lg_u32 s2, 0
  s_waitcnt vmcnt(0)
  v_mfma_f32_16x16x4_f32 a[0:3], v2, v3, a[0:3]
  s_cbranch_scc1 .Lstep
  v_lshlrev_b32 v0, 4, v0
  s_nop 7                                     // The matrix cores need time before a store.
  s_nop 2
  global_store_dwordx4 v0, a[0:3], s[8:9]
  s_endpgm

.rodata
.p2align 6
.amdhsa_kernel tile_product
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_kernarg_size 28
  .amdhsa_accum_offset vgprs
  .amdhsa_next_free_vgpr vgprs + agprs
  .amdhsa_next_free_sgpr 10
.end_amdhsa_kernel

.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: tile_product
    .symbol: tile_product.kd
    .kernarg_segment_size: 28
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .vgpr_count: 8
    .sgpr_count: 10
    .max_flat_workgroup_size: 64
    .reqd_workgroup_size: [64, 1, 1]
    .args:
      - {.offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global}
      - {.offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global}
      - {.offset: 16, .size: 8, .value_kind: global_buffer, .address_space: global}
      - {.offset: 24, .size: 4, .value_kind: by_value}
...
.end_amdgpu_metadata
