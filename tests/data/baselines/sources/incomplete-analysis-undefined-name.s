.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
.text
k:
offset = 3
 v_add_u32 v1, ofset, v0
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 32
  .amdhsa_next_free_sgpr 32
.end_amdhsa_kernel
