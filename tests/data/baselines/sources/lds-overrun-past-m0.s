.amdgcn_target "amdgcn-amd-amdhsa--gfx803"
.text
k:
s_mov_b32 m0, -1
s_getpc_b64 s[6:7]
1: s_add_u32 s6, s6, f-1b
s_addc_u32 s7, s7, 0
s_swappc_b64 s[4:5], s[6:7]

ds_write_b32 v0, v0
s_endpgm
f: s_mov_b32 m0, 0
s_setpc_b64 s[4:5]
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel
