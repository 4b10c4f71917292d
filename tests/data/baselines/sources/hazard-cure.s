.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
.text
k:
v_exp_f32 v1, v0
s_nop 15
v_mov_b32 v2, v1
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 64
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel
