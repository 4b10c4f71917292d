.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
.text
gemm:
v_mov_b32 v71, 0
s_mov_b32 s39, 0
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel gemm
  .amdhsa_next_free_vgpr 72
  .amdhsa_next_free_sgpr 40
  .amdhsa_accum_offset 72
  .amdhsa_group_segment_fixed_size 4096
  .amdhsa_private_segment_fixed_size 172
  .amdhsa_enable_private_segment 1
.end_amdhsa_kernel
.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  -
    .name: gemm
    .symbol: gemm.kd
    .kernarg_segment_size: 0
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 4096
    .private_segment_fixed_size: 172
    .wavefront_size: 64
    .sgpr_count: 46
    .vgpr_count: 72
    .max_flat_workgroup_size: 256
    .vgpr_spill_count: 43
...
.end_amdgpu_metadata
