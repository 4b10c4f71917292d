.amdgcn_target "amdgcn-amd-amdhsa--gfx701"
.text
k:
v_readfirstlane_b32 s4, v0
s_nop 8
v_readlane_b32 s5, v0, s4
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 64
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel
