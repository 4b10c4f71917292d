	.amdgcn_target "amdgcn-amd-amdhsa-unknown-gfx1170"
	.amdhsa_code_object_version 6
	.text
	.p2align	7                               ; -- Begin function scale
	.type	scale,@function
scale:                                  ; @scale
	.cfi_startproc
; %bb.0:
	.cfi_llvm_def_aspace_cfa 64, 0, 6
	.cfi_llvm_register_pair 16, 62, 32, 63, 32
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_fmac_f16_e32 v0.l, v0.l, v1.l
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	scale, .Lfunc_end0-scale
	.cfi_endproc
                                        ; -- End function
	.set .Lscale.num_vgpr, 2
	.set .Lscale.num_agpr, 0
	.set .Lscale.numbered_sgpr, 32
	.set .Lscale.num_named_barrier, 0
	.set .Lscale.private_seg_size, 0
	.set .Lscale.uses_vcc, 0
	.set .Lscale.uses_flat_scratch, 0
	.set .Lscale.has_dyn_sized_stack, 0
	.set .Lscale.has_recursion, 0
	.set .Lscale.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 12
; TotalNumSgprs: 32
; NumVgprs: 2
; ScratchSize: 0
; MemoryBound: 0
	.text
	.p2align	7                               ; -- Begin function twice
	.type	twice,@function
twice:                                  ; @twice
	.cfi_startproc
; %bb.0:
	.cfi_llvm_def_aspace_cfa 64, 0, 6
	.cfi_llvm_register_pair 16, 62, 32, 63, 32
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s2, s33
	.cfi_register 65, 34
	s_mov_b32 s33, s32
	s_xor_saveexec_b32 s0, -1
	scratch_store_b32 off, v4, s33          ; 4-byte Folded Spill
	.cfi_offset 1540, 0
	s_mov_b32 exec_lo, s0
	.cfi_def_cfa_register 65
	v_writelane_b32 v4, s30, 0
	s_add_i32 s32, s32, 16
	v_writelane_b32 v4, s31, 1
	.cfi_llvm_vector_registers 16, 1540, 0, 32, 1540, 1, 32
	s_getpc_b64 s[0:1]
	s_add_u32 s0, s0, scale@rel32@lo+4
	s_addc_u32 s1, s1, scale@rel32@hi+12
	v_mov_b32_e32 v3, v0
	s_swappc_b64 s[30:31], s[0:1]
	v_mov_b16_e32 v2.l, v0.l
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_2) | instid1(VALU_DEP_2)
	v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v3
	s_swappc_b64 s[30:31], s[0:1]
	v_readlane_b32 s30, v4, 0
	v_mul_f16_e32 v0.l, v2.l, v0.l
	v_readlane_b32 s31, v4, 1
	s_mov_b32 s32, s33
	s_xor_saveexec_b32 s0, -1
	scratch_load_b32 v4, off, s33           ; 4-byte Folded Reload
	s_mov_b32 exec_lo, s0
	.cfi_def_cfa_register 64
	s_mov_b32 s33, s2
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
.Lfunc_end1:
	.size	twice, .Lfunc_end1-twice
	.cfi_endproc
                                        ; -- End function
	.set .Ltwice.num_vgpr, max(5, .Lscale.num_vgpr)
	.set .Ltwice.num_agpr, max(0, .Lscale.num_agpr)
	.set .Ltwice.numbered_sgpr, max(34, .Lscale.numbered_sgpr)
	.set .Ltwice.num_named_barrier, max(0, .Lscale.num_named_barrier)
	.set .Ltwice.private_seg_size, 16+max(.Lscale.private_seg_size)
	.set .Ltwice.uses_vcc, or(0, .Lscale.uses_vcc)
	.set .Ltwice.uses_flat_scratch, or(0, .Lscale.uses_flat_scratch)
	.set .Ltwice.has_dyn_sized_stack, or(0, .Lscale.has_dyn_sized_stack)
	.set .Ltwice.has_recursion, or(0, .Lscale.has_recursion)
	.set .Ltwice.has_indirect_call, or(0, .Lscale.has_indirect_call)
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 148
; TotalNumSgprs: 34
; NumVgprs: 5
; ScratchSize: 16
; MemoryBound: 0
	.text
	.globl	k                               ; -- Begin function k
	.p2align	8
	.type	k,@function
k:                                      ; @k
	.cfi_startproc
; %bb.0:
	.cfi_escape 0x0f, 0x04, 0x30, 0x36, 0xe9, 0x02 ; CFA is 0 in private_wave aspace
	s_load_b64 s[4:5], s[0:1], 0x0
	v_lshlrev_b32_e32 v6, 2, v0
	v_and_b32_e32 v0, 63, v0
	s_getpc_b64 s[0:1]
	s_add_u32 s0, s0, twice@rel32@lo+4
	s_addc_u32 s1, s1, twice@rel32@hi+12
	s_mov_b32 s32, 0
	v_xor_b32_e32 v1, 63, v0
	v_lshlrev_b32_e32 v2, 1, v0
	s_delay_alu instid0(VALU_DEP_2)
	v_lshlrev_b32_e32 v1, 1, v1
	s_waitcnt lgkmcnt(0)
	global_load_b32 v5, v6, s[4:5]
	s_waitcnt vmcnt(0)
	v_mul_f16_e32 v0.l, v5.l, v5.h
	v_mov_b16_e32 v7.l, v5.h
	ds_store_b16 v2, v0
	s_barrier
	ds_load_u16_d16 v0, v1
	v_mov_b16_e32 v1.l, v5.h
	s_swappc_b64 s[30:31], s[0:1]
	v_pk_add_f16 v1, v5, v7
	s_delay_alu instid0(VALU_DEP_1)
	v_mov_b16_e32 v0.h, v1.l
	global_store_b32 v6, v0, s[4:5]
	s_endpgm
.Lfunc_end2:
	.size	k, .Lfunc_end2-k
	.cfi_endproc
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel k
		.amdhsa_group_segment_fixed_size 128
		.amdhsa_private_segment_fixed_size 16
		.amdhsa_kernarg_size 8
		.amdhsa_user_sgpr_count 2
		.amdhsa_user_sgpr_dispatch_ptr 0
		.amdhsa_user_sgpr_queue_ptr 0
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 0
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_wavefront_size32 1
		.amdhsa_uses_dynamic_stack 0
		.amdhsa_enable_private_segment 1
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 0
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 0
		.amdhsa_next_free_vgpr 8
		.amdhsa_next_free_sgpr 34
		.amdhsa_reserve_vcc 0
		.amdhsa_float_round_mode_32 0
		.amdhsa_float_round_mode_16_64 0
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_fp16_overflow 0
		.amdhsa_workgroup_processor_mode 1
		.amdhsa_memory_ordered 1
		.amdhsa_forward_progress 1
		.amdhsa_shared_vgpr_count 0
		.amdhsa_inst_pref_size ((instprefsize(.Lfunc_end2-k)<<4)&1008)>>4
		.amdhsa_exception_fp_ieee_invalid_op 0
		.amdhsa_exception_fp_denorm_src 0
		.amdhsa_exception_fp_ieee_div_zero 0
		.amdhsa_exception_fp_ieee_overflow 0
		.amdhsa_exception_fp_ieee_underflow 0
		.amdhsa_exception_fp_ieee_inexact 0
		.amdhsa_exception_int_div_zero 0
	.end_amdhsa_kernel
	.text
                                        ; -- End function
	.set .Lk.num_vgpr, max(8, .Ltwice.num_vgpr)
	.set .Lk.num_agpr, max(0, .Ltwice.num_agpr)
	.set .Lk.numbered_sgpr, max(33, .Ltwice.numbered_sgpr)
	.set .Lk.num_named_barrier, max(0, .Ltwice.num_named_barrier)
	.set .Lk.private_seg_size, 0+max(.Ltwice.private_seg_size)
	.set .Lk.uses_vcc, or(0, .Ltwice.uses_vcc)
	.set .Lk.uses_flat_scratch, or(0, .Ltwice.uses_flat_scratch)
	.set .Lk.has_dyn_sized_stack, or(0, .Ltwice.has_dyn_sized_stack)
	.set .Lk.has_recursion, or(0, .Ltwice.has_recursion)
	.set .Lk.has_indirect_call, or(0, .Ltwice.has_indirect_call)
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 136
; TotalNumSgprs: 34
; NumVgprs: 8
; ScratchSize: 16
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 128 bytes/workgroup (compile time only)
; SGPRBlocks: 0
; VGPRBlocks: 0
; NumSGPRsForWavesPerEU: 34
; NumVGPRsForWavesPerEU: 8
; Occupancy: 16
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 1
; COMPUTE_PGM_RSRC2:USER_SGPR: 2
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
	.text
	.globl	__clang_ocl_kern_imp_k          ; -- Begin function __clang_ocl_kern_imp_k
	.p2align	7
	.type	__clang_ocl_kern_imp_k,@function
__clang_ocl_kern_imp_k:                 ; @__clang_ocl_kern_imp_k
	.cfi_startproc
; %bb.0:
	.cfi_llvm_def_aspace_cfa 64, 0, 6
	.cfi_llvm_register_pair 16, 62, 32, 63, 32
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s3, s33
	.cfi_register 65, 35
	s_mov_b32 s33, s32
	s_xor_saveexec_b32 s0, -1
	scratch_store_b32 off, v9, s33          ; 4-byte Folded Spill
	.cfi_offset 1545, 0
	s_mov_b32 exec_lo, s0
	.cfi_def_cfa_register 65
	v_writelane_b32 v9, s30, 0
	s_add_i32 s32, s32, 16
	v_writelane_b32 v9, s31, 1
	.cfi_llvm_vector_registers 16, 1545, 0, 32, 1545, 1, 32
	v_and_b32_e32 v2, 0x3ff, v31
	s_getpc_b64 s[0:1]
	s_add_u32 s0, s0, twice@rel32@lo+4
	s_addc_u32 s1, s1, twice@rel32@hi+12
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_lshlrev_b32_e32 v2, 2, v2
	v_add_co_u32 v6, vcc_lo, v0, v2
	s_delay_alu instid0(VALU_DEP_1)
	v_add_co_ci_u32_e64 v7, null, 0, v1, vcc_lo
	global_load_b32 v5, v[6:7], off
	s_trap 2
	s_waitcnt vmcnt(0)
	v_mul_f16_e32 v0.l, v5.l, v5.h
	v_mov_b16_e32 v1.l, v5.h
	v_mov_b16_e32 v8.l, v5.h
	ds_store_b16 v0, v0
	s_barrier
	ds_load_u16_d16 v0, v0
	s_swappc_b64 s[30:31], s[0:1]
	v_pk_add_f16 v1, v5, v8
	v_readlane_b32 s30, v9, 0
	v_readlane_b32 s31, v9, 1
	s_mov_b32 s32, s33
	v_mov_b16_e32 v0.h, v1.l
	global_store_b32 v[6:7], v0, off
	s_xor_saveexec_b32 s0, -1
	scratch_load_b32 v9, off, s33           ; 4-byte Folded Reload
	s_mov_b32 exec_lo, s0
	.cfi_def_cfa_register 64
	s_mov_b32 s33, s3
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
.Lfunc_end3:
	.size	__clang_ocl_kern_imp_k, .Lfunc_end3-__clang_ocl_kern_imp_k
	.cfi_endproc
                                        ; -- End function
	.set .L__clang_ocl_kern_imp_k.num_vgpr, max(32, .Ltwice.num_vgpr)
	.set .L__clang_ocl_kern_imp_k.num_agpr, max(0, .Ltwice.num_agpr)
	.set .L__clang_ocl_kern_imp_k.numbered_sgpr, max(34, .Ltwice.numbered_sgpr)
	.set .L__clang_ocl_kern_imp_k.num_named_barrier, max(0, .Ltwice.num_named_barrier)
	.set .L__clang_ocl_kern_imp_k.private_seg_size, 16+max(.Ltwice.private_seg_size)
	.set .L__clang_ocl_kern_imp_k.uses_vcc, or(1, .Ltwice.uses_vcc)
	.set .L__clang_ocl_kern_imp_k.uses_flat_scratch, or(0, .Ltwice.uses_flat_scratch)
	.set .L__clang_ocl_kern_imp_k.has_dyn_sized_stack, or(0, .Ltwice.has_dyn_sized_stack)
	.set .L__clang_ocl_kern_imp_k.has_recursion, or(0, .Ltwice.has_recursion)
	.set .L__clang_ocl_kern_imp_k.has_indirect_call, or(0, .Ltwice.has_indirect_call)
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 224
; TotalNumSgprs: 36
; NumVgprs: 32
; ScratchSize: 32
; MemoryBound: 0
	.text
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 32
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 34
	.set amdgpu.max_num_named_barrier, 0
	.text
	.ident	"clang version 23.1.3"
	.section	".note.GNU-stack","",@progbits
	.addrsig
	.amdgpu_metadata
---
amdhsa.kernels:
  - .args:
      - .address_space:  global
        .offset:         0
        .size:           8
        .type_name:      'half2*'
        .value_kind:     global_buffer
    .group_segment_fixed_size: 128
    .kernarg_segment_align: 8
    .kernarg_segment_size: 8
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 256
    .name:           k
    .private_segment_fixed_size: 16
    .sgpr_count:     34
    .sgpr_spill_count: 0
    .symbol:         k.kd
    .uses_dynamic_stack: false
    .vgpr_count:     8
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa-unknown-gfx1170
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
