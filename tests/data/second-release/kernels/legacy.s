.amdgcn_target "amdgcn-amd-amdhsa--gfx906"
.text
legacy_copy:
s_mov_b32 s40, 0
v_mov_b32 v8, 0
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel legacy_copy
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel
