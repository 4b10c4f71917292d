.amdgcn_target "amdgcn-amd-amdhsa--gfx1250"
.text
k:
v_wmma_f32_16x16x32_f16 v[16:23], v[0:7], v[8:15], v[16:23]
v_mov_b32 v30, v16
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 64
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel
