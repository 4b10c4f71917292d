.amdgcn_target "amdgcn-amd-amdhsa--gfx803"
.text
k:
s_mov_b32 s15, 0
v_cmp_eq_u32 vcc, 0, v0
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_reserve_vcc 0
  .amdhsa_reserve_flat_scratch 0
.end_amdhsa_kernel
