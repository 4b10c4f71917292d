.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"
.text
attention:
v_mov_b32 v3, 0
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel attention
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 4
.end_amdhsa_kernel
