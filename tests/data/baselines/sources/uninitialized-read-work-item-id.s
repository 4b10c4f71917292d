.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
.text
k:
v_bfe_u32 v1, v0, 10, 10
 ds_write_b32 v1, v1
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 32
  .amdhsa_next_free_sgpr 32
  .amdhsa_accum_offset 24
.end_amdhsa_kernel
