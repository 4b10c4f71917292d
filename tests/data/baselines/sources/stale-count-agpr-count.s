.amdgcn_target "amdgcn-amd-amdhsa--gfx908"
.text
k:
v_mov_b32 v5, 0
s_mov_b32 s9, 0
v_accvgpr_write_b32 a2, 0
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel
.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  -
    .name: k
    .symbol: k.kd
    .kernarg_segment_size: 0
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 102
    .vgpr_count: 512
    .max_flat_workgroup_size: 256
    .agpr_count: 2
...
.end_amdgpu_metadata
