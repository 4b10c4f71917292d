.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
.text
k:

s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 1
  .amdhsa_next_free_sgpr 16
  .amdhsa_system_vgpr_workitem_id 2
.end_amdhsa_kernel
