.amdgcn_target "amdgcn-amd-amdhsa--gfx906"
.text
k:
s_load_dword s8, s[0:1], 0
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_system_sgpr_workgroup_id_y 1
.end_amdhsa_kernel
