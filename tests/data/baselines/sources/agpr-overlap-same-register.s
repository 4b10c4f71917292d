.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"
.text
k:
v_mov_b32 v5, 0
v_accvgpr_write_b32 a1, 0
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 4
.end_amdhsa_kernel
