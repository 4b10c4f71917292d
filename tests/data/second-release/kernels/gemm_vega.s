.amdgcn_target "amdgcn-amd-amdhsa--gfx906"
.text
gemm_vega:
v_mov_b32 v71, 0
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel gemm_vega
  .amdhsa_next_free_vgpr 72
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel
