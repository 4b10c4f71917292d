.amdgcn_target "amdgcn-amd-amdhsa--gfx906"
.text
k:
s_call_b64 s[4:5], f
s_endpgm
f:
s_lshl_b32 s5, s6, 1
v_mov_b32 v1, s5
s_setpc_b64 s[4:5]
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 16
  .amdhsa_next_free_sgpr 40
.end_amdhsa_kernel
