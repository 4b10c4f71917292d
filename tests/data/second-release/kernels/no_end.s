.amdgcn_target "amdgcn-amd-amdhsa--gfx906"
.text
no_end:
v_mov_b32 v0, 0
s_nop 0
.rodata
.p2align 6
.amdhsa_kernel no_end
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel
