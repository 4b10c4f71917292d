.amdgcn_target "amdgcn-amd-amdhsa--gfx908"
.text
k:
v_accvgpr_write_b32 a8, 0
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel
