// Adds two neighbours. One symbol lies so high that the header gives advice.
.amdgcn_target "amdgcn-amd-amdhsa--gfx906"
.set v_sum, 1
.set v_tmp, 47

.macro load register, offset
  global_load_dword v[\register], v0, s[0:1] offset:\offset
.endm

.text
//@regs pairs (gfx906, wave64)
//@regs   declared    48 VGPRs, 2 SGPRs; allocated 48 VGPRs, 16 SGPRs
//@regs   referenced  48 VGPRs, 2 SGPRs
//@regs   live        3 VGPRs, 2 SGPRs
//@regs   occupancy   5 waves per SIMD, limited by VGPRs; shed 8 VGPRs for 6
//@regs   peak        line 33
//@regs               v0         written at line 31, next read at line 39
//@regs               v1         v_sum, written at line 32, next read at line 36
//@regs               v47        v_tmp, written at line 33, next read at line 38
//@regs               s[0:1]     as at launch, next read at line 39
//@regs   advice      the peak would allow 8 waves per SIMD
//@regs               set v_tmp to 31, not 47: there it is free over its whole life
//@regs               then declare 32 VGPRs for 8 waves
//@regs   never named v[2:46], s[2:11]
//@regs   at launch   s[0:1]     kernarg pointer
//@regs               s2         workgroup id X
//@regs               v0         work-item id X
//@regs                                                                               v0        v10       v20       v30       v40      s0
//@regs                                                                              |012345678901234567890123456789012345678901234567|01|
pairs:
  v_lshlrev_b32 v0, 3, v0  // This comment is the author's.  //@live v  1  s  2      |x                                               |::|
  load v_sum, 0                                              //@live v  2  s  2      |v^                                              |vv|
  load v_tmp, 4                                              //@live v  3  s  2 peak |v:                                             ^|vv|
  s_waitcnt vmcnt(1)                                         //@live v  3  s  2      |::                                             :|::| retires v1, in flight: v47
  // The next line ends in blanks, which stripping has to give back.
  v_add_u32 v[v_sum], 1, v[v_sum]  //@live=                          v  3  s  2      |:x                                             :|::|
  s_waitcnt vmcnt(0)                                         //@live v  3  s  2      |::                                             :|::| retires v47
  v_add_u32 v[v_sum], v[v_sum], v[v_tmp]                     //@live v  3  s  2      |:x                                             v|::|
  global_store_dword v0, v[v_sum], s[0:1]                    //@live v  2  s  2      |vv                                              |vv|
  s_endpgm                                                   //@live v  0  s  0      |                                                |  |

.rodata
.p2align 6
.amdhsa_kernel pairs
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_next_free_vgpr 48
  .amdhsa_next_free_sgpr 2
.end_amdhsa_kernel
